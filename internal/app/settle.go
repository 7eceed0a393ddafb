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
	// blocked is also true of a task that was sent to a login page outside its scope.
	blocked    bool
	retryAfter time.Duration
}

// settle does all that follows from a task's end, in the transaction that ends it: so exactly once.
func (a *App) settle(ctx context.Context, tx *store.Tx, e ending) error {
	err := a.countBlocks(ctx, tx, e)
	switch {
	case err != nil:
	case e.BatchID != "":
		err = a.settleRow(ctx, tx, e)
	case e.Notify:
		err = a.announce(ctx, tx, notice{kind: taskEnded, subject: e.TaskID, scriptID: e.ScriptID, failed: e.Status == task.Failed})
	}
	if err != nil {
		return err
	}
	return a.release(ctx, tx, laneOf(e.Summary))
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
	service := a.service.Load()
	holders, err := a.history.Holders(ctx)
	for _, holder := range holders {
		late := holder.Late && (service == nil || service.trustsLeases())
		dead := holder.Owner != a.keeper.owner && a.keeper.presence.Died(holder.Owner)
		if late && holder.Owner == a.keeper.owner && err == nil {
			// What is late after this was claimed by a commit whose answer was lost.
			err = a.keeper.renewAll(ctx)
		}
		if (late || dead) && err == nil {
			err = lose(holder.Owner, dead)
		}
	}
	return err
}
