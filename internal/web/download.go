// Package web holds what the API and the console share: downloads, and the HTTP status of each error.
package web

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"
	"time"
	"unicode"
)

// MediaType is that of every download: no browser renders or runs it.
const MediaType = "application/octet-stream"

// Download offers content as a file to save, so that what a script or a page made cannot run in this server's origin.
func Download(name string, content io.ReadSeeker) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Type", MediaType)
		h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": SafeName(name)}))
		h.Set("Content-Security-Policy", "sandbox; default-src 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		http.ServeContent(w, r, "", time.Time{}, content)
	}
}

// Spool has write fill a temporary file, so that a failure is an error and not half a download.
func Spool(write func(io.Writer) error) (content io.ReadSeeker, remove func(), err error) {
	file, err := os.CreateTemp("", "feedwright-export-")
	if err != nil {
		return nil, nil, fmt.Errorf("the server cannot write the export: %w", errors.Unwrap(err))
	}
	remove = func() { _, _ = file.Close(), os.Remove(file.Name()) }
	if err := write(file); err != nil {
		remove()
		return nil, nil, err
	}
	return file, remove, nil
}

// SafeName keeps a name's letters, and nothing that makes it a path or hides its extension.
func SafeName(name string) string {
	name = strings.Trim(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name), ". ")
	if name == "" {
		return "file"
	}
	return name
}
