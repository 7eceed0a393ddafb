package runner

import (
	"context"
	"errors"

	"github.com/feedwright/feedwright/internal/kit/linger"
	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/queue"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Enqueue stores a queued task. A process that is no service leaves it for the next tick of one that is.
func (r *Runner) Enqueue(ctx context.Context, tx *store.Tx, pending *PendingTask) error {
	if err := addTask(ctx, tx, pending, ""); err != nil {
		return err
	}
	return r.dispatch(ctx, tx, laneOf(pending.Stored.Summary))
}

func laneOf(t task.Summary) store.Lane { return store.Lane{Site: t.Site, Profile: t.Profile} }

// dispatcher is how a service's runner reaches the queue.
type dispatcher struct {
	queue     *queue.Queue
	siteLimit int
}

// UseQueue makes this process give jobs to tasks as soon as they have room: siteLimit in each lane. Nil ends that.
func (r *Runner) UseQueue(q *queue.Queue, siteLimit int) {
	if q == nil {
		r.dispatcher.Store(nil)
		return
	}
	r.dispatcher.Store(&dispatcher{q, siteLimit})
}

// DispatchAll is the chore that gives jobs to the tasks that other processes have queued. It needs [Runner.UseQueue].
func (r *Runner) DispatchAll(ctx context.Context) error {
	lanes, err := r.store.OpenLanes(ctx, r.dispatcher.Load().siteLimit)
	for _, lane := range lanes {
		err = errors.Join(err, r.store.Update(ctx, func(tx *store.Tx) error { return r.dispatch(ctx, tx, lane) }))
	}
	return err
}

// dispatch gives a job to each of a lane's tasks for which it has room.
func (r *Runner) dispatch(ctx context.Context, tx *store.Tx, lane store.Lane) error {
	d := r.dispatcher.Load()
	if d == nil {
		return nil
	}
	next, err := tx.NextInLane(ctx, lane, d.siteLimit)
	if err != nil {
		return err
	}
	for _, t := range next {
		jobID, err := d.queue.AddTask(ctx, tx, t.TaskID, t.BatchID == "")
		if err != nil {
			return err
		}
		if err := tx.SetTaskJob(ctx, t.TaskID, jobID); err != nil {
			return err
		}
	}
	return nil
}

// RunQueued runs a task, if it is still queued, has a job, and no other process claims it first; else the report is nil.
// giveBack, if set, says whether a task that never began should go back to the queue, for another process.
func (r *Runner) RunQueued(ctx context.Context, id string, giveBack func(*task.Report) bool) (*task.Report, error) {
	return r.claimAndRun(ctx, id, true, giveBack)
}

func (r *Runner) claimAndRun(ctx context.Context, id string, needsJob bool, giveBack func(*task.Report) bool) (*task.Report, error) {
	// All that can fail for a temporary reason comes before the claim.
	pending, err := r.loadTask(ctx, id)
	if store.IsNotFound(err) || (err == nil && pending.Stored.Status != task.Queued) {
		return nil, nil //nolint:nilnil // a job that comes twice is no error
	} else if err != nil {
		return nil, err
	}
	pending.Stored.Status, pending.Stored.StartedAt = task.Running, task.Now()
	claiming, cancel := linger.After(ctx, stopPatience) // a claim that is cut short may have been made all the same
	defer cancel()
	if claimed, err := r.store.ClaimTask(claiming, id, r.leases.register(), pending.Stored.StartedAt, needsJob); !claimed {
		return nil, err
	}
	pending.fromQueue, pending.giveBack = true, giveBack
	return r.perform(ctx, pending, Watcher{}), nil
}

func (r *Runner) loadTask(ctx context.Context, id string) (*PendingTask, error) {
	stored, err := r.store.Task(ctx, id)
	pending := &PendingTask{Stored: stored}
	if errors.Is(err, vault.ErrUnreadable) {
		pending.Refused = err
		return pending, nil
	} else if err != nil {
		return nil, err
	}
	if pending.program, err = r.scripts.Pinned(ctx, stored.Code, stored.ScriptID, stored.Params.FileName); store.IsFault(err) || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	} else if err != nil {
		pending.Refused = err
	} else {
		pending.bind()
	}
	return pending, nil
}
