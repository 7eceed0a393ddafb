package schedules

import (
	"context"
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules/timetable"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// ScheduleState says whether a schedule queues tasks.
type ScheduleState string

// The states of a schedule.
const (
	ScheduleActive   ScheduleState = "active"
	SchedulePaused   ScheduleState = "paused"
	ScheduleBroken   ScheduleState = "broken"   // its problem says why
	ScheduleFinished ScheduleState = "finished" // its one time has passed
)

// Schedule is a schedule as every reader sees it. It holds no unmasked secret.
type Schedule struct {
	ID       string `json:"id"`
	Name     string `json:"name,omitempty"`
	Script   string `json:"script"`
	ScriptID string `json:"scriptId"`
	Tool     string `json:"tool,omitempty"`
	// Input is what a task would get now, or else what it would have got when the schedule was added.
	Input    json.RawMessage `json:"input"`
	Preset   string          `json:"preset,omitempty"`
	Profile  string          `json:"profile,omitempty"`
	Rule     string          `json:"rule"`
	Timezone string          `json:"timezone"`
	State    ScheduleState   `json:"state"`
	// Problem says why no task can be queued.
	Problem string `json:"problem,omitempty"`
	// NextRuns are in the schedule's zone. The first is in the past if no service has been there to fire it.
	NextRuns   []time.Time `json:"nextRuns"`
	LastRunAt  time.Time   `json:"lastRunAt,omitzero"`
	LastTaskID string      `json:"lastTaskId,omitempty"`
	LastStatus task.Status `json:"lastStatus,omitempty"`
	// Missed counts the runs for which a catch-up stood in, and CaughtUpAt is when the last did.
	Missed     int64     `json:"missed"`
	CaughtUpAt time.Time `json:"caughtUpAt,omitzero"`
	// Skipped counts the runs that were left out since the task before had not ended.
	Skipped   int64     `json:"skipped"`
	SkippedAt time.Time `json:"skippedAt,omitzero"`
	CreatedAt time.Time `json:"createdAt"`
}

// viewSchedule tries the schedule's task afresh, so that a problem shows before the next run and goes once it is fixed.
func (m *Manager) viewSchedule(ctx context.Context, s store.Schedule) (Schedule, error) {
	const previewed = 5
	view := Schedule{
		ID: s.ID, Name: s.Name, Script: s.Script, ScriptID: s.ScriptID, Tool: s.Tool, Input: s.MaskedInput, Preset: s.Preset, Profile: s.Profile,
		Rule: s.Rule, Timezone: s.Zone, State: ScheduleActive, NextRuns: []time.Time{}, CreatedAt: s.CreatedAt,
		LastRunAt: s.LastRunAt, LastTaskID: s.LastTaskID, LastStatus: s.LastStatus,
		Missed: s.Missed, CaughtUpAt: s.MissedAt, Skipped: s.Skipped, SkippedAt: s.SkippedAt,
	}
	if s.NextRunAt.IsZero() && !s.Paused {
		view.State, view.Problem = ScheduleFinished, s.Problem
		return view, nil
	}
	rule, err := timetable.Parse(s.Rule, s.Zone)
	var pending *runner.PendingTask
	if err == nil {
		view.NextRuns = rule.Runs(s.NextRunAt, previewed)
		pending, err = m.scheduledTask(ctx, s)
	}
	switch {
	case err == nil:
		view.Input = pending.StandingInput()
	case isTemporary(ctx, err):
		return Schedule{}, err
	default:
		view.State, view.Problem = ScheduleBroken, task.Failure(err).Message
	}
	if s.Paused {
		view.State = SchedulePaused
	}
	return view, nil
}
