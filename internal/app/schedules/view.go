package schedules

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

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
	Input   json.RawMessage `json:"input"`
	Preset  string          `json:"preset,omitempty"`
	Profile string          `json:"profile,omitempty"`
	store.ScheduleOptions
	Rule     string        `json:"rule"`
	Timezone string        `json:"timezone"`
	State    ScheduleState `json:"state"`
	// Problem says why no task can be queued.
	Problem string `json:"problem,omitempty"`
	// NextRuns are in the schedule's zone. The first is in the past if no service has been there to fire it.
	NextRuns    []time.Time `json:"nextRuns"`
	LastRunAt   time.Time   `json:"lastRunAt,omitzero"`
	LastTaskID  string      `json:"lastTaskId,omitempty"`
	LastBatchID string      `json:"lastBatchId,omitempty"`
	LastStatus  task.Status `json:"lastStatus,omitempty"`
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
		Missed: s.Missed, CaughtUpAt: s.MissedAt, Skipped: s.Skipped, SkippedAt: s.SkippedAt, ScheduleOptions: s.ScheduleOptions,
	}
	if s.LastIsBatch {
		view.LastTaskID, view.LastBatchID = "", s.LastTaskID
	}
	rule, err := timetable.Parse(s.Rule, s.Zone)
	if err == nil && neverRan(s, rule) {
		view.State, view.Problem = ScheduleFinished, errNeverRan.Error()
		return view, nil
	}
	if s.NextRunAt.IsZero() && !s.Paused {
		view.State, view.Problem = ScheduleFinished, s.Problem
		return view, nil
	}
	if err == nil {
		view.NextRuns = rule.Runs(s.NextRunAt, previewed)
		err = m.try(ctx, s, &view)
	}
	if isTemporary(ctx, err) {
		return Schedule{}, err
	}
	if err != nil {
		view.State, view.Problem = ScheduleBroken, task.Failure(err).Message
	}
	if s.Paused {
		view.State = SchedulePaused
	}
	return view, nil
}

// try says why a schedule cannot run now. A long sheet is too slow to check for each view, so it shows the problem of its last firing.
func (m *Manager) try(ctx context.Context, s store.Schedule, view *Schedule) error {
	const checkedRows = 2000
	if s.Sheet == nil {
		pending, err := m.scheduledTask(ctx, s)
		if err != nil {
			return err
		}
		view.Input = pending.StandingInput()
		return nil
	}
	if s.Sheet.Rows > checkedRows {
		if _, _, err := m.current(ctx, s); err != nil || s.Problem == "" {
			return err
		}
		return errors.New(s.Problem)
	}
	req, err := m.scheduledBatch(ctx, s)
	if err != nil {
		return err
	}
	_, err = m.batches.Preview(ctx, req)
	return err
}

var errNeverRan = errors.New("it never ran, since it was paused when its time came: run it now, or set a new time")

// neverRan reports whether a schedule's one time passed during a pause, and it has not been run since.
func neverRan(s store.Schedule, rule timetable.Rule) bool {
	if !strings.HasPrefix(s.Rule, timetable.OneOff) || !s.NextRunAt.IsZero() || s.Problem != "" {
		return false
	}
	at := rule.Next(time.Unix(0, 0))
	return (!s.Paused || at.Before(task.Now())) && s.LastRunAt.Before(at) && s.SkippedAt.Before(at)
}
