package runner

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"sync"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// batchFiles gathers the files that a batch's rows name. It holds no content, since a batch may name gigabytes.
type batchFiles struct {
	// cells has the files that the rows' cells name.
	cells FileSource

	mu    sync.Mutex
	found map[string]batchFile // by the text that names it
}

type batchFile struct {
	value  script.FileValue
	source FileSource
	size   int
	hash   [sha256.Size]byte
}

func examineFile(ctx context.Context, source FileSource, value script.FileValue) (batchFile, error) {
	content, err := readFile(ctx, source, value)
	return batchFile{value, source, len(content), sha256.Sum256(content)}, err
}

// newBatchFiles begins with the files of the input that is common to all rows.
func newBatchFiles(ctx context.Context, req BatchRequest, tool *script.Tool) (*batchFiles, error) {
	b := &batchFiles{cells: req.RowFiles, found: map[string]batchFile{}}
	for _, value := range tool.Files(req.Input) {
		common, err := examineFile(ctx, req.Files, value)
		if err != nil {
			return nil, err
		}
		// A batch keeps one file for each text, be that in a cell or not.
		if other, err := examineFile(ctx, b.cells, value); err == nil && other.hash != common.hash {
			return nil, refusal.Errorf("%s is one file in the working folder, and another beside the sheet: give its full path", value.Text)
		}
		b.found[value.Text] = common
	}
	return b, nil
}

// check finds the files of one row. It is safe for concurrent use.
func (b *batchFiles) check(ctx context.Context, values []script.FileValue) (err error) {
	size := 0
	for _, value := range values {
		b.mu.Lock()
		file, known := b.found[value.Text]
		b.mu.Unlock()
		if !known {
			if file, err = examineFile(ctx, b.cells, value); err != nil {
				return err
			}
			b.mu.Lock()
			b.found[value.Text] = file
			b.mu.Unlock()
		}
		if size += file.size; size > script.MaxInputFilesSize {
			return ErrFilesTooLarge
		}
	}
	return nil
}

func (b *batchFiles) sorted() []batchFile {
	var files []batchFile
	for _, text := range slices.Sorted(maps.Keys(b.found)) {
		files = append(files, b.found[text])
	}
	return files
}

// fingerprint adds the files' hashes to what a repeat of the request must equal.
func (b *batchFiles) fingerprint(request ...any) []any {
	for _, file := range b.sorted() {
		request = append(request, file.hash[:])
	}
	return request
}

// size is that of all the files together.
func (b *batchFiles) size() (size int) {
	for _, file := range b.found {
		size += file.size
	}
	return size
}

// save takes a transaction for each file, so that other tasks are not held up.
func (b *batchFiles) save(ctx context.Context, s *store.Store, batchID string, secret bool) error {
	for _, file := range b.sorted() {
		content, err := readFile(ctx, file.source, file.value)
		if err != nil {
			return err
		}
		if sha256.Sum256(content) != file.hash {
			return refusal.Errorf("%s changed while the batch was being stored: start the batch again", file.value.Text)
		}
		files := []store.InputFile{{Text: file.value.Text, Content: content}}
		if err := s.Update(ctx, func(tx *store.Tx) error { return tx.AddInputFiles(ctx, batchID, files, secret) }); err != nil {
			return err
		}
	}
	return nil
}
