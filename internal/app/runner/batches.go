package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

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
	ID       string   `json:"id"`
	Script   string   `json:"script"`
	ScriptID string   `json:"scriptId,omitempty"`
	File     string   `json:"file"`
	Reading  *Reading `json:"reading,omitempty" doc:"Only in the answer to the request that made the batch."`
	// State is running, stopped (with rows left, for Reason) or finished.
	State       store.BatchState `json:"state"`
	Reason      string           `json:"reason,omitempty"`
	Cause       StopCause        `json:"-"`
	Concurrency int              `json:"concurrency"`
	DelayMs     int64            `json:"delayMs"`
	// PausedProfile is set while the batch's rows wait for someone to log in with that profile.
	PausedProfile string `json:"pausedProfile,omitempty"`
	// PausedProfiles lists every such profile, also while the batch is stopped.
	PausedProfiles []string `json:"pausedProfiles,omitempty"`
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

// Params returns what is common to a batch's rows.
func (m *Batches) Params(ctx context.Context, id string) (task.Params, error) {
	plan, err := m.history.Plan(ctx, id)
	return plan.Params, err
}

// HasProfileColumn reports whether each of a batch's rows names its own profile.
func (m *Batches) HasProfileColumn(ctx context.Context, id string) (bool, error) {
	plan, err := m.history.Plan(ctx, id)
	return len(plan.Profiles) > 0, err
}

// List lists one page of batches, the newest first. before is the last id of the previous page.
func (m *Batches) List(ctx context.Context, before string, limit int) ([]*Batch, error) {
	stored, err := m.history.Batches(ctx, before, min(max(cmp.Or(limit, 20), 1), store.MaxPage))
	if err != nil {
		return nil, err
	}
	return m.describeAll(ctx, stored)
}

// Unfinished lists the batches that workers are running, and the other unfinished ones that have changed since a time.
func (m *Batches) Unfinished(ctx context.Context, since time.Time) ([]*Batch, error) {
	stored, err := m.history.UnfinishedBatches(ctx)
	if err != nil {
		return nil, err
	}
	slices.Reverse(stored)
	return m.describeAll(ctx, slices.DeleteFunc(stored, func(b store.Batch) bool {
		return b.UpdatedAt.Before(since) && (!b.Serviced || b.State != store.BatchRunning)
	}))
}

func (m *Batches) describeAll(ctx context.Context, stored []store.Batch) (_ []*Batch, err error) {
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
	if err != nil {
		return nil, err
	}
	byState := map[task.Status]*int{
		store.RowPending: &view.Pending, store.RowActive: &view.Active,
		task.Succeeded: &view.Succeeded, task.Failed: &view.Failed, task.Cancelled: &view.Cancelled,
	}
	for _, count := range counts {
		*byState[count.State] += count.Rows
		if count.State == store.RowPending || count.State == store.RowActive {
			continue // its error and warnings are an earlier attempt's
		}
		view.Warnings += count.Warnings
		if count.ErrorCode != "" {
			view.Errors[count.ErrorCode] += count.Rows
		}
	}
	if view.Active+view.Pending > 0 {
		if view.PausedProfiles, err = q.PausedProfilesOf(ctx, b.ID); err != nil {
			return nil, err
		}
	}
	if len(view.PausedProfiles) > 0 && (view.Active > 0 || b.State == store.BatchRunning) {
		view.PausedProfile = view.PausedProfiles[0]
	}
	if view.Active > 0 && b.State == store.BatchFinished { // a row is being retried by itself
		view.State = store.BatchRunning
	}
	if b.State != store.BatchRunning {
		return view, nil
	}
	const slack = 5 * time.Second
	if time.Now().Before(b.NextAt) {
		view.NextAt = b.NextAt
	} else if !b.Serviced && view.Active == 0 && time.Since(b.NextAt) > slack && time.Since(b.UpdatedAt) > slack {
		view.State, view.Cause, view.Reason = store.BatchStopped, abandoned.Cause, abandoned.Reason
	}
	return view, nil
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
