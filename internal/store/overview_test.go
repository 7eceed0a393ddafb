package store_test

import (
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func TestTalliesCountEndedTasksAndTheirTime(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s, since := storetest.Open(t, config), time.Now().Add(-time.Second)
		begin(t, s, "me", "still running")
		for _, status := range []task.Status{task.Succeeded, task.Failed, task.Succeeded, task.Cancelled} {
			report := begin(t, s, "me", "ended")
			report.Status, report.DurationMs = status, 40
			finish(t, s, report, "me")
		}
		tallies, err := s.Tallies(t.Context(), since)
		must(t, err)
		tasks, ms := map[task.Status]int{}, int64(0)
		for _, tally := range tallies {
			tasks[tally.Status] += tally.Tasks
			ms += tally.DurationMs
			if tally.Quarter.Minute()%15 != 0 || tally.Quarter.Before(since.Add(-15*time.Minute)) {
				t.Errorf("a quarter begins at %s", tally.Quarter)
			}
		}
		if len(tasks) != 2 || tasks[task.Succeeded] != 2 || tasks[task.Failed] != 1 || ms != 120 {
			t.Errorf("got %+v", tallies)
		}
	})
}
