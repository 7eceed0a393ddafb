package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/timetable"
)

// ErrScheduleExists refuses a second schedule with the same name.
var ErrScheduleExists = errors.New("another schedule has this name: choose a different one, or remove that schedule")

// ScheduleRequest asks for a task of an installed script to be queued at set times.
type ScheduleRequest struct {
	// Script is an id or a name.
	Script string
	task.Terms
	// Name, if set, can be used in place of the schedule's id.
	Name string
	// Cron is a rule that repeats, and At a date and time. Exactly one is set.
	Cron, At string
	// Timezone is an IANA name. Default: this machine's zone.
	Timezone string
}

// AddSchedule stores a schedule, if its task could run now.
func (a *App) AddSchedule(ctx context.Context, req ScheduleRequest) (Schedule, error) {
	return a.addSchedule(ctx, req, now())
}

func (a *App) addSchedule(ctx context.Context, req ScheduleRequest, at time.Time) (Schedule, error) {
	if err := checkName("schedule", req.Name); req.Name != "" && err != nil {
		return Schedule{}, err
	}
	if (req.Cron == "") == (req.At == "") {
		return Schedule{}, errors.New("a schedule needs either a rule that repeats (--cron) or one time (--at)")
	} else if req.At != "" {
		req.Cron = timetable.OneOff + req.At
	}
	rule, first, err := firstRun(req.Cron, req.Timezone, at)
	if err != nil {
		return Schedule{}, err
	}
	program, err := a.Installed(ctx, req.Script)
	if err != nil {
		return Schedule{}, err
	}
	j, err := a.acceptScheduled(ctx, program, req.Terms)
	if err != nil {
		return Schedule{}, err
	}
	req.Tool = j.Tool // an update may add a second tool
	s := store.Schedule{
		ID: task.NewID(), Name: req.Name, ScriptID: program.ID, Script: program.Name,
		Tool: req.Tool, Preset: req.Preset, Profile: req.Profile, MaskedInput: j.MaskedInput,
		Rule: rule.String(), Zone: rule.Zone().String(), CreatedAt: at, NextRunAt: first,
	}
	if added, err := a.store.AddSchedule(ctx, s, req.Terms); err != nil {
		return Schedule{}, err
	} else if !added {
		return Schedule{}, ErrScheduleExists
	}
	return a.viewSchedule(ctx, s)
}

func firstRun(text, zone string, after time.Time) (rule timetable.Rule, first time.Time, err error) {
	if rule, err = timetable.Parse(text, zone); err != nil {
		return rule, first, err
	}
	if first = rule.Next(after); first.IsZero() {
		err = fmt.Errorf("%q has passed, since it is %s in %s: choose a later time", rule, after.In(rule.Zone()).Format(time.DateTime), rule.Zone())
	}
	return rule, first, err
}

// SchedulePreview is when a rule would fire.
type SchedulePreview struct {
	Rule     string      `json:"rule"`
	Timezone string      `json:"timezone"`
	NextRuns []time.Time `json:"nextRuns"`
}

// PreviewSchedule returns a rule's next n runs. A one-off time is the rule "@at TIME"; the zone "" is this machine's.
func (a *App) PreviewSchedule(rule, zone string, n int) (SchedulePreview, error) {
	const maxRuns = 1000
	if n < 1 || n > maxRuns {
		return SchedulePreview{}, fmt.Errorf("a preview shows from 1 to %d runs", maxRuns)
	}
	parsed, first, err := firstRun(rule, zone, now())
	if err != nil {
		return SchedulePreview{}, err
	}
	return SchedulePreview{Rule: parsed.String(), Timezone: parsed.Zone().String(), NextRuns: parsed.Runs(first, n)}, nil
}

// Schedules lists every schedule, the oldest first.
func (a *App) Schedules(ctx context.Context) ([]Schedule, error) {
	stored, err := a.store.Schedules(ctx)
	views := make([]Schedule, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		views[i], err = a.viewSchedule(ctx, stored[i])
	}
	return views, err
}

// Schedule returns one schedule.
func (a *App) Schedule(ctx context.Context, idOrName string) (Schedule, error) {
	s, err := a.store.Schedule(ctx, idOrName)
	if err != nil {
		return Schedule{}, err
	}
	return a.viewSchedule(ctx, s)
}

// PauseSchedule stops a schedule from firing. A task that it has queued still runs.
func (a *App) PauseSchedule(ctx context.Context, idOrName string) (Schedule, error) {
	return a.changeSchedule(ctx, idOrName, func(s *store.Schedule) error {
		if !s.NextRunAt.IsZero() {
			s.Paused, s.NextRunAt = true, time.Time{}
		}
		return nil
	})
}

// ResumeSchedule lets a paused schedule fire from now on. It does not catch up.
func (a *App) ResumeSchedule(ctx context.Context, idOrName string) (Schedule, error) {
	return a.resumeSchedule(ctx, idOrName, now())
}

func (a *App) resumeSchedule(ctx context.Context, idOrName string, at time.Time) (Schedule, error) {
	return a.changeSchedule(ctx, idOrName, func(s *store.Schedule) error {
		rule, err := timetable.Parse(s.Rule, s.Zone)
		if err == nil && s.Paused {
			s.Paused, s.NextRunAt = false, rule.Next(at)
		}
		return err
	})
}

func (a *App) changeSchedule(ctx context.Context, idOrName string, change func(*store.Schedule) error) (Schedule, error) {
	found, err := a.store.Schedule(ctx, idOrName)
	if err != nil {
		return Schedule{}, err
	}
	var s store.Schedule
	err = a.store.Update(ctx, func(tx *store.Tx) (err error) {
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
	return a.viewSchedule(ctx, s)
}

// RemoveSchedule returns the schedule as it was. Its tasks stay as they are.
func (a *App) RemoveSchedule(ctx context.Context, idOrName string) (Schedule, error) {
	s, err := a.Schedule(ctx, idOrName)
	if err != nil {
		return s, err
	}
	return s, a.store.RemoveSchedule(ctx, s.ID)
}
