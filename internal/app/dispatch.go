package app

import (
	"context"
	"errors"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/vault"
)

// enqueue stores a queued task. A process that is no service leaves it for the next tick of one that is.
func (a *App) enqueue(ctx context.Context, tx *store.Tx, j *job) error {
	if err := tx.AddTask(ctx, j.Task, ""); err != nil {
		return err
	}
	return a.release(ctx, tx, laneOf(j.Summary))
}

func laneOf(t task.Summary) store.Lane { return store.Lane{Site: t.Site, Profile: t.Profile} }

// release gives a job to each of a lane's tasks for which it has room.
func (a *App) release(ctx context.Context, tx *store.Tx, lane store.Lane) error {
	s := a.service.Load()
	if s == nil {
		return nil
	}
	next, err := tx.NextInLane(ctx, lane, s.config.SiteLimit)
	if err != nil {
		return err
	}
	for _, t := range next {
		job, err := s.queue.AddTask(ctx, tx, t.TaskID, t.BatchID == "")
		if err == nil {
			err = tx.SetTaskJob(ctx, t.TaskID, job)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// RunQueued runs a task to its end, if it is still queued and no other process claims it first.
func (a *App) RunQueued(ctx context.Context, id string) error {
	// All that can fail for a passing reason comes before the claim.
	j, err := a.loadJob(ctx, id)
	if store.IsNotFound(err) || (err == nil && j.Status != task.Queued) {
		return nil
	} else if err != nil {
		return err
	}
	j.Status, j.StartedAt = task.Running, now()
	if claimed, err := a.store.ClaimTask(context.WithoutCancel(ctx), id, a.keeper.enrol(), j.StartedAt); !claimed {
		return err
	}
	j.fromQueue = true
	if report := a.perform(ctx, j, Watcher{}); report.Status.Ended() {
		if s := a.service.Load(); s != nil {
			s.ended(ctx, report)
		}
	}
	return nil
}

func (a *App) loadJob(ctx context.Context, id string) (*job, error) {
	stored, err := a.store.Task(ctx, id)
	j := &job{Task: stored}
	if errors.Is(err, vault.ErrUnreadable) {
		j.refused = err
		return j, nil
	} else if err != nil {
		return nil, err
	}
	if j.program, err = a.pinned(ctx, stored.Code, stored.ScriptID, stored.Terms.FileName); isFault(err) || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	} else if err != nil {
		j.refused = err
	} else {
		j.bind()
	}
	return j, nil
}

// feedBatch queues as many of a serviced batch's rows as it may start now.
func (a *App) feedBatch(ctx context.Context, tx *store.Tx, b *store.Batch, r recipe) error {
	for b.Serviced {
		j, admitted, err := admit(ctx, tx, b, r, "")
		if admitted {
			err = a.release(ctx, tx, laneOf(j.Summary))
		}
		if !admitted || err != nil {
			return err
		}
	}
	return nil
}

// advanceBatch is [App.feedBatch] in a transaction of its own.
func (a *App) advanceBatch(ctx context.Context, id string) error {
	b, err := a.store.Batch(ctx, id)
	if err != nil || !b.Serviced || b.State != store.BatchRunning || now().Before(b.NextAt) {
		return err
	}
	if active, pending, err := a.store.Unfinished(ctx, id); err != nil || active >= b.Concurrency || !pending {
		return err
	}
	r, err := a.recipeOf(ctx, b)
	if err == nil {
		_, err = a.stillInstalled(ctx, b.ScriptID, b.Script)
	}
	if isFault(err) || ctx.Err() != nil {
		return err
	} else if err != nil {
		_, err = a.StopBatch(ctx, id, err.Error())
		return err
	}
	return a.store.Update(ctx, func(tx *store.Tx) error {
		if b, err = tx.LockBatch(ctx, id); err != nil || b.Code != r.program.code {
			return err
		}
		return a.feedBatch(ctx, tx, &b, r)
	})
}
