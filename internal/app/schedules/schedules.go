// Package schedules queues tasks and batches at set times, and compares each run with the one before.
package schedules

import (
	"context"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules/timetable"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Manager is safe for concurrent use.
type Manager struct {
	store   *store.Store
	scripts *scripts.Manager
	runner  *runner.Runner
	batches *runner.Batches
}

// New returns a manager of the schedules in s.
func New(s *store.Store, installed *scripts.Manager, tasks *runner.Runner) *Manager {
	return &Manager{store: s, scripts: installed, runner: tasks, batches: runner.NewBatches(tasks)}
}

func firstRun(rule timetable.Rule, after time.Time) (time.Time, error) {
	first := rule.Next(after)
	if first.IsZero() {
		return first, refusal.Errorf("%q has passed, since it is %s in %s: choose a later time", rule, after.In(rule.Zone()).Format(time.DateTime), rule.Zone())
	}
	return first, nil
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
	parsed, err := timetable.Parse(rule, zone)
	if err != nil {
		return SchedulePreview{}, err
	}
	first, err := firstRun(parsed, task.Now())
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
