package console

import (
	"fmt"
	"maps"
	"mime/multipart"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/script"
)

// namedFiles is the upload whose files are named by a sheet's cells, or by input that is typed as JSON.
const namedFiles = "files"

// readUploads returns the files of the run form, and posts the name of each as its control's value.
func (r *request) readUploads() (runner.Uploads, error) {
	uploads := runner.Uploads{}
	if r.MultipartForm == nil {
		return uploads, nil
	}
	posted := r.MultipartForm.File
	for _, header := range posted[namedFiles] {
		if err := addUpload(uploads, header.Filename, header); err != nil {
			return nil, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(posted)) {
		if !strings.HasPrefix(key, "input/") {
			continue
		}
		for _, header := range posted[key] {
			name := freeName(uploads, header.Filename)
			if err := addUpload(uploads, name, header); err != nil {
				return nil, err
			}
			r.PostForm.Add(key, name)
		}
	}
	return uploads, nil
}

// freeName tells apart two files of one name by a numbered folder, which the script does not see.
func freeName(uploads runner.Uploads, filename string) string {
	filename = strings.TrimSpace(filename)
	name := filename
	for n := 2; ; n++ {
		if _, taken := uploads[name]; !taken {
			return name
		}
		name = fmt.Sprintf("%d/%s", n, filename)
	}
}

func addUpload(uploads runner.Uploads, name string, header *multipart.FileHeader) error {
	file, err := header.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	return uploads.Add(name, file)
}

// HasFiles reports whether any of the form's fields takes a file.
func (f *form) HasFiles() bool { return slices.ContainsFunc(f.fields, script.Field.HasFiles) }

// KeepsFiles reports whether the chosen files outlast a redraw. In a list that has shifted, they would end up on another item.
func (c *control) KeepsFiles() bool {
	return !c.shifted || !slices.ContainsFunc(c.path, func(s step) bool { return s.inList })
}
