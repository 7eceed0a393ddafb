package app

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// A batch moves by two steps, each in a transaction: a row is admitted, and a row is settled.
// All its state is in the database, so any process can take the next step.

const (
	maxFailuresInARow = 5
	minSlowdown       = time.Second
	maxSlowdown       = time.Minute
	// maxRetryAfter is the longest wait that a batch sits out. It stops for a longer one.
	maxRetryAfter = 15 * time.Minute
)

// recipe is what it takes to turn a batch's rows into tasks.
type recipe struct {
	program *Program
	plan    store.Plan
}

func (a *App) recipeOf(ctx context.Context, b store.Batch) (r recipe, err error) {
	if r.plan, err = a.history.Plan(ctx, b.ID); err != nil {
		return r, err
	}
	r.program, err = a.pinned(ctx, b.Code, b.ScriptID, r.plan.FileName)
	return r, err
}

// admit gives the next row its task, if the batch may start one now. The task runs in owner's
// process, or is queued if there is no owner.
func admit(ctx context.Context, tx *store.Tx, b *store.Batch, r recipe, owner string) (_ *job, admitted bool, err error) {
	if b.State != store.BatchRunning || time.Now().Before(b.NextAt) {
		return nil, false, nil
	}
	if active, _, err := tx.Unfinished(ctx, b.ID); err != nil || active >= b.Concurrency {
		return nil, false, err
	}
	rows, err := tx.Rows(ctx, b.ID, store.RowPending, 0, 1)
	if err != nil || len(rows) == 0 {
		return nil, false, err
	}
	j, err := rowJob(r.program, r.plan, rows[0].Row)
	if err != nil { // the script or the preset has changed since the rows were checked
		j = blankJob(Request{Program: r.program, Terms: r.plan.Terms, Source: task.Batch})
		j.Terms.Refused = Failure(err)
		j.bind()
	}
	j.BatchID, j.Row = b.ID, rows[0].Number
	if owner != "" {
		j.Status, j.StartedAt = task.Running, now()
	}
	if err = tx.AddTask(ctx, j.Task, owner); err == nil {
		err = tx.MarkRow(ctx, store.RowActive, j.Summary)
	}
	if err == nil && b.Delay+b.Slowdown > 0 {
		pause(b, 0)
		err = tx.SaveBatch(ctx, *b)
	}
	return j, err == nil, err
}

// pause puts off the next row by the batch's delay, with jitter, and by at least atLeast.
func pause(b *store.Batch, atLeast time.Duration) {
	delay := b.Delay + b.Slowdown
	delay += rand.N(delay/4 + 1)
	if at := time.Now().Add(max(delay, atLeast)); delay+atLeast > 0 && at.After(b.NextAt) {
		b.NextAt = at
	}
}

func (a *App) settleRow(ctx context.Context, tx *store.Tx, e ending) error {
	b, err := tx.LockBatch(ctx, e.BatchID)
	if err != nil {
		return err
	}
	// A row that the batch's own stop or a missing browser kept from beginning waits for the resume.
	spared := e.neverBegan && (e.ErrorCode == script.CodeBrowserUnavailable || (e.Status == task.Cancelled && b.State != store.BatchRunning))
	if spared {
		err = tx.MarkRow(ctx, store.RowPending, task.Summary{Header: task.Header{BatchID: e.BatchID, Row: e.Row}})
	} else {
		err = tx.MarkRow(ctx, e.Status, e.Summary)
	}
	if err != nil {
		return err
	}
	learn(&b, e)
	return a.saveBatch(ctx, tx, b)
}

// saveBatch also notices that a batch has come to its end.
func (a *App) saveBatch(ctx context.Context, tx *store.Tx, b store.Batch) error {
	active, pending, err := tx.Unfinished(ctx, b.ID)
	if err != nil {
		return err
	}
	if active == 0 && !pending {
		b.State, b.Reason = store.BatchFinished, ""
	}
	if active == 0 && b.State != store.BatchRunning && b.Notify {
		b.Notify = false // until a resume asks again
		view, err := describeBatch(ctx, tx.Queries, b)
		if err == nil {
			err = a.announce(ctx, tx, notice{kind: batchEnded, subject: b.ID, scriptID: b.ScriptID, failed: view.Succeeded < b.Total})
		}
		if err != nil {
			return err
		}
	}
	return tx.SaveBatch(ctx, b)
}

// learn slows a batch down, speeds it up again or stops it, by how a row ended.
func learn(b *store.Batch, e ending) {
	stop := func(format string, args ...any) {
		if b.State == store.BatchRunning {
			b.State, b.Reason = store.BatchStopped, fmt.Sprintf(format, args...)
		}
	}
	switch {
	case e.Status == task.Succeeded:
		b.Failures = 0
		if b.Slowdown = b.Slowdown * 3 / 4; b.Slowdown < minSlowdown/10 {
			b.Slowdown = 0
		}
	case e.ErrorCode == script.CodeBrowserUnavailable:
		stop("%s", e.Message)
	case e.Status == task.Failed && e.ErrorCode != script.CodeWorkerLost: // which says nothing of the site or the script
		if b.Failures++; b.Failures >= maxFailuresInARow {
			stop("%d rows failed in a row, the last with %s: %s", b.Failures, e.ErrorCode, e.Message)
		}
	}
	if e.ErrorCode == script.CodeRateLimited {
		b.Slowdown = min(max(2*b.Slowdown, minSlowdown), maxSlowdown)
	}
	if e.retryAfter > maxRetryAfter {
		stop("the site asked for a wait of %s (rate_limited): resume after that", e.retryAfter)
	} else {
		pause(b, e.retryAfter)
	}
}
