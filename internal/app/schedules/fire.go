package schedules

import (
	"cmp"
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

// errNotStarted undoes a run that another process has fired, or that would run beside the last.
var errNotStarted = errors.New("the run was not started")

// Run queues a schedule's task now, even if it is paused. Its next runs stay as they are.
// For a sheet, the report has a batch's id in place of a task's.
func (m *Manager) Run(ctx context.Context, idOrName string) (*task.Report, error) {
	found, err := m.store.Schedule(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	return m.start(ctx, found, task.Now(), func(tx *store.Tx) (store.Schedule, error) {
		s, err := tx.LockSchedule(ctx, found.ID)
		if err == nil && isBusy(s) {
			return s, ErrScheduleBusy
		}
		return s, err
	})
}

// start makes a schedule's task or batch. It begins only if claim, which locks the schedule, succeeds in the same transaction.
func (m *Manager) start(ctx context.Context, found store.Schedule, at time.Time, claim func(*store.Tx) (store.Schedule, error)) (*task.Report, error) {
	record := func(tx *store.Tx, id string) error {
		s, err := claim(tx)
		if err != nil {
			return err
		}
		s.Problem, s.LastTaskID, s.LastRunAt = "", id, at
		if err := tx.SaveSchedule(ctx, s); err != nil {
			return err
		}
		return tx.AddScheduleRun(ctx, Run{ID: id, ScheduleID: s.ID, Batch: found.Sheet != nil, CreatedAt: at, Quiet: found.OnlyChanges})
	}
	if found.Sheet != nil {
		return m.startBatch(ctx, found, record)
	}
	pending, err := m.scheduledTask(ctx, found)
	if err != nil {
		return nil, err
	}
	err = m.store.Update(ctx, func(tx *store.Tx) error {
		if err := record(tx, pending.Stored.TaskID); err != nil {
			return err
		}
		return m.runner.Enqueue(ctx, tx, pending)
	})
	if err != nil {
		return nil, err
	}
	return pending.Report(), nil
}

func (m *Manager) startBatch(ctx context.Context, s store.Schedule, record func(*store.Tx, string) error) (*task.Report, error) {
	req, err := m.scheduledBatch(ctx, s)
	if err != nil {
		return nil, err
	}
	req.OnStart = record
	b, err := m.batches.Create(ctx, req)
	if err != nil {
		return nil, err
	}
	return &task.Report{Input: s.MaskedInput, Header: task.Header{
		BatchID: b.ID, Script: b.Script, ScriptID: b.ScriptID, Tool: s.Tool, Source: task.Scheduled, Status: task.Queued, CreatedAt: b.CreatedAt,
	}}, nil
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
	rule, problem := timetable.Parse(due.Rule, due.Zone)
	if problem == nil {
		next, missed = rule.Advance(due.NextRunAt, at)
	}
	claim := func(tx *store.Tx) (store.Schedule, error) {
		if won, err := tx.ClaimFiring(ctx, due.ID, due.NextRunAt, next); !won {
			return store.Schedule{}, cmp.Or(err, errNotStarted)
		}
		s, err := tx.Schedule(ctx, due.ID)
		if missed > 0 {
			s.Missed, s.MissedAt = s.Missed+missed, at
		}
		return s, err
	}
	if problem == nil && !isBusy(due) {
		_, problem = m.start(ctx, due, at, func(tx *store.Tx) (store.Schedule, error) {
			s, err := claim(tx)
			if err == nil && isBusy(s) {
				return s, errNotStarted
			}
			return s, err
		})
		if problem == nil || isTemporary(ctx, problem) {
			return problem
		}
	}
	err := m.store.Update(ctx, func(tx *store.Tx) error {
		s, err := claim(tx)
		switch {
		case err != nil:
			return err
		case problem != nil && !errors.Is(problem, errNotStarted):
			return m.breakSchedule(ctx, tx, s, task.Failure(problem).Message)
		case isBusy(s):
			s.Skipped, s.SkippedAt = s.Skipped+1, at
			return tx.SaveSchedule(ctx, s)
		default: // the last run has just ended, so this one stays due
			return errNotStarted
		}
	})
	if errors.Is(err, errNotStarted) {
		return nil
	}
	return err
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

// current returns a schedule's script as it is now, and what its tasks are given.
func (m *Manager) current(ctx context.Context, s store.Schedule) (*scripts.Program, task.Params, error) {
	params, err := m.store.ScheduleParams(ctx, s.ID)
	if err != nil {
		return nil, params, err
	}
	params.Timezone = s.Zone
	program, err := m.scripts.StillInstalled(ctx, s.ScriptID, s.Script)
	return program, params, err
}

// scheduledTask makes a schedule's task from the script and the preset as they are now.
func (m *Manager) scheduledTask(ctx context.Context, s store.Schedule) (*runner.PendingTask, error) {
	program, params, err := m.current(ctx, s)
	if err != nil {
		return nil, err
	}
	pending, err := m.acceptScheduled(ctx, program, params, m.runner.KeptFiles(s.ID))
	if err != nil {
		return nil, err
	}
	pending.Stored.ScheduleID, pending.Stored.Notify = s.ID, !s.OnlyChanges
	return pending, nil
}

// acceptScheduled also refuses an entry URL out of scope, which would fail the task at every run.
func (m *Manager) acceptScheduled(ctx context.Context, program *scripts.Program, params task.Params, files runner.FileSource) (*runner.PendingTask, error) {
	pending, err := m.runner.Accept(ctx, runner.Request{Program: program, Params: params, Files: files, Source: task.Scheduled})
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
