package main

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// readText reads UTF-8, or the UTF-16 that PowerShell and Notepad write.
// It stops one byte past limit, so that the caller can tell too much from enough.
func readText(r io.Reader, limit int) ([]byte, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
}

func readTextFile(name string, limit int) (text []byte, err error) {
	f, err := os.Open(name)
	if err == nil {
		defer f.Close()
		text, err = readText(f, limit)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, refusal.Errorf("cannot read %s: %w", name, pathErr.Err)
	}
	return text, err
}
