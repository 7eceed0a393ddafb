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
	result, err := a.execute(running, j, func(event executor.Event) {
		held.note(event)
		if w.OnEvent != nil {
			w.OnEvent(event)
		}
	})
	report.DurationMs = time.Since(began).Milliseconds()
	report.Record(result)
	judge(report, err, j.Terms.Strict)
	if report.Error != nil && report.Error.Code == script.CodeRateLimited {
		report.RetryAfterMs = result.RetryAfter.Milliseconds()
	}
	if w.Folder != nil {
		save(report, w.Folder(report))
	}
	if s := a.service.Load(); s != nil && j.fromQueue && report.NeverBegan && s.givesBack(report) {
		if returned, _ := a.store.ReturnTask(context.WithoutCancel(ctx), j.TaskID, a.keeper.owner); returned {
			report.Status = task.Queued
			return report
		}
	}
	defer a.endings.ring(j.TaskID)
	if err := a.record(ctx, report, j); err != nil {
		err = fmt.Errorf("the result of task %s is not in the history: %w", report.TaskID, err)
		report.Warnings = append(report.Warnings, err.Error())
		a.config.OnTrouble(err)
		if j.fromQueue && errors.Is(err, errGivenUp) { // the log and the metrics must agree with the history
			report.Fail(&script.Error{Code: script.CodeWorkerLost, Message: err.Error()})
		}
	}
	return report
}

func (a *App) execute(ctx context.Context, j *job, onEvent func(executor.Event)) (_ *executor.Result, err error) {
	options := executor.Options{
		TaskID: j.TaskID, Source: string(j.Source), FileName: j.Terms.FileName,
		Timeout: cmp.Or(j.Terms.Timeout, a.config.Timeout), OnEvent: onEvent,
	}
	if err = j.refused; err == nil && j.Profile != "" {
		options.Profile, err = a.browserProfile(ctx, j.Profile)
	}
	if err != nil {
		return &executor.Result{}, err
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

// record stores a result, through an outage of the database too: the work cannot be repeated.
func (a *App) record(ctx context.Context, report *task.Report, j *job) error {
	const patience, patienceWhenStopping = 10 * time.Minute, 10 * time.Second
	for began := time.Now(); ; time.Sleep(500 * time.Millisecond) {
		err := a.recordOnce(context.WithoutCancel(ctx), report, j)
		if waited := time.Since(began); !isFault(err) || waited > patience || (ctx.Err() != nil && waited > patienceWhenStopping) {
			return err
		}
	}
}

func (a *App) recordOnce(ctx context.Context, report *task.Report, j *job) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return a.history.Update(ctx, func(tx *store.Tx) error {
		recorded, err := tx.FinishTask(ctx, report, a.keeper.owner)
		if err != nil {
			return err
		} else if recorded {
			ended := report.Summary()
			ended.Site, ended.Notify = j.Site, j.Notify
			return a.settle(ctx, tx, ending{ended, report.NeverBegan, time.Duration(report.RetryAfterMs) * time.Millisecond})
		}
		// An earlier try may have been committed, though its answer was lost.
		stored, err := tx.TaskSummary(ctx, report.TaskID)
		if err == nil && stored.ErrorCode == script.CodeWorkerLost {
			return errGivenUp
		}
		return err
	})
}
