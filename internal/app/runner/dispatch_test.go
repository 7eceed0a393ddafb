package runner_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func TestServicesShareTasksWithinTheSitesLimit(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		var ids []string
		for _, id := range []string{"hold1", "hold2", "hold3", "never", "z"} {
			ids = append(ids, c.submit(id, ""))
		}
		c.serve(2, 2)
		c.serve(2, 2)
		c.awaitCalls("hold1 hold2")
		for _, i := range []int{3, 0} { // one queued, one running
			_, err := c.front.Runner.Cancel(t.Context(), ids[i])
			c.check(err)
			c.ends(ids[i], task.Cancelled)
		}
		c.awaitCalls("hold1 hold2 hold3")
		close(c.release)
		for _, i := range []int{1, 2, 4} {
			c.ends(ids[i], task.Succeeded)
		}
		c.awaitCalls("hold1 hold2 hold3 z")
		if crowd := c.mostAtOnce(); crowd != 2 {
			t.Errorf("%d tasks ran at once", crowd)
		}
	})
}

func TestThreeBlocksPauseAProfileUntilItIsResumed(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		_, err := c.front.Logins.Set(t.Context(), "shop", logins.ProfileChange{})
		c.check(err)
		var last string
		for _, id := range []string{"block1", "a", "block2", "block3", "block4"} {
			last = c.submit(id, "shop")
		}
		waiting := c.submit("waiting", "shop")
		c.serve(1, 8)
		c.ends(last, task.Failed)
		c.ends(c.submit("other", ""), task.Succeeded)
		if p, err := c.front.Logins.Get(t.Context(), "shop"); err != nil || !strings.Contains(p.Paused, "log in") || strings.Contains(c.called(), "waiting") {
			t.Fatalf("paused for %q, %v; calls: %s", p.Paused, err, c.called())
		}
		_, err = c.front.Logins.Resume(t.Context(), "shop")
		c.check(err)
		c.ends(waiting, task.Succeeded)
	})
}

func TestABatchOutlivesItsService(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		program, err := c.front.Scripts.Installed(t.Context(), "Caller")
		c.check(err)
		var batch *runner.Batch
		for range 2 { // with one key, they are one batch
			batch, err = c.front.Batches.Create(t.Context(), runner.BatchRequest{
				Program: program, Pace: runner.Pace{Serviced: true}, Key: "k", File: runner.File{Field: "id", Content: strings.NewReader("a\nhold\nx\ny")},
			})
			c.check(err)
		}
		stop := c.serve(2, 8)
		c.awaitCalls("a hold")

		time.AfterFunc(200*time.Millisecond, func() { close(c.release) })
		stop()
		c.serve(2, 8)
		c.awaitCalls("a hold x y")
		rows, err := c.front.Batches.Rows(t.Context(), batch.ID, store.RowFilter{})
		c.check(err)
		c.ends(rows[3].TaskID, task.Succeeded)
		if batch, err = c.front.Batches.Get(t.Context(), batch.ID); err != nil || batch.State != store.BatchFinished || batch.Succeeded != 4 {
			t.Errorf("%+v, %v", batch, err)
		}
	})
}

func TestOneKeyMakesOneTaskEvenWhenTheQueueIsFull(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		keyed := submission("a", "")
		keyed.Key = "k"
		var clients sync.WaitGroup
		for range 8 {
			clients.Go(func() {
				if _, err := c.front.Runner.Submit(t.Context(), keyed); err != nil {
					t.Error(err)
				}
			})
		}
		clients.Wait()
		tasks, err := c.front.Runner.Tasks(t.Context(), store.TaskFilter{})
		if err != nil || len(tasks) != 1 {
			t.Fatalf("%d tasks, %v", len(tasks), err)
		}

		full := c.newApp(1)
		if report, err := full.Runner.Submit(t.Context(), keyed); err != nil || report.TaskID != tasks[0].TaskID {
			t.Errorf("the repeat: %v", err)
		}
		if _, err := full.Runner.Submit(t.Context(), submission("b", "")); !errors.Is(err, runner.ErrQueueFull) {
			t.Errorf("a new task: %v", err)
		}
		keyed.Input = []byte(`{"id":"other"}`)
		if _, err := full.Runner.Submit(t.Context(), keyed); !errors.Is(err, runner.ErrKeyReused) {
			t.Errorf("another request: %v", err)
		}
	})
}

func TestASingleTaskGoesBeforeTheWaitingRowsOfItsLane(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		c.batch("hold x y", runner.Pace{Serviced: true, Concurrency: 3})
		c.serve(2, 1)
		c.awaitCalls("hold")
		c.submit("single", "")
		close(c.release)
		c.awaitCalls("hold single x y")
		c.mu.Lock()
		defer c.mu.Unlock()
		if order := strings.Join(c.calls, " "); order != "hold single x y" {
			t.Errorf("the order is %s", order)
		}
	})
}

func TestAJobThatWasGivenUpStartsNoTaskOutsideItsLane(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		id := c.submit("a", "") // it has no job, like one whose job was taken for lost
		if report, err := c.front.Runner.RunQueued(t.Context(), id, nil); report != nil || err != nil || c.status(id) != task.Queued {
			t.Errorf("it ran: %+v, %v", report, err)
		}
	})
}

func TestABatchThatCannotBeDecryptedStops(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		id := c.batch("a", runner.Pace{Serviced: true})
		c.check(c.store.PutPreset(t.Context(), "other", []byte(`{}`)))
		c.sql(`UPDATE batch_plans SET plan = (SELECT sealed FROM presets)`)
		c.check(c.front.Batches.AdvanceAll(t.Context()))
		if b, err := c.front.Batches.Get(t.Context(), id); err != nil || b.Cause != store.StopError || !strings.Contains(b.Reason, "altered") {
			t.Errorf("%+v, %v", b, err)
		}
	})
}

func TestAScriptsIDFindsNoTaskOfItsNamesake(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		own, other := c.submit("a", ""), c.submit("b", "")
		c.sql(`UPDATE tasks SET script_id = 'namesake' WHERE id = '` + other + `'`)
		program, err := c.front.Scripts.Installed(t.Context(), "Caller")
		c.check(err)
		for script, want := range map[string]int{program.ID: 1, "Caller": 2} {
			if tasks, err := c.front.Runner.Tasks(t.Context(), store.TaskFilter{Script: script}); err != nil || len(tasks) != want || tasks[want-1].TaskID != own {
				t.Errorf("%s: %d tasks, %v", script, len(tasks), err)
			}
		}
	})
}
