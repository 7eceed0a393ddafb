package runner_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// frozen makes a queued task one of a process that has stopped answering.
func (c *cluster) frozen(id string) string {
	c.sql(`UPDATE tasks SET status = 'running', owner = 'frozen', job_id = -1, started_at = 0, lease_until = ` +
		fmt.Sprint(c.store.Now().Add(store.Lease).UnixMilli()) + ` WHERE id = '` + id + `'`)
	c.clock.Advance(store.Lease + time.Second)
	return id
}

// frozenBatch returns a batch whose first row is frozen, and that row's task.
func (c *cluster) frozenBatch(ids string) (batchID, taskID string) {
	batchID = c.batch(ids, runner.Pace{Serviced: true})
	c.check(c.front.Batches.Advance(c.t.Context(), batchID))
	rows, err := c.front.Batches.Rows(c.t.Context(), batchID, store.RowFilter{Limit: 1})
	c.check(err)
	return batchID, c.frozen(rows[0].TaskID)
}

func TestOnlyTheNamedTasksExpiredLeaseIsSettled(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c, ctx := newCluster(t, config), t.Context()
		bystander := c.frozen(c.submit("bystander", ""))
		settled := func(action, id string, err error) {
			t.Helper()
			if err != nil || c.status(id) != task.Failed || c.status(bystander) != task.Running {
				t.Errorf("after %s, the task is %s and the other %s: %v", action, c.status(id), c.status(bystander), err)
			}
		}

		c.check(c.front.Runner.ReapDead(ctx)) // as every command does
		if running, err := c.front.Runner.Tasks(ctx, store.TaskFilter{Status: task.Running}); err != nil || len(running) != 1 || c.status(bystander) != task.Running {
			t.Fatalf("listing changed the task: %v", err)
		}

		id := c.frozen(c.submit("cancel", ""))
		_, err := c.front.Runner.Cancel(ctx, id)
		settled("a cancel", id, err)

		id = c.frozen(c.submit("retry", ""))
		_, err = c.front.Runner.Again(ctx, id)
		settled("a retry", id, err)

		batch, id := c.frozenBatch("a b")
		_, err = c.front.Batches.Resume(ctx, batch, runner.Resumption{})
		settled("a resume", id, err)

		batch, id = c.frozenBatch("c")
		c.sql(`UPDATE batches SET serviced = FALSE`)
		_, err = c.drive(batch)
		settled("a command's batch", id, err)

		id = c.frozen(c.submit("stand-in", ""))
		standIn := c.front.Runner.StartStandIn(ctx, 1)
		standIn.Take(id)
		c.until("the stand-in settles its task", func() bool { return c.status(id).Ended() })
		settled("a stand-in", id, standIn.Leave(ctx))
	})
}

func TestAServiceGivesUpAnExpiredLease(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		id := c.frozen(c.submit("a", ""))
		c.serve(1, 1)
		c.until("the task ends", func() bool {
			c.clock.Advance(100 * time.Millisecond) // past the time that others get after an outage
			return c.status(id).Ended()
		})
		if report, err := c.front.Runner.Report(t.Context(), id); err != nil || report.Error.Code != script.CodeWorkerLost || c.called() != "" {
			t.Errorf("%+v, %v; calls: %s", report, err, c.called())
		}
	})
}
