package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Batch is where a batch stands.
type Batch struct {
	ID       string `json:"id"`
	Script   string `json:"script"`
	ScriptID string `json:"scriptId,omitempty"`
	File     string `json:"file"`
	// State is running, stopped (with rows left, for Reason) or finished.
	State       store.BatchState `json:"state"`
	Reason      string           `json:"reason,omitempty"`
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

// Batch returns where a batch stands.
func (a *App) Batch(ctx context.Context, id string) (*Batch, error) {
	if err := a.reap(ctx); err != nil {
		return nil, err
	}
	b, err := a.history.Batch(ctx, id)
	if err != nil {
		return nil, err
	}
	return describeBatch(ctx, a.history.Queries, b)
}

// BatchFlags returns the flags with which a command made a batch.
func (a *App) BatchFlags(ctx context.Context, id string) (map[string][]string, error) {
	plan, err := a.history.Plan(ctx, id)
	return plan.Flags, err
}

// Batches lists one page of batches, the newest first. before is the last id of the previous page.
func (a *App) Batches(ctx context.Context, before string, limit int) ([]*Batch, error) {
	if err := a.reap(ctx); err != nil {
		return nil, err
	}
	stored, err := a.history.Batches(ctx, before, min(max(cmp.Or(limit, 20), 1), MaxPage))
	batches := make([]*Batch, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		batches[i], err = describeBatch(ctx, a.history.Queries, stored[i])
	}
	return batches, err
}

func describeBatch(ctx context.Context, q store.Queries, b store.Batch) (*Batch, error) {
	view := &Batch{
		ID: b.ID, Script: b.Script, ScriptID: b.ScriptID, File: b.FileName, State: b.State, Reason: b.Reason, Total: b.Total,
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
		view.State, view.Reason = store.BatchStopped, "the command that ran it has ended"
	}
	return view, err
}

// StopBatch starts no more of a batch's rows. Running ones finish, and the rest wait for a resume.
func (a *App) StopBatch(ctx context.Context, id, reason string) (*Batch, error) {
	err := a.history.Update(ctx, func(tx *store.Tx) error {
		b, err := tx.LockBatch(ctx, id)
		if err != nil || b.State != store.BatchRunning {
			return err
		}
		b.State, b.Reason = store.BatchStopped, reason
		return a.saveBatch(ctx, tx, b)
	})
	if err == nil {
		err = a.withdrawQueuedRows(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	return a.Batch(ctx, id)
}

func (a *App) withdrawQueuedRows(ctx context.Context, id string) error {
	queued, err := a.history.Tasks(ctx, store.TaskFilter{BatchID: id, Status: task.Queued, Limit: MaxConcurrency})
	for i := 0; i < len(queued) && err == nil; i++ {
		err = a.cancelIfQueued(ctx, queued[i].TaskID)
	}
	return err
}

// ResumeBatch lets the rows that never began run; with retryFailed, also those that failed or
// were cancelled. An installed script and a preset are taken as they are now.
func (a *App) ResumeBatch(ctx context.Context, id string, retryFailed bool, pace Pace) (*Batch, error) {
	if err := a.reap(ctx); err != nil {
		return nil, err
	}
	b, err := a.history.Batch(ctx, id)
	if err != nil {
		return nil, err
	}
	if b.Reason == unsaved {
		return nil, errors.New("this batch cannot be resumed: " + unsaved)
	}
	if err := pace.applyTo(new(b)); err != nil {
		return nil, err
	}
	if pace.Serviced && b.ScriptID == "" {
		return nil, errors.New("this batch's script was run from a file, and the service runs only installed scripts: use 'feedwright batch --resume'")
	}
	if b.State == store.BatchFinished && !retryFailed {
		return a.Batch(ctx, id)
	}
	if b.Serviced && !pace.Serviced {
		if _, err := a.StopBatch(ctx, id, "a command took it over"); err != nil {
			return nil, err
		}
	}
	r, err := a.latestRecipe(ctx, b)
	if err == nil && pace.Serviced && r.plan.Flags["host-map"] != nil {
		err = errMapped
	}
	if err != nil {
		return nil, err
	}
	err = a.history.Update(ctx, func(tx *store.Tx) error {
		if b, err = tx.LockBatch(ctx, id); err == nil {
			err = errors.Join(pace.applyTo(&b), tx.PinBatch(ctx, id, r.program.code))
		}
		if err == nil && r.plan.Preset != "" {
			err = tx.SavePlan(ctx, id, r.plan)
		}
		if err == nil && retryFailed {
			err = tx.ReopenRows(ctx, id)
		}
		if err != nil {
			return err
		}
		b.State, b.Reason, b.Failures = store.BatchRunning, "", 0
		return a.saveBatch(ctx, tx, b)
	})
	if err != nil {
		return nil, err
	}
	return a.Batch(ctx, id)
}

func (a *App) latestRecipe(ctx context.Context, b store.Batch) (recipe, error) {
	r, err := a.recipeOf(ctx, b)
	if err == nil && b.ScriptID != "" {
		r.program, err = a.stillInstalled(ctx, b.ScriptID, b.Script)
	}
	if err == nil {
		err = a.resolve(ctx, &r.plan.Terms)
	}
	if err != nil {
		return r, fmt.Errorf("the batch cannot go on: %w", err)
	}
	return r, nil
}
