package runner

import (
	"context"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// ending is a task that has just ended.
type ending struct {
	task.Summary
	neverBegan bool
	// blocked is also true of a task that was sent to a login page outside its scope.
	blocked    bool
	retryAfter time.Duration
	// asBefore marks a row that has failed with the same code as at its last attempt.
	asBefore bool
	// waitsForLogin marks a row whose batch starts no rows of a paused profile.
	waitsForLogin bool
}

// settle does all that follows from a task's end, in the transaction that ends it: so exactly once.
func (r *Runner) settle(ctx context.Context, tx *store.Tx, e ending) error {
	err := r.countBlocks(ctx, tx, e)
	if err != nil {
		return err
	}
	if e.BatchID != "" {
		if err := r.settleRow(ctx, tx, e); err != nil {
			return err
		}
	}
	if e.Notify {
		if err := tx.Announce(ctx, store.Notice{Kind: store.TaskEnded, Subject: e.TaskID, ScriptID: e.ScriptID, Failed: e.Status == task.Failed}); err != nil {
			return err
		}
	}
	return r.dispatch(ctx, tx, laneOf(e.Summary))
}
