package store

import (
	"context"
	"time"

	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/task"
)

// BatchState says whether a batch starts rows.
type BatchState string

// The states of a batch.
const (
	BatchRunning  BatchState = "running"
	BatchStopped  BatchState = "stopped"
	BatchFinished BatchState = "finished"
)

// Batch is a table's worth of tasks. To change one, read it with [Tx.LockBatch].
type Batch struct {
	ID, ScriptID, Script string
	Code                 Code
	FileName             string
	Total                int
	CreatedAt, UpdatedAt time.Time

	State BatchState
	Stop
	// Serviced says that workers run its rows, and not a command.
	Serviced, Notify bool
	Concurrency      int
	// Delay is the user's pause between rows, and Slowdown what a site's rate limit has added.
	Delay, Slowdown time.Duration
	NextAt          time.Time
	// HeldUntil is the part of NextAt that the site asked for.
	HeldUntil time.Time
	// Failures counts those since the last success.
	Failures int
}

// Plan is how a batch's rows become tasks.
type Plan struct {
	task.Params
	Header []string `json:"header"`
	// Fields holds the input field of each column, or "" for one that is only copied to the export.
	Fields []string `json:"fields"`
	// FilesSizePerRow is each row's share of the batch's input files, in bytes.
	FilesSizePerRow int `json:"filesSizePerRow,omitempty"`
	// Profiles, if set, has the profile for each text in the column whose index is ProfileColumn.
	Profiles      map[string]string `json:"profiles,omitempty"`
	ProfileColumn int               `json:"profileColumn,omitempty"`
	// Todays has Today in the zone that counts for each of those profiles.
	Todays map[string]time.Time `json:"todays,omitempty"`
}

// ProfileOf returns the profile that a row names, or "" if the batch has no column of them.
func (p Plan) ProfileOf(row sheet.Row) string {
	if len(p.Profiles) == 0 {
		return ""
	}
	return p.Profiles[row.Cells[p.ProfileColumn].Text]
}

const batchColumns = `id, script_id, script_name, code, file_name, total, created_at, updated_at,
	state, reason, serviced, notify, concurrency, delay, slowdown, next_at, failures, held_until`

func batchFields(b *Batch) []any {
	return []any{
		&b.ID, &b.ScriptID, &b.Script, &b.Code, &b.FileName, &b.Total, asTime(&b.CreatedAt), asTime(&b.UpdatedAt),
		&b.State, asStop(&b.Stop), &b.Serviced, &b.Notify, &b.Concurrency, &b.Delay, &b.Slowdown, asTime(&b.NextAt), &b.Failures, asTime(&b.HeldUntil),
	}
}

// AddBatch adds a batch, as yet without rows. If secret is set, the plan is encrypted.
func (tx *Tx) AddBatch(ctx context.Context, b Batch, plan Plan, secret bool) error {
	sealed, err := tx.seal(ctx, "batch "+b.ID, plan, secret)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO batches (`+batchColumns+`) VALUES ($1, $2, $3, $4, $5, $6, {now}, {now}, $7, $8, $9, $10, $11, $12, 0, 0, 0, 0)`,
		b.ID, b.ScriptID, b.Script, b.Code, b.FileName, b.Total, b.State, b.column(), b.Serviced, b.Notify, b.Concurrency, b.Delay)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO batch_plans VALUES ($1, $2)`, b.ID, sealed)
	return err
}

// Batch returns the batch with an id.
func (q Queries) Batch(ctx context.Context, id string) (Batch, error) {
	return one(ctx, q, "batch", id, batchFields, `SELECT `+batchColumns+` FROM batches WHERE id = $1`, id)
}

// LockBatch returns a batch that no other transaction changes until this one ends.
func (tx *Tx) LockBatch(ctx context.Context, id string) (Batch, error) {
	if err := tx.Lock(ctx, "batch "+id); err != nil {
		return Batch{}, err
	}
	return tx.Batch(ctx, id)
}

// SaveBatch stores the fields from State on.
func (tx *Tx) SaveBatch(ctx context.Context, b Batch) error {
	return tx.execOn(ctx, "batch", b.ID, `UPDATE batches SET state = $2, reason = $3, serviced = $4, notify = $5, concurrency = $6, delay = $7,
			slowdown = $8, next_at = $9, failures = $10, held_until = $11, updated_at = {now} WHERE id = $1`,
		b.ID, b.State, b.column(), b.Serviced, b.Notify, b.Concurrency, b.Delay, b.Slowdown, b.NextAt, b.Failures, b.HeldUntil)
}

// Plan returns a batch's plan.
func (q Queries) Plan(ctx context.Context, id string) (plan Plan, err error) {
	sealed, err := one(ctx, q, "batch", id, itself[[]byte], `SELECT plan FROM batch_plans WHERE batch_id = $1`, id)
	if err != nil {
		return plan, err
	}
	err = q.unseal(ctx, "batch "+id, sealed, &plan)
	return plan, err
}

// SavePlan replaces a batch's plan, and encrypts it if it was encrypted or has variables.
func (tx *Tx) SavePlan(ctx context.Context, id string, plan Plan) error {
	old, err := one(ctx, tx.Queries, "batch", id, itself[[]byte], `SELECT plan FROM batch_plans WHERE batch_id = $1`, id)
	if err != nil {
		return err
	}
	_, wasPlain := vault.OpenPlain(old)
	sealed, err := tx.seal(ctx, "batch "+id, plan, !wasPlain || len(plan.Variables) > 0)
	if err != nil {
		return err
	}
	return tx.execOn(ctx, "batch", id, `UPDATE batch_plans SET plan = $2 WHERE batch_id = $1`, id, sealed)
}

// PinBatch changes the code with which a batch's remaining rows run.
func (tx *Tx) PinBatch(ctx context.Context, id string, code Code) error {
	return tx.execOn(ctx, "batch", id, `UPDATE batches SET code = $2 WHERE id = $1`, id, code)
}

// Batches lists batches from before an id, or from the newest.
func (q Queries) Batches(ctx context.Context, before string, limit int) ([]Batch, error) {
	return all(ctx, q, batchFields, `SELECT `+batchColumns+` FROM batches WHERE id < $1 OR $1 = '' ORDER BY id DESC LIMIT $2`, before, limit)
}

// UnfinishedBatches lists the batches that run or can be resumed.
func (q Queries) UnfinishedBatches(ctx context.Context) ([]Batch, error) {
	return all(ctx, q, batchFields, `SELECT `+batchColumns+` FROM batches WHERE state <> $1 ORDER BY id`, BatchFinished)
}

// PausedProfilesOf lists the paused profiles for which a batch's rows wait.
func (q Queries) PausedProfilesOf(ctx context.Context, id string) ([]string, error) {
	return all(ctx, q, itself[string], `SELECT name FROM profiles WHERE paused <> '' AND (name IN (SELECT profile FROM tasks
		WHERE id IN (SELECT task_id FROM batch_rows WHERE batch_id = $1 AND state = 'active') AND status || '' = 'queued')
		OR EXISTS (SELECT 1 FROM batch_rows WHERE batch_id = $1 AND profile <> '' AND profile = profiles.name AND state = 'pending')) ORDER BY name`, id)
}

// RemoveBatch removes a batch and its rows. Its tasks go at the next pruning.
func (q Queries) RemoveBatch(ctx context.Context, id string) error {
	return q.execOn(ctx, "batch", id, `DELETE FROM batches WHERE id = $1`, id)
}
