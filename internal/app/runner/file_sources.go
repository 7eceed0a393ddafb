package runner

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// ErrFilesTooLarge refuses a task whose input files exceed their limit.
var ErrFilesTooLarge = refusal.Errorf("a task's input files are limited to %d MiB in all: give smaller files, or split the work into several tasks", script.MaxInputFilesSize>>20)

// FileSource is where the files that an input names come from. Only a [Folder] reads the disk.
type FileSource interface {
	// read returns the file that a text of the input stands for.
	read(ctx context.Context, text string) ([]byte, error)
}

// Folder reads paths on this machine, relative ones from that folder. It is for a person at this
// machine's command line, and never for what has come over HTTP or MCP.
type Folder string

func (f Folder) read(_ context.Context, text string) ([]byte, error) {
	// A sheet or a suite that was made on Windows has backslashes, and a copied path has quotes.
	path := filepath.FromSlash(strings.ReplaceAll(strings.Trim(text, `"`), `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(string(f), path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		path, _ = filepath.Abs(path) // it says where the file was looked for
		return nil, refusal.Errorf("there is no file %s: check its name and its folder", path)
	case err != nil:
		return nil, refusal.MarkPath(err)
	case !info.Mode().IsRegular(): // a pipe or a device might never end
		return nil, refusal.Errorf("%s is not an ordinary file: name one", path)
	case info.Size() > script.MaxInputFilesSize:
		return nil, ErrFilesTooLarge
	}
	content, err := os.ReadFile(path)
	return content, refusal.MarkPath(err)
}

// Uploads are the files that came with a request, by the text that stands for each in its input.
type Uploads map[string][]byte

// Add reads one more file.
func (u Uploads) Add(name string, content io.Reader) (err error) {
	if _, taken := u[name]; taken {
		return refusal.Errorf("two uploaded files are called %q: rename one", name)
	}
	if u[name], err = io.ReadAll(io.LimitReader(content, script.MaxInputFilesSize+1)); err != nil {
		return err
	}
	if len(u[name]) > script.MaxInputFilesSize {
		return ErrFilesTooLarge
	}
	return nil
}

func (u Uploads) read(_ context.Context, text string) ([]byte, error) {
	content, found := u[text]
	if !found {
		return nil, refusal.Errorf("no file called %q was uploaded: send the file with the request, and give only its name. The server reads no path", text)
	}
	return content, nil
}

// MarshalJSON gives each file's hash, for the fingerprint of a request.
func (u Uploads) MarshalJSON() ([]byte, error) {
	hashes := map[string]string{}
	for name, content := range u {
		hashes[name] = fmt.Sprintf("%x", sha256.Sum256(content))
	}
	return json.Marshal(hashes)
}

// keptFiles are those that were stored with the first of the owners that has them.
type keptFiles struct {
	store  *store.Store
	owners []string
}

// KeptFiles returns the files that were stored with a task, a batch or a schedule, by their ids.
func (r *Runner) KeptFiles(owners ...string) FileSource { return keptFiles{r.history, owners} }

func (k keptFiles) read(ctx context.Context, text string) ([]byte, error) {
	for _, owner := range k.owners {
		if content, err := k.store.InputFile(ctx, owner, text); !store.IsNotFound(err) {
			return content, err
		}
	}
	return nil, refusal.Errorf("no file was kept for %q, since the field took none at the time: start again, and give the file", text)
}

// WithFallback looks for a file in first, and then in second, which may be nil. If neither has it, the error is first's.
func WithFallback(first, second FileSource) FileSource { return fallback{first, second} }

type fallback struct{ first, second FileSource }

func (f fallback) read(ctx context.Context, text string) ([]byte, error) {
	content, err := f.first.read(ctx, text)
	if err == nil || f.second == nil || errors.Is(err, ErrFilesTooLarge) {
		return content, err
	}
	if kept, keptErr := f.second.read(ctx, text); keptErr == nil {
		return kept, nil
	}
	return nil, err
}
