package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

// endedTask adds a task of a size to a batch, or to none.
func endedTask(t *testing.T, s *store.Store, config store.Config, batch string, size int) string {
	t.Helper()
	report := begin(t, s, "me", "a")
	finish(t, s, report, "me")
	raw(t, config, fmt.Sprintf(`UPDATE tasks SET batch_id = '%s', size = %d WHERE id = '%s'`, batch, size, report.TaskID))
	return report.TaskID
}

func TestPruningLeavesWhatIsStillToDo(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s, ctx := storetest.Open(t, config), t.Context()
		_, err := s.AddChannel(ctx, store.Channel{Name: "team"}, "target")
		must(t, err)
		stopped, announced := addBatch(t, s, store.Batch{State: store.BatchStopped}), addBatch(t, s, store.Batch{State: store.BatchFinished})
		endedTask(t, s, config, stopped, 100)
		endedTask(t, s, config, announced, 100)
		endedTask(t, s, config, "", 100)
		must(t, s.Update(ctx, func(tx *store.Tx) error {
			return tx.AddRows(ctx, stopped, store.Plan{}, []sheet.Row{{Number: 2}}, false)
		}))
		for _, subject := range []string{announced, endedTask(t, s, config, "", 100)} {
			must(t, s.Update(ctx, func(tx *store.Tx) error { return tx.Announce(ctx, store.Notice{Subject: subject}) }))
		}

		prunes := func(tasks, deliveriesLeft int) {
			t.Helper()
			removed, err := s.Prune(ctx, time.Now().Add(time.Hour), 1)
			must(t, err)
			left, err := s.Deliveries(ctx, store.DeliveryFilter{Limit: 9})
			must(t, err)
			if removed != tasks || len(left) != deliveriesLeft {
				t.Errorf("%d tasks were removed and %d deliveries are left, want %d and %d", removed, len(left), tasks, deliveriesLeft)
			}
		}
		prunes(1, 2)
		raw(t, config, `UPDATE deliveries SET state = 'delivered'`)
		prunes(2, 0)
		_, err = s.Batch(ctx, stopped)
		must(t, err)
	})
}

func TestALargeBatchPushesNoOtherHistoryOut(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		small := endedTask(t, s, config, "", 100)
		batch := addBatch(t, s, store.Batch{State: store.BatchFinished})
		for range 3 {
			endedTask(t, s, config, batch, 400)
		}
		for _, want := range []int{0, 3} { // it has a day for its export
			if removed, err := s.Prune(t.Context(), time.Time{}, 1000); err != nil || removed != want {
				t.Errorf("%d tasks were removed, want %d: %v", removed, want, err)
			}
			raw(t, config, `UPDATE tasks SET created_at = 1`)
		}
		_, err := s.TaskSummary(t.Context(), small)
		must(t, err)
	})
}
