package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// MaxConcurrency is the most rows of one batch that run at once.
const MaxConcurrency = 64

// Pace says how fast a batch goes, and who runs it.
type Pace struct {
	// A zero Concurrency means one for a new batch, and no change on resume.
	Concurrency int
	// A nil Delay means none for a new batch, and no change on resume.
	Delay *time.Duration
	// Serviced leaves the rows to the workers. Otherwise the caller runs them with [Batches.Drive].
	Serviced bool
	Notify   bool
}

// Check refuses a pace that no batch may have.
func (p Pace) Check() error { return p.applyTo(&store.Batch{}) }

func (p Pace) applyTo(b *store.Batch) error {
	b.Concurrency, b.Serviced, b.Notify = cmp.Or(p.Concurrency, b.Concurrency, 1), p.Serviced, p.Notify
	if p.Delay != nil {
		b.Delay = *p.Delay
	}
	if b.Concurrency < 1 || b.Concurrency > MaxConcurrency {
		return refusal.Errorf("the concurrency must be from 1 to %d", MaxConcurrency)
	}
	if b.Delay < 0 || b.Delay > 24*time.Hour {
		return refusal.New("the delay must be from 0 to 24h")
	}
	return nil
}

// BatchRequest asks for a task for each row of a file. Its Params are common to all rows.
type BatchRequest struct {
	Program *scripts.Program
	task.Params
	File File
	// Files has the files that the common input names, and RowFiles those that the cells name.
	Files, RowFiles FileSource
	Pace
	// Key, if set, makes a repeat of this request return the first one's batch.
	Key string
	// OnStart, if set, is a part of the transaction that starts the batch. If it fails, there is no batch.
	OnStart func(tx *store.Tx, batchID string) error
}

// draft is a batch that has been read and checked.
type draft struct {
	Preview
	plan   store.Plan
	rows   []sheet.Row
	files  *batchFiles
	secret bool
	// name is that of its file.
	name string
	// Without declaresFields, the tool takes every column as a field.
	declaresFields bool
}

// Preview reads and checks a batch's file, and runs nothing. An error may be a [*BadRows].
func (m *Batches) Preview(ctx context.Context, req BatchRequest) (*Preview, error) {
	d, err := m.draftBatch(ctx, req)
	if err != nil {
		return nil, err
	}
	return &d.Preview, nil
}

func (m *Batches) draftBatch(ctx context.Context, req BatchRequest) (*draft, error) {
	tool, err := req.Program.Tool(req.Tool)
	if err != nil {
		return nil, err
	}
	if err := m.runner.resolve(ctx, &req.Params); err != nil {
		return nil, err
	}
	fromTask := req.File.From.TaskID != ""
	if fromTask {
		if req.File, err = m.runner.fileFromTask(ctx, req.File); err != nil {
			return nil, err
		}
	}
	table, err := m.runner.readTable(req.Program.Script, tool, req.File)
	if err != nil {
		return nil, err
	}
	if fromTask {
		req.Literal = slices.DeleteFunc(slices.Clone(table.Fields), func(field string) bool { return field == "" })
	}
	m.runner.noteSetup(&req.Params)
	req.Tool, req.FileName = tool.Name, req.Program.FileName
	d := &draft{
		Preview: Preview{Reading: readingOf(table), Header: table.Header, Fields: table.Fields, Total: len(table.Rows)},
		plan:    store.Plan{Params: req.Params, Header: table.Header, Fields: table.Fields},
		rows:    table.Rows, secret: namesSecret(table.Header), name: req.File.Name, declaresFields: len(tool.Fields()) > 0,
	}
	if err := m.runner.chooseProfiles(ctx, d, req.File.ProfileColumn); err != nil {
		return nil, err
	}
	if err := refuseMaskedCells(recipe{req.Program, d.plan}, d.rows); err != nil {
		return nil, err
	}
	if d.files, err = newBatchFiles(ctx, req, tool); err != nil {
		return nil, err
	}
	if err := d.checkRows(ctx, req.Program); err != nil {
		return nil, err
	}
	d.plan.FilesSizePerRow = d.files.size() / max(d.Total, 1)
	return d, nil
}

// Create checks every row, and then stores the batch. An error may be a [*BadRows].
func (m *Batches) Create(ctx context.Context, req BatchRequest) (*Batch, error) {
	p := req.Program
	b := store.Batch{
		ID: task.NewID(), ScriptID: p.ID, Script: p.Name, Code: p.Code,
		State: store.BatchStopped, Stop: rowsNotStored,
	}
	if err := req.applyTo(&b); err != nil {
		return nil, err
	}
	d, err := m.draftBatch(ctx, req)
	if err != nil {
		return nil, err
	}
	b.Total, b.FileName = d.Total, d.name
	key, err := m.runner.onceKey(ctx, req.Key, d.files.fingerprint(p.ID, req.Params, d.Header, append(digestOf(d.rows), d.ProfileColumn...)))
	if err != nil {
		return nil, err
	}
	earlier, err := m.storeBatch(ctx, b, d, key, req.OnStart)
	if err != nil || earlier != "" {
		_ = m.history.RemoveBatch(context.WithoutCancel(ctx), b.ID) // else it stays, as one that cannot be resumed
	}
	if err != nil {
		return nil, err
	}
	batch, err := m.Get(ctx, cmp.Or(earlier, b.ID))
	if err != nil {
		return nil, err
	}
	batch.Reading = &d.Reading
	return batch, nil
}

// digestOf stands for the rows in a request's key, so that they are not held a second time as JSON.
func digestOf(rows []sheet.Row) []byte {
	digest := sha256.New()
	encoder := json.NewEncoder(digest)
	for _, row := range rows {
		_ = encoder.Encode(row) // every row can be encoded, and a hash takes every write
	}
	return digest.Sum(nil)
}

// storeBatch starts the batch once all its rows are stored, unless the key has made one earlier.
func (m *Batches) storeBatch(ctx context.Context, b store.Batch, d *draft, key onceKey, onStart func(*store.Tx, string) error) (earlier string, err error) {
	if err := m.storeRows(ctx, b, d); err != nil {
		return "", err
	}
	if err := d.files.save(ctx, m.history, b.ID, d.secret); err != nil {
		return "", err
	}
	b.State, b.Stop = store.BatchRunning, store.Stop{}
	return key.update(ctx, m.history, store.Submission{BatchID: b.ID}, func(tx *store.Tx) error {
		if err := tx.SaveBatch(ctx, b); err != nil || onStart == nil {
			return err
		}
		return onStart(tx, b.ID)
	})
}

// storeRows takes many short transactions, since one long one would hold up every other task on SQLite.
func (m *Batches) storeRows(ctx context.Context, b store.Batch, d *draft) error {
	if d.secret {
		if _, err := m.history.Vault(ctx); err != nil { // once, and not for each row
			return err
		}
	}
	if err := m.history.Update(ctx, func(tx *store.Tx) error { return tx.AddBatch(ctx, b, d.plan, d.secret) }); err != nil {
		return err
	}
	for rows := range slices.Chunk(d.rows, 2000) {
		if err := m.history.Update(ctx, func(tx *store.Tx) error { return tx.AddRows(ctx, b.ID, d.plan, rows, d.secret) }); err != nil {
			return err
		}
	}
	return nil
}
