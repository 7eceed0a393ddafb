package refusal

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestMarkPathBlamesThePathAndNotTheDisk(t *testing.T) {
	dir := t.TempDir()
	if err := MarkPath(os.WriteFile(filepath.Join(dir, "missing", "a"), nil, 0o600)); !Is(err) {
		t.Errorf("%v is not a refusal", err)
	}
	if err := MarkPath(&fs.PathError{Op: "write", Path: dir, Err: syscall.ENOSPC}); Is(err) {
		t.Errorf("%v is a refusal", err)
	}
}
