package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// exportTarget is the file, if any, that an export goes to.
type exportTarget struct {
	file  string
	force bool
}

func (t *exportTarget) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&t.file, "out", "o", "", "save it as `FILE`, which only you can read")
	cmd.Flags().BoolVar(&t.force, "force", false, "overwrite FILE")
}

// save renames a new file into place, so that it is whole and private whatever stood there before.
func (t *exportTarget) save(content []byte) error {
	switch info, err := os.Lstat(t.file); {
	case err == nil && !info.Mode().IsRegular():
		return refusal.Errorf("%s is not an ordinary file: give --out a file's name", t.file)
	case err == nil && !t.force:
		return refusal.Errorf("%s exists: add --force to overwrite it", t.file)
	}
	f, err := os.CreateTemp(filepath.Dir(t.file), ".feedwright-*")
	if err == nil {
		defer os.Remove(f.Name())
		_, err = f.Write(content)
		if err = cmp.Or(err, f.Sync(), f.Close()); err == nil {
			err = os.Rename(f.Name(), t.file)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", t.file, refusal.MarkPath(errors.Unwrap(err)))
	}
	return nil
}
