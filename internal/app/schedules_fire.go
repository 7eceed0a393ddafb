package app

import (
	"context"
	"errors"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/timetable"
	"github.com/feedwright/feedwright/internal/vault"
)

// ErrScheduleBusy refuses to run a schedule beside itself.
var ErrScheduleBusy = errors.New("this schedule's last task is still queued or running: wait for it, or cancel it")

// RunSchedule queues a schedule's task now, even if it is paused. Its next runs stay as they are.
func (a *App) RunSchedule(ctx context.Context, idOrName string) (*task.Report, error) {
	found, err := a.store.Schedule(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	j, err := a.scheduledJob(ctx, found)
	if err != nil {
		return nil, err
	}
	err = a.store.Update(ctx, func(tx *store.Tx) error {
		s, err := tx.LockSchedule(ctx, found.ID)
		if err != nil {
			return err
		} else if isBusy(s) {
			return ErrScheduleBusy
		}
		return a.enqueueScheduled(ctx, tx, s, j, j.CreatedAt)
	})
	if err != nil {
		return nil, err
	}
	return &task.Report{Header: j.Header, Input: j.MaskedInput}, nil
}

func (s *Service) fireSchedules(ctx context.Context) error { return s.app.fireDue(ctx, now()) }

func (a *App) fireDue(ctx context.Context, at time.Time) error {
	due, err := a.store.DueSchedules(ctx, at)
	for _, s := range due {
		err = errors.Join(err, a.fire(ctx, s, at))
	}
	return err
}

// fire queues one task for all of a schedule's runs that are due, unless another process does so first.
func (a *App) fire(ctx context.Context, due store.Schedule, at time.Time) error {
	// A rule that cannot be read here, for a zone that this build lacks, is tried again in a minute.
	next, missed := at.Add(time.Minute), int64(0)
	var j *job
	rule, problem := timetable.Parse(due.Rule, due.Zone)
	if problem == nil {
		next, missed = rule.Advance(due.NextRunAt, at)
		j, problem = a.scheduledJob(ctx, due)
	}
	if mayPass(ctx, problem) {
		return problem
	}
	return a.store.Update(ctx, func(tx *store.Tx) error {
		if won, err := tx.ClaimFiring(ctx, due.ID, due.NextRunAt, next); !won {
			return err
		}
		s, err := tx.Schedule(ctx, due.ID)
		if err != nil {
			return err
		}
		if missed > 0 {
			s.Missed, s.MissedAt = s.Missed+missed, at
		}
		switch {
		case problem != nil:
			return a.breakSchedule(ctx, tx, s, Failure(problem).Message)
		case isBusy(s):
			s.Skipped, s.SkippedAt = s.Skipped+1, at
			return tx.SaveSchedule(ctx, s)
		default:
			return a.enqueueScheduled(ctx, tx, s, j, at)
		}
	})
}

func (a *App) enqueueScheduled(ctx context.Context, tx *store.Tx, s store.Schedule, j *job, at time.Time) error {
	s.Problem, s.LastTaskID, s.LastRunAt = "", j.TaskID, at
	if err := tx.SaveSchedule(ctx, s); err != nil {
		return err
	}
	return a.enqueue(ctx, tx, j)
}

// breakSchedule tells the channels once, until the schedule has queued a task again.
func (a *App) breakSchedule(ctx context.Context, tx *store.Tx, s store.Schedule, why string) error {
	told := s.Problem != ""
	s.Problem = why
	if err := tx.SaveSchedule(ctx, s); err != nil || told {
		return err
	}
	return a.announce(ctx, tx, notice{kind: scheduleBroken, subject: s.ID, scriptID: s.ScriptID, text: why, failed: true})
}

func isBusy(s store.Schedule) bool {
	return s.LastStatus == task.Queued || s.LastStatus == task.Running
}

// scheduledJob makes a schedule's task from the script and the preset as they are now.
func (a *App) scheduledJob(ctx context.Context, s store.Schedule) (*job, error) {
	terms, err := a.store.ScheduleTerms(ctx, s.ID)
	if err != nil {
		return nil, err
	}
	program, err := a.stillInstalled(ctx, s.ScriptID, s.Script)
	if err != nil {
		return nil, err
	}
	j, err := a.acceptScheduled(ctx, program, terms)
	if err != nil {
		return nil, err
	}
	j.ScheduleID = s.ID
	return j, nil
}

// acceptScheduled also refuses an entry URL out of scope, which would fail the task at every run.
func (a *App) acceptScheduled(ctx context.Context, program *Program, terms task.Terms) (*job, error) {
	j, err := a.accept(ctx, Request{Program: program, Terms: terms, Source: task.Scheduled, Notify: true})
	if err != nil {
		return nil, err
	}
	if j.refused != nil {
		return nil, errors.New(Failure(j.refused).Message)
	}
	return j, nil
}

// mayPass reports whether an error is the moment's, and not the schedule's.
func mayPass(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || (isFault(err) && !errors.Is(err, vault.ErrUnreadable)))
}
