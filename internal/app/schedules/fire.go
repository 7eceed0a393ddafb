package schedules

import (
	"context"
	"errors"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules/timetable"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// ErrScheduleBusy refuses to run a schedule beside itself.
var ErrScheduleBusy = refusal.New("this schedule's last task is still queued or running: wait for it, or cancel it")

// Run queues a schedule's task now, even if it is paused. Its next runs stay as they are.
func (m *Manager) Run(ctx context.Context, idOrName string) (*task.Report, error) {
	found, err := m.store.Schedule(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	pending, err := m.scheduledTask(ctx, found)
	if err != nil {
		return nil, err
	}
	err = m.store.Update(ctx, func(tx *store.Tx) error {
		s, err := tx.LockSchedule(ctx, found.ID)
		if err != nil {
			return err
		} else if isBusy(s) {
			return ErrScheduleBusy
		}
		return m.enqueueScheduled(ctx, tx, s, pending, pending.Stored.CreatedAt)
	})
	if err != nil {
		return nil, err
	}
	return pending.Report(), nil
}

// FireDue is the chore that queues a task for each schedule that is due at a time.
func (m *Manager) FireDue(ctx context.Context, at time.Time) error {
	due, err := m.store.DueSchedules(ctx, at)
	for _, s := range due {
		err = errors.Join(err, m.fire(ctx, s, at))
	}
	return err
}

// fire queues one task for all of a schedule's runs that are due, unless another process does so first.
func (m *Manager) fire(ctx context.Context, due store.Schedule, at time.Time) error {
	// A rule that cannot be read here, for a zone that this build lacks, is tried again in a minute.
	next, missed := at.Add(time.Minute), int64(0)
	var pending *runner.PendingTask
	rule, problem := timetable.Parse(due.Rule, due.Zone)
	if problem == nil {
		next, missed = rule.Advance(due.NextRunAt, at)
		pending, problem = m.scheduledTask(ctx, due)
	}
	if isTemporary(ctx, problem) {
		return problem
	}
	return m.store.Update(ctx, func(tx *store.Tx) error {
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
			return m.breakSchedule(ctx, tx, s, task.Failure(problem).Message)
		case isBusy(s):
			s.Skipped, s.SkippedAt = s.Skipped+1, at
			return tx.SaveSchedule(ctx, s)
		default:
			return m.enqueueScheduled(ctx, tx, s, pending, at)
		}
	})
}

func (m *Manager) enqueueScheduled(ctx context.Context, tx *store.Tx, s store.Schedule, pending *runner.PendingTask, at time.Time) error {
	s.Problem, s.LastTaskID, s.LastRunAt = "", pending.Stored.TaskID, at
	if err := tx.SaveSchedule(ctx, s); err != nil {
		return err
	}
	return m.runner.Enqueue(ctx, tx, pending)
}

// breakSchedule tells the channels once, until the schedule has queued a task again.
func (m *Manager) breakSchedule(ctx context.Context, tx *store.Tx, s store.Schedule, why string) error {
	told := s.Problem != ""
	s.Problem = why
	if err := tx.SaveSchedule(ctx, s); err != nil || told {
		return err
	}
	return tx.Announce(ctx, store.Notice{Kind: store.ScheduleBroken, Subject: s.ID, ScriptID: s.ScriptID, Text: why, Failed: true})
}

func isBusy(s store.Schedule) bool {
	return s.LastStatus == task.Queued || s.LastStatus == task.Running
}

// scheduledTask makes a schedule's task from the script and the preset as they are now.
func (m *Manager) scheduledTask(ctx context.Context, s store.Schedule) (*runner.PendingTask, error) {
	params, err := m.store.ScheduleParams(ctx, s.ID)
	if err != nil {
		return nil, err
	}
	program, err := m.scripts.StillInstalled(ctx, s.ScriptID, s.Script)
	if err != nil {
		return nil, err
	}
	params.Timezone = s.Zone
	pending, err := m.acceptScheduled(ctx, program, params, m.runner.KeptFiles(s.ID))
	if err != nil {
		return nil, err
	}
	pending.Stored.ScheduleID = s.ID
	return pending, nil
}

// acceptScheduled also refuses an entry URL out of scope, which would fail the task at every run.
func (m *Manager) acceptScheduled(ctx context.Context, program *scripts.Program, params task.Params, files runner.FileSource) (*runner.PendingTask, error) {
	pending, err := m.runner.Accept(ctx, runner.Request{Program: program, Params: params, Files: files, Source: task.Scheduled, Notify: true})
	if err != nil {
		return nil, err
	}
	if pending.Refused != nil {
		refused := task.Failure(pending.Refused)
		return nil, &refusal.Error{Err: errors.New(refused.Message), Setting: refused.Setting}
	}
	return pending, nil
}

// isTemporary reports whether an error may pass by itself, so that the schedule is not to blame.
func isTemporary(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || store.IsTemporary(err))
}
