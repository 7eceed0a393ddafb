package runner

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// A file is read once, when its task, batch or schedule is accepted, and is stored with that. Every
// run then takes it from the database, so a worker on another machine and a retry get the same bytes.

// readFiles returns the file of each value. A nil source has none.
func readFiles(ctx context.Context, source FileSource, values []script.FileValue) ([]executor.InputFile, error) {
	var files []executor.InputFile
	size := 0
	for _, value := range values {
		content, err := readFile(ctx, source, value)
		if err != nil {
			return nil, err
		}
		if size += len(content); size > script.MaxInputFilesSize {
			return nil, ErrFilesTooLarge
		}
		files = append(files, executor.InputFile{Path: value.Path, Name: value.Name(), Content: content})
	}
	return files, nil
}

// readFile blames the value's field for a refusal.
func readFile(ctx context.Context, source FileSource, value script.FileValue) ([]byte, error) {
	if source == nil {
		source = Uploads{}
	}
	content, err := source.read(ctx, value.Text)
	if !refusal.Is(err) || errors.Is(err, ErrFilesTooLarge) {
		return content, err
	}
	message := value.Field() + ": " + err.Error()
	return nil, &script.Error{
		Code: script.CodeInvalidInput, Message: message,
		Fields: []script.FieldError{{Field: value.Field(), Keyword: "format", Message: message}},
	}
}

// fileValues lists the files that the task's input names.
func (pending *PendingTask) fileValues() []script.FileValue {
	if pending.call != nil {
		return pending.call.Files
	}
	// A task whose entry URL is out of scope keeps its files too, for a retry once the script is fixed.
	tool, err := pending.program.Tool(pending.Stored.Params.Tool)
	if err != nil {
		return nil
	}
	return tool.Files(pending.Stored.Params.Input)
}

// attachFiles reads the task's files, which are then stored with it.
func (pending *PendingTask) attachFiles(ctx context.Context, source FileSource) error {
	values := pending.fileValues()
	files, err := readFiles(ctx, source, values)
	if err != nil {
		return err
	}
	named := map[string]bool{}
	for i, value := range values {
		if !named[value.Text] {
			pending.Stored.Files = append(pending.Stored.Files, store.InputFile{Text: value.Text, Content: files[i].Content})
			pending.Stored.FilesSize += len(files[i].Content)
		}
		named[value.Text] = true
	}
	uploads, _ := source.(Uploads)
	for _, name := range slices.Sorted(maps.Keys(uploads)) {
		if !named[name] { // the task would succeed without it
			return refusal.Errorf("the file %q was uploaded, but no field names it: give its name as the value of a field that takes a file", name)
		}
	}
	return nil
}

// filesOf returns the files that were stored with a task, or with its batch.
func (r *Runner) filesOf(t *store.Task) FileSource { return r.KeptFiles(t.TaskID, t.BatchID) }
