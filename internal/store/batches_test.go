package store_test

import (
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func addBatch(t *testing.T, s *store.Store, b store.Batch) string {
	t.Helper()
	b.ID = task.NewID()
	must(t, s.Update(t.Context(), func(tx *store.Tx) error { return tx.AddBatch(t.Context(), b, store.Plan{}, false) }))
	return b.ID
}

func TestAStopKeepsItsCause(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		reads := func(id string, want store.Stop) {
			t.Helper()
			if b, err := s.Batch(t.Context(), id); err != nil || b.Stop != want {
				t.Errorf("got %+v, %v; want %+v", b.Stop, err, want)
			}
		}
		for _, stop := range []store.Stop{{}, {Cause: store.StopFailures, Reason: "[stop:by_hand] a\nb"}, {Cause: store.StopError, Reason: "it was stopped by hand"}} {
			reads(addBatch(t, s, store.Batch{Stop: stop}), stop)
		}
		old := addBatch(t, s, store.Batch{})
		for reason, cause := range map[string]store.StopCause{
			"it was stopped by hand": store.StopByHand,
			"it was interrupted before its rows were stored: start it again from its file": store.StopRowsNotStored,
			"5 rows failed in a row": store.StopError,
		} {
			raw(t, config, `UPDATE batches SET reason = '`+reason+`'`)
			reads(old, store.Stop{Cause: cause, Reason: reason})
		}
	})
}

func TestABatchIsPrunedOnlyAsAWhole(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		addTask := func(batch string, ended bool) string {
			report := begin(t, s, "me", "a")
			if ended {
				finish(t, s, report, "me")
			}
			raw(t, config, `UPDATE tasks SET batch_id = '`+batch+`' WHERE id = '`+report.TaskID+`'`)
			return report.TaskID
		}
		batches, oldTasks := map[string]string{}, map[string]string{}
		for _, name := range []string{"old", "with a new task", "with a running task", "serviced"} {
			batches[name] = addBatch(t, s, store.Batch{State: store.BatchRunning, Serviced: name == "serviced"})
			oldTasks[name] = addTask(batches[name], true)
		}
		addTask(batches["with a running task"], false)
		time.Sleep(2 * time.Millisecond) // ids count milliseconds
		limit := time.Now()
		addTask(batches["with a new task"], true)

		if removed, err := s.Prune(t.Context(), limit, 0); err != nil || removed != 1 {
			t.Errorf("%d tasks were removed, %v", removed, err)
		}
		for name, id := range batches {
			_, batchErr := s.Batch(t.Context(), id)
			_, taskErr := s.TaskSummary(t.Context(), oldTasks[name])
			if gone := name == "old"; store.IsNotFound(batchErr) != gone || store.IsNotFound(taskErr) != gone {
				t.Errorf("the batch %s: %v; its old task: %v", name, batchErr, taskErr)
			}
		}
	})
}
