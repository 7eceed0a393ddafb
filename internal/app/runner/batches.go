package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Batches turns the rows of a table into a runner's tasks. It is safe for concurrent use.
type Batches struct {
	runner         *Runner
	store, history *store.Store
}

// NewBatches returns the batches of a runner.
func NewBatches(r *Runner) *Batches { return &Batches{runner: r, store: r.store, history: r.history} }

// Batch is where a batch stands.
type Batch struct {
	ID       string `json:"id"`
	Script   string `json:"script"`
	ScriptID string `json:"scriptId,omitempty"`
	File     string `json:"file"`
	// State is running, stopped (with rows left, for Reason) or finished.
	State       store.BatchState `json:"state"`
	Reason      string           `json:"reason,omitempty"`
	Cause       StopCause        `json:"-"`
	Concurrency int              `json:"concurrency"`
	DelayMs     int64            `json:"delayMs"`
	// NextAt is set while the batch waits before its next row.
	NextAt    time.Time `json:"nextAt,omitzero"`
	CreatedAt time.Time `json:"createdAt"`
	UpdatedAt time.Time `json:"updatedAt"`

	Total     int `json:"total"`
	Pending   int `json:"pending"`
	Active    int `json:"active"`
	Succeeded int `json:"succeeded"`
	Failed    int `json:"failed"`
	Cancelled int `json:"cancelled"`
	// Errors counts the failed rows by their code.
	Errors   map[script.Code]int `json:"errors"`
	Warnings int                 `json:"warnings"`
}

// Done counts the rows that have ended.
func (b *Batch) Done() int { return b.Succeeded + b.Failed + b.Cancelled }

// Get returns where a batch stands.
func (m *Batches) Get(ctx context.Context, id string) (*Batch, error) {
	b, err := m.history.Batch(ctx, id)
	if err != nil {
		return nil, err
	}
	return describeBatch(ctx, m.history.Queries, b)
}

// Flags returns the flags with which a command made a batch.
func (m *Batches) Flags(ctx context.Context, id string) (map[string][]string, error) {
	plan, err := m.history.Plan(ctx, id)
	return plan.Flags, err
}

// List lists one page of batches, the newest first. before is the last id of the previous page.
func (m *Batches) List(ctx context.Context, before string, limit int) ([]*Batch, error) {
	stored, err := m.history.Batches(ctx, before, min(max(cmp.Or(limit, 20), 1), store.MaxPage))
	if err != nil {
		return nil, err
	}
	batches := make([]*Batch, len(stored))
	for i, b := range stored {
		if batches[i], err = describeBatch(ctx, m.history.Queries, b); err != nil {
			return nil, err
		}
	}
	return batches, nil
}

func describeBatch(ctx context.Context, q store.Queries, b store.Batch) (*Batch, error) {
	view := &Batch{
		ID: b.ID, Script: b.Script, ScriptID: b.ScriptID, File: b.FileName, State: b.State, Cause: b.Cause, Reason: b.Reason, Total: b.Total,
		Concurrency: b.Concurrency, DelayMs: b.Delay.Milliseconds(), CreatedAt: b.CreatedAt, UpdatedAt: b.UpdatedAt, Errors: map[script.Code]int{},
	}
	counts, err := q.CountRows(ctx, b.ID)
	byState := map[task.Status]*int{
		store.RowPending: &view.Pending, store.RowActive: &view.Active,
		task.Succeeded: &view.Succeeded, task.Failed: &view.Failed, task.Cancelled: &view.Cancelled,
	}
	for _, count := range counts {
		*byState[count.State] += count.Rows
		view.Warnings += count.Warnings
		if count.ErrorCode != "" {
			view.Errors[count.ErrorCode] += count.Rows
		}
	}
	if b.State != store.BatchRunning {
		return view, err
	}
	const slack = 5 * time.Second
	if time.Now().Before(b.NextAt) {
		view.NextAt = b.NextAt
	} else if !b.Serviced && view.Active == 0 && time.Since(b.NextAt) > slack && time.Since(b.UpdatedAt) > slack {
		view.State, view.Cause, view.Reason = store.BatchStopped, abandoned.Cause, abandoned.Reason
	}
	return view, err
}

