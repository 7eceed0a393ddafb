package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/task"
)

// Lease is how long a task stays its owner's after a heartbeat.
const Lease = 30 * time.Second

// Task is what a task is made from.
type Task struct {
	task.Summary
	Code   Code
	Params task.Params
	// Secret says that Params must be encrypted.
	Secret      bool
	MaskedInput json.RawMessage
	// Files are stored with the task, and are read back by [Queries.InputFile] alone.
	Files []InputFile
	// FilesSize is what its files, or its share of its batch's, add to the size of the history.
	FilesSize int
}

// AddTask adds a task: a running one if it has an owner, else a queued one.
func (tx *Tx) AddTask(ctx context.Context, t *Task, owner string) error {
	params, err := tx.seal(ctx, "task "+t.TaskID, t.Params, t.Secret)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO tasks (id, status, source, script_id, script_name, code, tool, profile, site, batch_id, batch_row,
			schedule_id, owner, lease_until, size, created_at, started_at, notify, job_id)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, {now} + $14, $15, $16, $17, $18, CASE $13 WHEN '' THEN 0 ELSE -1 END)`,
		t.TaskID, t.Status, t.Source, t.ScriptID, t.Script, t.Code, t.Tool, t.Profile, t.Site, t.BatchID, t.Row,
		t.ScheduleID, owner, Lease.Milliseconds(), len(params)+len(t.MaskedInput)+t.FilesSize, t.CreatedAt, t.StartedAt, t.Notify)
	if err != nil {
		return err
	}
	if err := tx.AddInputFiles(ctx, t.TaskID, t.Files, t.Secret); err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO task_orders VALUES ($1, $2, $3)`, t.TaskID, t.MaskedInput, params)
	return err
}

// Task returns what a task was made from.
func (q Queries) Task(ctx context.Context, id string) (*Task, error) {
	var params []byte
	t, err := one(ctx, q, "task", id, func(t *Task) []any {
		return append(summaryFields(&t.Summary), &t.Code, asRaw(&t.MaskedInput), &params)
	}, `SELECT `+summaryColumns+`, code, input, terms FROM tasks JOIN task_orders ON task_id = id WHERE id = $1`, id)
	if err != nil {
		return nil, err
	}
	return &t, q.unseal(ctx, "task "+id, params, &t.Params)
}

// FinishTask records how a running task ended. It reports false, and changes nothing, if the
// task is no longer owner's: a verdict is never overwritten.
func (tx *Tx) FinishTask(ctx context.Context, report *task.Report, owner string) (bool, error) {
	outcome := report.Outcome
	outcome.Files, outcome.Evidence = task.Unsaved(outcome.Files), task.Unsaved(outcome.Evidence)
	outcome.Message = clip.Prefix(outcome.Message, partSize)
	encoded, err := plainjson.Marshal(outcome)
	if err != nil {
		return false, err
	}
	data, restOfMessage := firstPart(report.Data), report.Message[len(outcome.Message):]
	size := len(encoded) + len(restOfMessage) + len(report.Data)
	for _, f := range report.Attachments() {
		size += f.Size
	}
	summary := report.Summary()
	n, err := tx.exec(ctx, `UPDATE tasks SET job_id = -1, status = $3, error_code = $4, summary = $5, warnings = $6, size = size + $7, ended_at = started_at + $8
		WHERE id = $1 AND owner = $2 AND status = 'running'`,
		report.TaskID, owner, report.Status, summary.ErrorCode, summary.Message, summary.Warnings, size, report.DurationMs)
	if n == 0 || err != nil {
		return false, err
	}
	_, err = tx.exec(ctx, `INSERT INTO task_results VALUES ($1, $2, $3) ON CONFLICT (task_id) DO UPDATE SET outcome = excluded.outcome, data = excluded.data`,
		report.TaskID, encoded, data)
	if err != nil {
		return false, err
	}
	if err := addParts(ctx, tx, report.TaskID, dataValue, report.Data[len(data):]); err != nil {
		return false, err
	}
	if err := addParts(ctx, tx, report.TaskID, messageValue, restOfMessage); err != nil {
		return false, err
	}
	for i, f := range report.Attachments() {
		if err := tx.addAttachment(ctx, report.TaskID, i, f.Content); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (tx *Tx) addAttachment(ctx context.Context, id string, position int, content []byte) error {
	first := append([]byte{}, firstPart(content)...) // never NULL
	if _, err := tx.exec(ctx, `INSERT INTO task_files VALUES ($1, $2, $3)`, id, position, first); err != nil {
		return err
	}
	return addParts(ctx, tx, id, fileValue(position), content[len(first):])
}

// ShowProgress lets other processes see a running task's latest logs and progress.
func (tx *Tx) ShowProgress(ctx context.Context, id, owner string, latest task.Outcome) error {
	encoded, err := plainjson.Marshal(latest)
	if err != nil {
		return err
	}
	// The update locks the row, so this cannot land after the result.
	if n, err := tx.exec(ctx, `UPDATE tasks SET owner = owner WHERE id = $1 AND owner = $2 AND status = 'running'`, id, owner); n == 0 {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO task_results VALUES ($1, $2, NULL) ON CONFLICT (task_id) DO UPDATE SET outcome = excluded.outcome`, id, encoded)
	return err
}

// CancelQueued ends a task if it is queued, and then returns it.
func (tx *Tx) CancelQueued(ctx context.Context, id string) ([]task.Summary, error) {
	return all(ctx, tx.Queries, summaryFields,
		`UPDATE tasks SET job_id = -1, status = 'cancelled', ended_at = {now} WHERE id = $1 AND status = 'queued' RETURNING `+summaryColumns, id)
}

// AskToCancel asks a running task's owner to end it.
func (q Queries) AskToCancel(ctx context.Context, id string) error {
	_, err := q.exec(ctx, `UPDATE tasks SET cancelling = TRUE WHERE id = $1 AND status = 'running'`, id)
	return err
}
