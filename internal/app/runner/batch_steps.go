package runner

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// A batch moves by two steps, each in a transaction: a row is started, and a row is settled.
// All its state is in the database, so any process can take the next step.

const (
	maxFailuresInARow = 5
	minSlowdown       = time.Second
	maxSlowdown       = time.Minute
	// maxRetryAfter is the longest wait that a batch accepts. It stops for a longer one.
	maxRetryAfter = 15 * time.Minute
)

// recipe is what it takes to turn a batch's rows into tasks.
type recipe struct {
	program *scripts.Program
	plan    store.Plan
}

func (r *Runner) recipeOf(ctx context.Context, b store.Batch) (made recipe, err error) {
	if made.plan, err = r.history.Plan(ctx, b.ID); err != nil {
		return made, err
	}
	made.program, err = r.scripts.Pinned(ctx, b.Code, b.ScriptID, made.plan.FileName)
	return made, err
}

// startRow gives the next row its task, if the batch may start one now. The task runs in owner's
// process, or is queued if there is no owner.
func startRow(ctx context.Context, tx *store.Tx, b *store.Batch, made recipe, owner string) (_ *PendingTask, started bool, err error) {
	if b.State != store.BatchRunning || time.Now().Before(b.NextAt) {
		return nil, false, nil
	}
	if busy, err := tx.BusyRows(ctx, b.ID); err != nil || busy >= b.Concurrency {
		return nil, false, err
	}
	rows, err := nextRow(ctx, tx.Queries, b.ID, made.plan)
	if err != nil || len(rows) == 0 {
		return nil, false, err
	}
	pending, err := rowTask(made.program, made.plan, rows[0].Row)
	if err != nil { // the script or the preset has changed since the rows were checked
		req := Request{Program: made.program, Params: made.plan.Params, Source: task.Batch}
		req.Profile = cmp.Or(rows[0].Profile, req.Profile)
		pending = blankTask(req)
		pending.Stored.Params.Refused = task.Failure(err)
		pending.bind()
	}
	pending.Stored.BatchID, pending.Stored.Row = b.ID, rows[0].Number
	pending.Stored.FilesSize = made.plan.FilesSizePerRow
	if owner != "" {
		pending.Stored.Status, pending.Stored.StartedAt = task.Running, task.Now()
	}
	if err := tx.AddTask(ctx, pending.Stored, owner); err != nil {
		return nil, false, err
	}
	if err := tx.StartRow(ctx, pending.Stored.Summary); err != nil {
		return nil, false, err
	}
	if b.Delay+b.Slowdown > 0 {
		delayNextRow(b, 0)
		if err := tx.SaveBatch(ctx, *b); err != nil {
			return nil, false, err
		}
	}
	return pending, true, nil
}

// delayNextRow puts off the next row by the batch's delay, with jitter, and by at least atLeast.
func delayNextRow(b *store.Batch, atLeast time.Duration) {
	delay := b.Delay + b.Slowdown
	delay += rand.N(delay/4 + 1)
	if at := time.Now().Add(max(delay, atLeast)); delay+atLeast > 0 && at.After(b.NextAt) {
		b.NextAt = at
	}
}

// shortenWait makes a new delay count at once, though not against a wait that the site asked for.
func shortenWait(b *store.Batch) {
	if at := time.Now().Add(b.Delay + b.Slowdown); at.Before(b.NextAt) {
		b.NextAt = at
	}
	if b.HeldUntil.After(b.NextAt) {
		b.NextAt = b.HeldUntil
	}
}

func (r *Runner) settleRow(ctx context.Context, tx *store.Tx, e ending) error {
	b, err := tx.LockBatch(ctx, e.BatchID)
	if err != nil {
		return store.MustExist(err)
	}
	// A row that the batch's own stop or a missing browser kept from beginning waits for the resume.
	waits := e.neverBegan && (e.ErrorCode == script.CodeBrowserUnavailable || (e.Status == task.Cancelled && b.State != store.BatchRunning))
	if e.Status == task.Failed {
		row, err := tx.RowState(ctx, e.BatchID, e.Row)
		if err != nil {
			return store.MustExist(err)
		}
		e.asBefore = row.ErrorCode == e.ErrorCode
		e.waitsForLogin = e.Profile != "" && (b.Serviced || (row.Profile != "" && r.history == r.store)) // without a history, no profile is paused
	}
	if waits {
		err = tx.ReturnRow(ctx, e.Summary)
	} else {
		err = tx.EndRow(ctx, e.Summary)
	}
	if err != nil {
		return err
	}
	adjustPace(&b, e)
	return r.saveBatch(ctx, tx, b)
}

// saveBatch also notices that a batch has come to its end.
func (r *Runner) saveBatch(ctx context.Context, tx *store.Tx, b store.Batch) error {
	active, pending, err := tx.Unfinished(ctx, b.ID)
	if err != nil {
		return err
	}
	if active == 0 && !pending {
		b.State, b.Stop = store.BatchFinished, store.Stop{}
	}
	if active == 0 && pending && b.State != store.BatchRunning { // a retry ends with the run for which it was asked
		if err := tx.CloseReopenedRows(ctx, b.ID); err != nil {
			return err
		}
	}
	if active == 0 && b.State != store.BatchRunning && b.Notify {
		b.Notify = false // until a resume asks again
		view, err := describeBatch(ctx, tx.Queries, b)
		if err != nil {
			return err
		}
		if err := tx.Announce(ctx, store.Notice{Kind: store.BatchEnded, Subject: b.ID, ScriptID: b.ScriptID, Failed: view.Succeeded < b.Total}); err != nil {
			return err
		}
	}
	return tx.SaveBatch(ctx, b)
}

// adjustPace slows a batch down, speeds it up again or stops it, by how a row ended.
func adjustPace(b *store.Batch, e ending) {
	stop := func(cause StopCause, format string, args ...any) {
		if b.State == store.BatchRunning {
			b.State, b.Stop = store.BatchStopped, store.Stop{Cause: cause, Reason: fmt.Sprintf(format, args...)}
		}
	}
	switch {
	case e.Status == task.Succeeded:
		b.Failures = 0
		if b.Slowdown = b.Slowdown * 3 / 4; b.Slowdown < minSlowdown/10 {
			b.Slowdown = 0
		}
	case e.ErrorCode == script.CodeBrowserUnavailable:
		stop(store.StopNoBrowser, "%s", e.Message)
	case e.ErrorCode == script.CodeWorkerLost, e.asBefore:
		// Neither says that the site or the script has broken.
	case e.blocked && e.waitsForLogin:
		// The profile's pause holds its rows, which then go on after a login.
	case e.Status == task.Failed:
		if b.Failures++; b.Failures >= maxFailuresInARow {
			stop(StopFailures, "%d rows failed in a row, the last with %s: %s", b.Failures, e.ErrorCode, e.Message)
		}
	}
	if e.ErrorCode == script.CodeRateLimited {
		b.Slowdown = min(max(2*b.Slowdown, minSlowdown), maxSlowdown)
	}
	if e.retryAfter > maxRetryAfter {
		stop(store.StopRateLimited, "the site asked for a wait of %s (rate_limited): resume after that", e.retryAfter)
	} else {
		delayNextRow(b, e.retryAfter)
		if until := time.Now().Add(e.retryAfter); e.retryAfter > 0 && until.After(b.HeldUntil) {
			b.HeldUntil = until
		}
	}
}
