package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Watcher is whoever waits in this process for a task. Each field may be nil.
type Watcher struct {
	OnEvent func(executor.Event)
	// Folder says where to save the task's files and evidence.
	Folder func(*task.Report) string
}

// Run runs a task here and now. A task that fails or is cancelled is a report, not an error:
// an error means that the request was refused, and that nothing ran.
func (r *Runner) Run(ctx context.Context, req Request, w Watcher) (*task.Report, error) {
	r.noteSetup(&req.Params)
	pending, err := r.Accept(ctx, req)
	if err != nil {
		return nil, err
	}
	if pending.trial = req.Trial; pending.trial != nil && !pending.trial.UsesProfile {
		pending.Stored.Profile = "" // it runs on a copy, and its failure pauses no profile
	}
	pending.Stored.Status, pending.Stored.StartedAt = task.Running, task.Now()
	owner := r.leases.register()
	if err := r.history.Update(ctx, func(tx *store.Tx) error { return addTask(ctx, tx, pending, owner) }); err != nil {
		return nil, err
	}
	return r.perform(ctx, pending, w), nil
}

// perform takes a task that this process holds to its recorded end.
func (r *Runner) perform(ctx context.Context, pending *PendingTask, w Watcher) *task.Report {
	running, held := r.leases.take(ctx, pending.Stored.TaskID)
	defer held.end()

	report := pending.Report()
	began := time.Now()
	result, err := r.executeThroughSetbacks(running, pending, func(event executor.Event) {
		held.note(event)
		if w.OnEvent != nil {
			w.OnEvent(event)
		}
	})
	report.DurationMs = time.Since(began).Milliseconds()
	report.Record(result)
	judge(report, err, pending.Stored.Params.Strict)
	if report.Error != nil && (report.Error.Code == script.CodeRateLimited || report.Error.Code == script.CodeHTTPError) {
		report.RetryAfterMs = result.RetryAfter.Milliseconds()
	}
	if trial := pending.trial; trial != nil && trial.MasksReport && trial.Trace != nil {
		trial.Trace.mask(report)
	}
	if w.Folder != nil {
		save(report, w.Folder(report))
	}
	if pending.fromQueue && report.NeverBegan && (isTemporary(result.Setback) || (pending.giveBack != nil && pending.giveBack(report))) {
		if r.returnToQueue(ctx, pending.Stored.TaskID) {
			report.Status = task.Queued
			return report
		}
	}
	defer r.endSignal.send(pending.Stored.TaskID)
	// The work cannot be repeated, so its result waits for the database.
	if err := r.repeatWhile(ctx, pending.worthWaiting, func(ctx context.Context) error { return r.record(ctx, report, pending) }); err != nil {
		err = fmt.Errorf("the result of task %s is not in the history: %w", report.TaskID, err)
		report.Warnings = append(report.Warnings, err.Error())
		r.config.OnTrouble(err)
		if pending.fromQueue && errors.Is(err, errGivenUp) { // the log and the metrics must agree with the history
			report.Fail(&script.Error{Code: script.CodeWorkerLost, Message: err.Error()})
		}
	}
	return report
}

// setbackPause gives the database or the network time to come back.
const setbackPause = time.Second

// isTemporary reports whether a task that met this [executor.Result.Setback] may do better soon.
func isTemporary(setback error) bool {
	return errors.Is(setback, executor.ErrConnectionPaused) || store.IsTemporary(setback)
}

// executeThroughSetbacks tries again where there is no queue to go back to. None of the script has run by then.
func (r *Runner) executeThroughSetbacks(ctx context.Context, pending *PendingTask, onEvent func(executor.Event)) (*executor.Result, error) {
	const maxTries = 5
	for try := 1; ; try++ {
		result, err := r.execute(ctx, pending, onEvent)
		if store.IsFault(result.Setback) {
			err = result.Setback
		}
		if !isTemporary(result.Setback) || try == maxTries {
			return result, err
		}
		select {
		case <-ctx.Done():
			return &executor.Result{}, ctx.Err()
		case <-time.After(time.Duration(try) * setbackPause):
		}
		if pending.fromQueue {
			return result, err
		}
	}
}

