package app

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
	"github.com/feedwright/feedwright/internal/vault"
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
func (a *App) Run(ctx context.Context, req Request, w Watcher) (*task.Report, error) {
	j, err := a.accept(ctx, req)
	if err != nil {
		return nil, err
	}
	if j.trial = req.Trial; j.trial != nil {
		j.Profile = "" // it runs on a copy, and its failure pauses no profile
	}
	j.Status, j.StartedAt = task.Running, now()
	owner := a.keeper.enrol()
	if err := a.history.Update(ctx, func(tx *store.Tx) error { return tx.AddTask(ctx, j.Task, owner) }); err != nil {
		return nil, err
	}
	return a.perform(ctx, j, w), nil
}

// perform takes a task that this process holds to its recorded end.
func (a *App) perform(ctx context.Context, j *job, w Watcher) *task.Report {
	running, held := a.keeper.hold(ctx, j.TaskID)
	defer held.release()

	report := &task.Report{Header: j.Header, Input: j.MaskedInput}
	began := time.Now()
	result, err := a.executeThroughSetbacks(running, j, func(event executor.Event) {
		held.note(event)
		if w.OnEvent != nil {
			w.OnEvent(event)
		}
	})
	report.DurationMs = time.Since(began).Milliseconds()
	report.Record(result)
	judge(report, err, j.Terms.Strict)
	if report.Error != nil && (report.Error.Code == script.CodeRateLimited || report.Error.Code == script.CodeHTTPError) {
		report.RetryAfterMs = result.RetryAfter.Milliseconds()
	}
	if w.Folder != nil {
		save(report, w.Folder(report))
	}
	if s := a.service.Load(); s != nil && j.fromQueue && report.NeverBegan && (isTemporary(result.Setback) || s.givesBack(report)) {
		if a.returnToQueue(ctx, j.TaskID) {
			report.Status = task.Queued
			return report
		}
	}
	defer a.endings.ring(j.TaskID)
	// The work cannot be repeated, so its result waits for the database.
	if err := throughOutage(ctx, func(ctx context.Context) error { return a.record(ctx, report, j) }); err != nil {
		err = fmt.Errorf("the result of task %s is not in the history: %w", report.TaskID, err)
		report.Warnings = append(report.Warnings, err.Error())
		a.config.OnTrouble(err)
		if j.fromQueue && errors.Is(err, errGivenUp) { // the log and the metrics must agree with the history
			report.Fail(&script.Error{Code: script.CodeWorkerLost, Message: err.Error()})
		}
	}
	return report
}

// setbackPause gives the database or the network time to come back.
const setbackPause = time.Second

// isTemporary reports whether a task that met this [executor.Result.Setback] may do better soon.
func isTemporary(setback error) bool {
	return errors.Is(setback, executor.ErrConnectionPaused) || (isFault(setback) && !errors.Is(setback, vault.ErrUnreadable))
}

// executeThroughSetbacks tries again where there is no queue to go back to. None of the script has run by then.
func (a *App) executeThroughSetbacks(ctx context.Context, j *job, onEvent func(executor.Event)) (*executor.Result, error) {
	const maxTries = 5
	for try := 1; ; try++ {
		result, err := a.execute(ctx, j, onEvent)
		if isFault(result.Setback) {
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
		if j.fromQueue {
			return result, err
		}
	}
}

// returnToQueue reports false for a task that has been cancelled or given up meanwhile.
func (a *App) returnToQueue(ctx context.Context, id string) (returned bool) {
	_ = throughOutage(ctx, func(ctx context.Context) (err error) { // the task then ends, and says why
		returned, err = a.store.ReturnTask(ctx, id, a.keeper.owner)
		return err
	})
	return returned
}

func (a *App) execute(ctx context.Context, j *job, onEvent func(executor.Event)) (_ *executor.Result, err error) {
	options := executor.Options{
		TaskID: j.TaskID, Source: string(j.Source), FileName: j.Terms.FileName,
		Timeout: cmp.Or(j.Terms.Timeout, a.config.Timeout), OnEvent: onEvent,
	}
	if j.refused != nil {
		return &executor.Result{}, j.refused
	}
	if j.Profile != "" {
		if options.Profile, err = a.browserProfile(ctx, j.Profile); err != nil {
			return &executor.Result{Setback: err}, err
		}
	}
	options.Libraries = j.program.libraries
	if j.Terms.Trace || j.trial != nil {
		return a.runTraced(ctx, j, options)
	}
	return a.executor.Run(ctx, j.call, options)
}

func judge(report *task.Report, err error, strict bool) {
	switch {
	case errors.Is(err, context.Canceled):
		report.Status = task.Cancelled
	case err != nil:
		report.Fail(Failure(err))
	case strict && len(report.Warnings) > 0:
		report.Fail(&script.Error{Code: script.CodeInvalidResult, Message: "--strict allows no warnings: " + strings.Join(report.Warnings, "; ")})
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
			Message: fmt.Sprintf("the script finished, but its files could not be saved: %v. 'feedwright task show %s --out DIR' saves them elsewhere", err, report.TaskID),
		})
	default:
		report.Warnings = append(report.Warnings, "files or evidence could not be saved: "+err.Error())
	}
}

var errGivenUp = errors.New("the task had been given up as worker_lost, and a verdict is never changed")

// throughOutage repeats a write until the database takes it, for a while after ctx has ended too.
func throughOutage(ctx context.Context, write func(context.Context) error) error {
	const patience, patienceWhenStopping = 10 * time.Minute, 10 * time.Second
	for began := time.Now(); ; time.Sleep(500 * time.Millisecond) {
		once, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		err := write(once)
		cancel()
		if waited := time.Since(began); !isFault(err) || waited > patience || (ctx.Err() != nil && waited > patienceWhenStopping) {
			return err
		}
	}
}

func (a *App) record(ctx context.Context, report *task.Report, j *job) error {
	return a.history.Update(ctx, func(tx *store.Tx) error {
		recorded, err := tx.FinishTask(ctx, report, a.keeper.owner)
		if err != nil {
			return err
		} else if recorded {
			ended := report.Summary()
			ended.Site, ended.Notify = j.Site, j.Notify
			return a.settle(ctx, tx, ending{
				Summary: ended, neverBegan: report.NeverBegan, retryAfter: time.Duration(report.RetryAfterMs) * time.Millisecond,
				blocked: ended.ErrorCode == script.CodeBlocked || (report.Page != nil && report.Page.Login),
			})
		}
		// An earlier try may have been committed, though its answer was lost.
		stored, err := tx.TaskSummary(ctx, report.TaskID)
		if err == nil && stored.ErrorCode == script.CodeWorkerLost {
			return errGivenUp
		}
		return err
	})
}
