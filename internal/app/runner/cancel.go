package runner

import (
	"context"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Cancel asks for a task to end, in whichever process it runs, and waits a moment for that.
// A task that has ended stays as it is.
func (r *Runner) Cancel(ctx context.Context, id string) (*task.Report, error) {
	if err := r.cancelIfQueued(ctx, id); err != nil {
		return nil, err
	}
	if err := r.reapExpired(ctx, store.Scope{TaskID: id}); err != nil {
		return nil, err
	}
	if err := r.history.AskToCancel(ctx, id); err != nil {
		return nil, err
	}
	return r.Await(ctx, id, 5*time.Second)
}

// cancelIfQueued leaves any other task as it is.
func (r *Runner) cancelIfQueued(ctx context.Context, id string) error {
	return r.history.Update(ctx, func(tx *store.Tx) error {
		ended, err := tx.CancelQueued(ctx, id)
		if err != nil || len(ended) == 0 {
			return err
		}
		return r.settle(ctx, tx, ending{Summary: ended[0], neverBegan: true})
	})
}
