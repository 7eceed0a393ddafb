package schedules

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// sheetText stands for the sheet among a schedule's files. No file's name holds a NUL.
const sheetText = "\x00sheet"

// Sheet makes each run of a schedule a batch.
type Sheet struct {
	runner.File
	// RowFiles has the files that the cells name.
	RowFiles    runner.FileSource
	Concurrency int
	Delay       time.Duration
}

func (s Sheet) batch(program *scripts.Program, params task.Params, files runner.FileSource) runner.BatchRequest {
	return runner.BatchRequest{
		Program: program, Params: params, File: s.File, Files: files, RowFiles: s.RowFiles,
		Pace: runner.Pace{Concurrency: s.Concurrency, Delay: &s.Delay, Serviced: true},
	}
}

// keptSheet returns a schedule's sheet, ready to be read.
func (m *Manager) keptSheet(ctx context.Context, s store.Schedule) (*Sheet, error) {
	content, err := m.store.InputFile(ctx, s.ID, sheetText)
	if err != nil {
		return nil, err
	}
	kept := s.Sheet
	return &Sheet{
		File: runner.File{
			Content: bytes.NewReader(content), Name: kept.File, Field: kept.Field, Encoding: kept.Encoding,
			Sheet: kept.Worksheet, HiddenRows: kept.HiddenRows, ProfileColumn: kept.ProfileColumn, Typed: kept.Typed,
		},
		RowFiles: m.runner.KeptFiles(s.ID), Concurrency: kept.Concurrency, Delay: time.Duration(kept.DelayMs) * time.Millisecond,
	}, nil
}

// acceptSheet checks every row, describes the sheet in s, and returns the files to keep.
func (m *Manager) acceptSheet(ctx context.Context, s *store.Schedule, program *scripts.Program, req ScheduleRequest) ([]store.InputFile, error) {
	given := *req.Sheet
	content, err := io.ReadAll(io.LimitReader(given.Content, sheet.MaxSize+1)) // the preview refuses more
	if err != nil {
		return nil, err
	}
	given.Content = bytes.NewReader(content)
	if !given.Typed { // a worker may have another setting
		given.Encoding = cmp.Or(given.Encoding, m.runner.Encoding())
	}
	batch := given.batch(program, req.Params, req.Files)
	if err := batch.Check(); err != nil {
		return nil, err
	}
	preview, files, err := m.batches.PreviewWithFiles(ctx, batch)
	if err != nil {
		return nil, err
	}
	s.Sheet = &store.ScheduleSheet{
		File: given.Name, Rows: preview.Total, Field: given.Field, Encoding: given.Encoding, Worksheet: given.Sheet, HiddenRows: given.HiddenRows,
		ProfileColumn: given.ProfileColumn,
		Typed:         given.Typed, Concurrency: max(given.Concurrency, 1), DelayMs: given.Delay.Milliseconds(),
	}
	s.MaskedInput, err = commonInput(req.Input, preview)
	return append(files, store.InputFile{Text: sheetText, Content: content}), err
}

// commonInput gives the fields that were set for all rows, masked as in the first row.
func commonInput(given json.RawMessage, preview *runner.Preview) (json.RawMessage, error) {
	var common, first map[string]json.RawMessage
	if len(given) == 0 || len(preview.Inputs) == 0 {
		return json.RawMessage("{}"), nil
	}
	if err := cmp.Or(json.Unmarshal(given, &common), json.Unmarshal(preview.StandingInput, &first)); err != nil {
		return nil, err
	}
	maps.DeleteFunc(first, func(field string, _ json.RawMessage) bool { return common[field] == nil })
	return plainjson.Marshal(first)
}

// scheduledBatch asks for a schedule's batch, with the script and the preset as they are now.
func (m *Manager) scheduledBatch(ctx context.Context, s store.Schedule) (runner.BatchRequest, error) {
	program, params, err := m.current(ctx, s)
	if err != nil {
		return runner.BatchRequest{}, err
	}
	kept, err := m.keptSheet(ctx, s)
	if err != nil {
		return runner.BatchRequest{}, err
	}
	req := kept.batch(program, params, kept.RowFiles)
	req.Notify = !s.OnlyChanges
	return req, nil
}