// Stop starts no more of a batch's rows. Running ones finish, and the rest wait for a resume.
func (m *Batches) Stop(ctx context.Context, id string) (*Batch, error) {
	if err := m.stop(ctx, id, stoppedByHand); err != nil {
		return nil, err
	}
	return m.Get(ctx, id)
}

func (m *Batches) stop(ctx context.Context, id string, why store.Stop) error {
	err := m.history.Update(ctx, func(tx *store.Tx) error {
		b, err := tx.LockBatch(ctx, id)
		if err != nil || b.State != store.BatchRunning {
			return err
		}
		b.State, b.Stop = store.BatchStopped, why
		return m.runner.saveBatch(ctx, tx, b)
	})
	if err != nil {
		return err
	}
	return m.withdrawQueuedRows(ctx, id)
}

func (m *Batches) withdrawQueuedRows(ctx context.Context, id string) error {
	queued, err := m.history.Tasks(ctx, store.TaskFilter{BatchID: id, Status: task.Queued, Limit: MaxConcurrency})
	if err != nil {
		return err
	}
	for _, t := range queued {
		if err := m.runner.cancelIfQueued(ctx, t.TaskID); err != nil {
			return err
		}
	}
	return nil
}

// Resume lets the rows that never began run; with retryFailed, also those that failed or
// were cancelled. An installed script and a preset are taken as they are now.
func (m *Batches) Resume(ctx context.Context, id string, retryFailed bool, pace Pace) (*Batch, error) {
	if err := m.runner.reapExpired(ctx, store.Scope{BatchID: id}); err != nil {
		return nil, err
	}
	b, err := m.history.Batch(ctx, id)
	if err != nil {
		return nil, err
	}
	if b.Cause == StopRowsNotStored {
		return nil, refusal.New("this batch cannot be resumed: it was interrupted before its rows were stored: start it again from its file")
	}
	if err := pace.applyTo(new(b)); err != nil {
		return nil, err
	}
	if pace.Serviced && b.ScriptID == "" {
		return nil, refusal.New("this batch's script was run from a file, and the service runs only installed scripts: resume it where it was started")
	}
	if b.State == store.BatchFinished && !retryFailed {
		return m.Get(ctx, id)
	}
	if b.Serviced && !pace.Serviced {
		if err := m.stop(ctx, id, takenOver); err != nil {
			return nil, err
		}
	}
	r, err := m.latestRecipe(ctx, b)
	if err != nil {
		return nil, fmt.Errorf("the batch cannot go on: %w", err)
	}
	if pace.Serviced && r.plan.Flags["host-map"] != nil {
		return nil, errMapped
	}
	if err := m.history.Update(ctx, func(tx *store.Tx) error { return m.restart(ctx, tx, id, r, retryFailed, pace) }); err != nil {
		return nil, err
	}
	return m.Get(ctx, id)
}

func (m *Batches) restart(ctx context.Context, tx *store.Tx, id string, r recipe, retryFailed bool, pace Pace) error {
	b, err := tx.LockBatch(ctx, id)
	if err != nil {
		return err
	}
	if err := pace.applyTo(&b); err != nil {
		return err
	}
	if err := tx.PinBatch(ctx, id, r.program.Code); err != nil {
		return err
	}
	if r.plan.Preset != "" {
		if err := tx.SavePlan(ctx, id, r.plan); err != nil {
			return err
		}
	}
	if retryFailed {
		if err := tx.ReopenRows(ctx, id); err != nil {
			return err
		}
	}
	b.State, b.Stop, b.Failures = store.BatchRunning, store.Stop{}, 0
	return m.runner.saveBatch(ctx, tx, b)
}

func (m *Batches) latestRecipe(ctx context.Context, b store.Batch) (recipe, error) {
	r, err := m.runner.recipeOf(ctx, b)
	if err != nil {
		return r, err
	}
	if b.ScriptID != "" {
		if r.program, err = m.runner.scripts.StillInstalled(ctx, b.ScriptID, b.Script); err != nil {
			return r, err
		}
	}
	err = m.runner.resolve(ctx, &r.plan.Params)
	return r, err
}
