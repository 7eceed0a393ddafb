package app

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
	retryAfter time.Duration
}

// settle does all that follows from a task's end, in the transaction that ends it: so exactly once.
func (a *App) settle(ctx context.Context, tx *store.Tx, e ending) error {
	if e.BatchID == "" {
		return nil
	}
	return a.settleRow(ctx, tx, e)
}

// cancelIfQueued leaves any other task as it is.
func (a *App) cancelIfQueued(ctx context.Context, id string) error {
	return a.history.Update(ctx, func(tx *store.Tx) error {
		ended, err := tx.CancelQueued(ctx, id)
		if err != nil || len(ended) == 0 {
			return err
		}
		return a.settle(ctx, tx, ending{Summary: ended[0], neverBegan: true})
	})
}

// reap gives up the tasks of processes that have died.
func (a *App) reap(ctx context.Context) error {
	lose := func(owner string, dead bool) error {
		return a.history.Update(ctx, func(tx *store.Tx) error {
			lost, err := tx.LoseTasks(ctx, owner, dead)
			for i := 0; i < len(lost) && err == nil; i++ {
				err = a.settle(ctx, tx, ending{Summary: lost[i]})
			}
			return err
		})
	}
	holders, err := a.history.Holders(ctx)
	for _, holder := range holders {
		if err != nil || holder.Owner == a.keeper.owner {
			continue
		}
		if dead := a.keeper.presence.Died(holder.Owner); dead || holder.Late {
			err = lose(holder.Owner, dead)
		}
	}
	return err
}
