package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Resumption says how a batch goes on.
type Resumption struct {
	Pace
	// RetryFailed and RetryCancelled add those rows to the ones that never began.
	RetryFailed, RetryCancelled bool
	// Profile, if set, replaces the batch's.
	Profile string
	// Seen, if set, is the [Batch.UpdatedAt] that the user saw. A batch that has changed since is refused.
	Seen time.Time
}

func (how Resumption) retriedStates() (states []task.Status) {
	if how.RetryFailed {
		states = append(states, task.Failed)
	}
	if how.RetryCancelled {
		states = append(states, task.Cancelled)
	}
	return states
}

// Resume lets the rows that never began run, and those that are to be retried.
// An installed script and a preset are taken as they are now.
func (m *Batches) Resume(ctx context.Context, id string, how Resumption) (*Batch, error) {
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
	if err := how.applyTo(new(b)); err != nil {
		return nil, err
	}
	if how.Serviced && b.ScriptID == "" {
		return nil, refusal.New("this batch's script was run from a file, and the service runs only installed scripts: resume it where it was started")
	}
	if b.State == store.BatchFinished && len(how.retriedStates()) == 0 {
		return m.Get(ctx, id)
	}
	r, err := m.latestRecipe(ctx, b, how.Profile)
	if err != nil {
		return nil, fmt.Errorf("the batch cannot go on: %w", err)
	}
	if !how.Serviced {
		m.runner.noteSetup(&r.plan.Params)
	} else if err := m.runner.checkHostMap(r.plan.Params); err != nil {
		return nil, err
	}
	if b.Serviced && !how.Serviced {
		if err := m.stop(ctx, id, takenOver); err != nil {
			return nil, err
		}
	}
	if err := m.history.Update(ctx, func(tx *store.Tx) error { return m.restart(ctx, tx, id, r, how) }); err != nil {
		return nil, err
	}
	return m.Get(ctx, id)
}

func (m *Batches) restart(ctx context.Context, tx *store.Tx, id string, r recipe, how Resumption) error {
	b, err := tx.LockBatch(ctx, id)
	if err != nil {
		return err
	}
	if !how.Seen.IsZero() && !how.Seen.Equal(b.UpdatedAt) {
		return refusal.New("nothing was started, because the batch has changed since you saw it: load it again, and check its rows")
	}
	if !b.Serviced { // its command may have been killed in the middle of a retry
		if err := tx.CloseReopenedRows(ctx, id); err != nil {
			return err
		}
	}
	oldDelay := b.Delay
	if err := how.applyTo(&b); err != nil {
		return err
	}
	if b.Delay < oldDelay {
		shortenWait(&b)
	}
	if err := tx.PinBatch(ctx, id, r.program.Code); err != nil {
		return err
	}
	if err := tx.SavePlan(ctx, id, r.plan); err != nil {
		return err
	}
	for _, state := range how.retriedStates() {
		if err := tx.ReopenRows(ctx, id, state); err != nil {
			return err
		}
	}
	b.State, b.Stop, b.Failures = store.BatchRunning, store.Stop{}, 0
	return m.runner.saveBatch(ctx, tx, b)
}

func (m *Batches) latestRecipe(ctx context.Context, b store.Batch, profile string) (recipe, error) {
	r, err := m.runner.recipeOf(ctx, b)
	if err != nil {
		return r, err
	}
	if b.ScriptID != "" {
		if r.program, err = m.runner.scripts.StillInstalled(ctx, b.ScriptID, b.Script); err != nil {
			return r, err
		}
	}
	if profile != "" && len(r.plan.Profiles) > 0 {
		return r, errOwnProfiles
	}
	r.plan.Profile = cmp.Or(profile, r.plan.Profile)
	err = m.runner.resolve(ctx, &r.plan.Params)
	return r, err
}