// returnToQueue reports false for a task that has been cancelled or given up meanwhile.
func (r *Runner) returnToQueue(ctx context.Context, id string) (returned bool) {
	_ = r.throughOutage(ctx, func(ctx context.Context) (err error) { // the task then ends, and says why
		returned, err = r.store.ReturnTask(ctx, id, r.leases.owner)
		return err
	})
	return returned
}

func (r *Runner) execute(ctx context.Context, pending *PendingTask, onEvent func(executor.Event)) (_ *executor.Result, err error) {
	options := executor.Options{
		TaskID: pending.Stored.TaskID, Source: string(pending.Stored.Source), FileName: pending.Stored.Params.FileName,
		Timeout: cmp.Or(pending.Stored.Params.Timeout, r.config.Timeout), OnEvent: onEvent, Timezone: pending.Stored.Params.Timezone,
	}
	if pending.Refused != nil {
		return &executor.Result{}, pending.Refused
	}
	if err := r.checkHostMap(pending.Stored.Params); err != nil && pending.fromQueue {
		return &executor.Result{}, err
	}
	if pending.Stored.Profile != "" {
		if options.Profile, err = r.logins.ForBrowser(ctx, pending.Stored.Profile); err != nil {
			return &executor.Result{Setback: err}, err
		}
	}
	if options.Files, err = readFiles(ctx, r.filesOf(pending.Stored), pending.call.Files); err != nil {
		return &executor.Result{Setback: err}, err
	}
	if options.Values, err = r.valuesOf(ctx, pending); err != nil {
		return &executor.Result{Setback: err}, err
	}
	options.Libraries = pending.program.Libraries
	if pending.Stored.Params.Trace || pending.trial != nil {
		return r.runTraced(ctx, pending, options)
	}
	return r.executor.Run(ctx, pending.call, options)
}

func judge(report *task.Report, err error, strict bool) {
	switch {
	case errors.Is(err, context.Canceled):
		report.Status = task.Cancelled
	case err != nil:
		report.Fail(task.Failure(err))
	case strict && len(report.Warnings) > 0:
		report.Fail(&script.Error{Code: script.CodeInvalidResult, Message: fmt.Sprintf("a strict run allows no warnings: %s", strings.Join(report.Warnings, "; "))})
	default:
		report.Status = task.Succeeded
	}
}

// save fails a task whose files are not where the user wants them, but never hides why a task had already failed.
func save(report *task.Report, dir string) {
	err := report.Save(dir)
	switch {
	case err == nil:
	case report.Status == task.Succeeded:
		report.Fail(&script.Error{
			Code:    task.CodeSaveFailed,
			Message: fmt.Sprintf("the script finished, but its files could not be saved: %v. The history keeps them with task %s", err, report.TaskID),
			Setting: "out",
		})
	default:
		report.Warnings = append(report.Warnings, "files or evidence could not be saved: "+err.Error())
	}
}

var errGivenUp = errors.New("the task had been given up as worker_lost, and a verdict is never changed")

// worthWaiting reports whether the task's result should wait for the database after err. The caller
// of [Runner.Run] gets the result anyway, and so is not kept waiting by a full disk.
func (pending *PendingTask) worthWaiting(err error) bool {
	return store.IsTemporary(err) && (pending.fromQueue || pending.Stored.BatchID != "" || !store.IsUnwritable(err))
}

func (r *Runner) record(ctx context.Context, report *task.Report, pending *PendingTask) error {
	return r.history.Update(ctx, func(tx *store.Tx) error {
		recorded, err := tx.FinishTask(ctx, report, r.leases.owner)
		if err != nil {
			return err
		} else if recorded {
			ended := report.Summary()
			ended.Site, ended.Notify = pending.Stored.Site, pending.Stored.Notify
			return r.settle(ctx, tx, ending{
				Summary: ended, neverBegan: report.NeverBegan, retryAfter: time.Duration(report.RetryAfterMs) * time.Millisecond,
				blocked: ended.ErrorCode == script.CodeBlocked || (report.Page != nil && report.Page.Login),
			})
		}
		// An earlier try may have been committed, though its answer was lost.
		stored, err := tx.TaskSummary(ctx, report.TaskID)
		if err == nil && stored.ErrorCode == script.CodeWorkerLost {
			return errGivenUp
		}
		return store.MustExist(err)
	})
}
