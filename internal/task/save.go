package task

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// DefaultFolder is where a task's files go unless the user names a place.
func DefaultFolder(taskID string) string {
	return filepath.Join("feedwright-out", taskID)
}

// Save writes the report's files and evidence into dir, and records their paths. Only their owner can read them.
// It makes dir only if there is something to write, never writes outside it, and never replaces
// a file: a name that is taken gets a number. One file's failure does not stop the rest.
func (r *Report) Save(dir string) error {
	if len(r.Files)+len(r.Evidence) == 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	var first error
	for _, f := range r.Attachments() {
		name, err := writeNew(root, f.Name, f.Content)
		if err == nil {
			f.Path = filepath.Join(dir, name)
		} else if first == nil {
			first = err
		}
	}
	return first
}

// CheckFolder reports whether files could be written in dir, without making it.
// A task's work may not be repeatable, so this is asked before it starts.
func CheckFolder(dir string) error {
	existing := filepath.Clean(dir)
	info, err := os.Stat(existing)
	for err != nil && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
		info, err = os.Stat(existing)
	}
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is a file, not a folder", existing)
	}
	probe, err := os.CreateTemp(existing, ".feedwright-")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", existing, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// writeNew returns the name that it used: "a.txt", else "a (2).txt", and so on.
func writeNew(root *os.Root, wanted string, content []byte) (string, error) {
	extension := filepath.Ext(wanted)
	name := wanted
	for n := 2; ; n++ {
		f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(wanted, extension), n, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = f.Write(content)
		if err = errors.Join(err, f.Close()); err != nil {
			// Half a file would pass for the whole.
			return "", errors.Join(err, root.Remove(name))
		}
		return name, nil
	}
}
