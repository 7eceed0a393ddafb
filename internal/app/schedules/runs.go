package schedules

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Run is a task or a batch that a schedule started.
type Run = store.ScheduleRun

// CompareEnded is the chore that compares each run that has ended with its schedule's baseline.
// The history keeps a run until then, so one that a restart interrupts is compared later.
func (m *Manager) CompareEnded(ctx context.Context) error {
	runs, err := m.store.UncomparedRuns(ctx)
	for _, run := range runs {
		if run.Status.Ended() {
			err = errors.Join(err, m.compare(ctx, run))
		}
	}
	return err
}

// compare works outside the transaction, which would hold up every task on SQLite. Of the processes that try, one stores its answer.
func (m *Manager) compare(ctx context.Context, run Run) error {
	s, scheduleErr := m.store.Schedule(ctx, run.ScheduleID)
	if store.IsNotFound(scheduleErr) {
		return nil
	}
	baseline, baselineErr := m.store.Baseline(ctx, run.ScheduleID)
	results, resultsErr := m.results(ctx, run)
	if err := cmp.Or(scheduleErr, baselineErr, resultsErr); err != nil {
		return err
	}
	var found []changes.Change
	var next []changes.Result
	numbers, err := s.Numbers(results)
	if err != nil {
		return err
	}
	hasData := slices.ContainsFunc(results, func(r changes.Result) bool { return len(r.Data) > 0 })
	if hasData && !run.Outdated {
		run.Baseline = len(baseline) == 0
		if found, next, err = s.Compare(baseline, results); err != nil {
			return err
		}
	}
	notice := store.Notice{Kind: store.TaskEnded, Subject: run.ID, ScriptID: s.ScriptID, Failed: run.Status == task.Failed}
	if run.Batch {
		notice.Kind = store.BatchEnded
	}
	return m.store.Update(ctx, func(tx *store.Tx) error {
		if _, err := tx.LockSchedule(ctx, s.ID); err != nil {
			return err
		}
		if saved, err := tx.SaveComparison(ctx, run, found, numbers); !saved {
			return err
		}
		if next != nil {
			if err := tx.SaveBaseline(ctx, s.ID, next); err != nil {
				return err
			}
		}
		if run.Quiet && (notice.Failed || run.Baseline || len(found) > 0) {
			return tx.Announce(ctx, notice)
		}
		return nil
	})
}

func (m *Manager) results(ctx context.Context, run Run) ([]changes.Result, error) {
	if run.Status == "" { // it is no longer in the history
		return nil, nil
	}
	if run.Batch {
		return m.batches.Results(ctx, run.ID)
	}
	report, err := m.store.Report(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	return []changes.Result{{Data: runner.ComparedData(report.Status, report.Data)}}, nil
}

// Runs lists one page of a schedule's runs, the newest first. before is the last id of the previous page.
func (m *Manager) Runs(ctx context.Context, idOrName, before string, limit int) ([]Run, error) {
	s, err := m.store.Schedule(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	return m.store.ScheduleRuns(ctx, s.ID, before, min(max(limit, 1), store.MaxPage))
}

// Changes lists all that changed in one of a schedule's runs.
func (m *Manager) Changes(ctx context.Context, idOrName, runID string) (task.List[changes.Change], error) {
	s, scheduleErr := m.store.Schedule(ctx, idOrName)
	run, runErr := m.store.ScheduleRun(ctx, runID)
	if err := cmp.Or(scheduleErr, runErr); err != nil {
		return nil, err
	}
	if run.ScheduleID != s.ID {
		return nil, &store.NotFoundError{Kind: "run", Name: runID}
	}
	return m.store.RunChanges(ctx, runID)
}

// Series is one numeric field of one row or record, over time.
type Series struct {
	Key, Field string
	// Points has one for each run that has the number, the oldest first.
	Points []Point
}

// Point is a number as one run found it.
type Point struct {
	At    time.Time
	Value float64
}

// Series follows the numbers through runs that are listed as Runs lists them. The newest run's come first.
func (m *Manager) Series(ctx context.Context, runs []Run) ([]Series, error) {
	var all []Series
	places := map[[2]string]int{}
	for _, run := range runs {
		numbers, err := m.store.RunNumbers(ctx, run.ID)
		if err != nil && !store.IsNotFound(err) {
			return nil, err
		}
		seen := map[int]bool{} // a key may repeat
		for _, n := range numbers {
			place, known := places[[2]string{n.Key, n.Field}]
			if !known {
				place, all = len(all), append(all, Series{Key: n.Key, Field: n.Field})
				places[[2]string{n.Key, n.Field}] = place
			}
			if !seen[place] {
				seen[place], all[place].Points = true, append(all[place].Points, Point{run.CreatedAt, n.Value})
			}
		}
	}
	for _, series := range all {
		slices.Reverse(series.Points)
	}
	return all, nil
}
