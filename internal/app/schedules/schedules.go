// Package schedules queues tasks at set times.
package schedules

import (
	"context"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules/timetable"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/names"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Manager is safe for concurrent use.
type Manager struct {
	store   *store.Store
	scripts *scripts.Manager
	runner  *runner.Runner
}

// New returns a manager of the schedules in s.
func New(s *store.Store, installed *scripts.Manager, tasks *runner.Runner) *Manager {
	return &Manager{store: s, scripts: installed, runner: tasks}
}

// ErrScheduleExists refuses a second schedule with the same name.
var ErrScheduleExists = refusal.New("another schedule has this name: choose a different one, or remove that schedule")

// ScheduleRequest asks for a task of an installed script to be queued at set times.
type ScheduleRequest struct {
	// Script is an id or a name.
	Script string
	task.Params
	// Files has the files that the input names. They are read once, and kept with the schedule.
	Files runner.FileSource
	// Name, if set, can be used in place of the schedule's id.
	Name string
	// Cron is a rule that repeats, and At a date and time. Exactly one is set.
	Cron, At string
	// Timezone is an IANA name. Default: this machine's zone.
	Timezone string
}

// Add stores a schedule, if its task could run now.
func (m *Manager) Add(ctx context.Context, req ScheduleRequest) (Schedule, error) {
	return m.addSchedule(ctx, req, task.Now())
}

func (m *Manager) addSchedule(ctx context.Context, req ScheduleRequest, at time.Time) (Schedule, error) {
	if err := names.Check("schedule", req.Name); req.Name != "" && err != nil {
		return Schedule{}, err
	}
	if (req.Cron == "") == (req.At == "") {
		return Schedule{}, refusal.Settingf("cron", "a schedule needs either a rule that repeats or one time")
	} else if req.At != "" {
		req.Cron = timetable.OneOff + req.At
	}
	rule, first, err := firstRun(req.Cron, req.Timezone, at)
	if err != nil {
		return Schedule{}, err
	}
	program, err := m.scripts.Installed(ctx, req.Script)
	if err != nil {
		return Schedule{}, err
	}
	pending, err := m.acceptScheduled(ctx, program, req.Params, req.Files)
	if err != nil {
		return Schedule{}, err
	}
	req.Tool = pending.Stored.Tool // an update may add a second tool
	s := store.Schedule{
		ID: task.NewID(), Name: req.Name, ScriptID: program.ID, Script: program.Name,
		Tool: req.Tool, Preset: req.Preset, Profile: req.Profile, MaskedInput: pending.StandingInput(),
		Rule: rule.String(), Zone: rule.Zone().String(), CreatedAt: at, NextRunAt: first,
	}
	err = m.store.Update(ctx, func(tx *store.Tx) error {
		if added, err := tx.PutSchedule(ctx, s, req.Params); err != nil {
			return err
		} else if !added {
			return ErrScheduleExists
		}
		return tx.AddInputFiles(ctx, s.ID, pending.Stored.Files, pending.Stored.Secret)
	})
	if err != nil {
		return Schedule{}, err
	}
	return m.viewSchedule(ctx, s)
}

func firstRun(text, zone string, after time.Time) (rule timetable.Rule, first time.Time, err error) {
	if rule, err = timetable.Parse(text, zone); err != nil {
		return rule, first, err
	}
	if first = rule.Next(after); first.IsZero() {
		err = refusal.Errorf("%q has passed, since it is %s in %s: choose a later time", rule, after.In(rule.Zone()).Format(time.DateTime), rule.Zone())
	}
	return rule, first, err
}

// SchedulePreview is when a rule would fire.
type SchedulePreview struct {
	Rule     string      `json:"rule"`
	Timezone string      `json:"timezone"`
	NextRuns []time.Time `json:"nextRuns"`
}

// Preview returns a rule's next n runs. A one-off time is the rule "@at TIME"; the zone "" is this machine's.
func (m *Manager) Preview(rule, zone string, n int) (SchedulePreview, error) {
	const maxRuns = 1000
	if n < 1 || n > maxRuns {
		return SchedulePreview{}, refusal.Errorf("a preview shows from 1 to %d runs", maxRuns)
	}
	parsed, first, err := firstRun(rule, zone, task.Now())
	if err != nil {
		return SchedulePreview{}, err
	}
	return SchedulePreview{Rule: parsed.String(), Timezone: parsed.Zone().String(), NextRuns: parsed.Runs(first, n)}, nil
}

// List lists every schedule, the oldest first.
func (m *Manager) List(ctx context.Context) ([]Schedule, error) {
	stored, err := m.store.Schedules(ctx)
	views := make([]Schedule, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		views[i], err = m.viewSchedule(ctx, stored[i])
	}
	return views, err
}

// Get returns one schedule.
func (m *Manager) Get(ctx context.Context, idOrName string) (Schedule, error) {
	s, err := m.store.Schedule(ctx, idOrName)
	if err != nil {
		return Schedule{}, err
	}
	return m.viewSchedule(ctx, s)
}

// Pause stops a schedule from firing. A task that it has queued still runs.
func (m *Manager) Pause(ctx context.Context, idOrName string) (Schedule, error) {
	return m.changeSchedule(ctx, idOrName, func(s *store.Schedule) error {
		if !s.NextRunAt.IsZero() {
			s.Paused, s.NextRunAt = true, time.Time{}
		}
		return nil
	})
}

// Resume lets a paused schedule fire from now on. It does not catch up.
func (m *Manager) Resume(ctx context.Context, idOrName string) (Schedule, error) {
	return m.resumeSchedule(ctx, idOrName, task.Now())
}

func (m *Manager) resumeSchedule(ctx context.Context, idOrName string, at time.Time) (Schedule, error) {
	return m.changeSchedule(ctx, idOrName, func(s *store.Schedule) error {
		rule, err := timetable.Parse(s.Rule, s.Zone)
		if err == nil && s.Paused {
			s.Paused, s.NextRunAt = false, rule.Next(at)
		}
		return err
	})
}

func (m *Manager) changeSchedule(ctx context.Context, idOrName string, change func(*store.Schedule) error) (Schedule, error) {
	found, err := m.store.Schedule(ctx, idOrName)
	if err != nil {
		return Schedule{}, err
	}
	var s store.Schedule
	err = m.store.Update(ctx, func(tx *store.Tx) (err error) {
		if s, err = tx.LockSchedule(ctx, found.ID); err != nil {
			return err
		}
		if err := change(&s); err != nil {
			return err
		}
		return tx.SaveSchedule(ctx, s)
	})
	if err != nil {
		return Schedule{}, err
	}
	return m.viewSchedule(ctx, s)
}

// Remove returns the schedule as it was. Its tasks stay as they are.
func (m *Manager) Remove(ctx context.Context, idOrName string) (Schedule, error) {
	s, err := m.Get(ctx, idOrName)
	if err != nil {
		return s, err
	}
	return s, m.store.RemoveSchedule(ctx, s.ID)
}
