package runner_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func (c *cluster) resume(id string, how runner.Resumption) *runner.Batch {
	c.t.Helper()
	batch, err := c.front.Batches.Resume(c.t.Context(), id, how)
	c.check(err)
	return batch
}

func (c *cluster) mustDrive(id string) *runner.Batch {
	c.t.Helper()
	batch, err := c.drive(id)
	c.check(err)
	return batch
}

// rowsAre compares each row's status and number of attempts.
func (c *cluster) rowsAre(id, want string) []runner.BatchRow {
	c.t.Helper()
	rows, err := c.front.Batches.Rows(c.t.Context(), id, store.RowFilter{})
	c.check(err)
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprint(row.Status, ":", len(row.Attempts)))
	}
	if strings.Join(got, " ") != want {
		c.t.Fatalf("the rows are %v, want %s", got, want)
	}
	return rows
}

func TestARowHasOneAttemptAtATime(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c, ctx := newCluster(t, config), t.Context()
		id := c.batch("a block", runner.Pace{})
		seen := c.mustDrive(id).UpdatedAt
		first := c.rowsAre(id, "succeeded:1 failed:1")[1].TaskID

		queued, err := c.front.Runner.SubmitAgain(ctx, first, "", "")
		c.check(err)
		if _, err := c.front.Runner.SubmitAgain(ctx, first, "", ""); !refusal.Is(err) {
			t.Errorf("a second retry of the same attempt: %v", err)
		}
		if _, err := c.front.Batches.Resume(ctx, id, runner.Resumption{RetryFailed: true, Seen: seen}); !refusal.Is(err) {
			t.Errorf("a retry from a stale view: %v", err)
		}
		c.rowsAre(id, "succeeded:1 active:2")

		_, err = c.front.Runner.Cancel(ctx, queued.TaskID)
		c.check(err)
		if row := c.rowsAre(id, "succeeded:1 failed:2")[1]; row.TaskID != first {
			t.Errorf("an attempt that never began has replaced the row's error: %+v", row)
		}
	})
}

func TestARetryPassesRowsThatAlwaysFailAndKeepsTheirErrors(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		id := c.batch("block1 block2 block3 block4 block5 block6 a", runner.Pace{})
		c.mustDrive(id)
		c.resume(id, runner.Resumption{RetryFailed: true})
		_, err := c.front.Batches.Stop(t.Context(), id)
		c.check(err)
		c.rowsAre(id, strings.Repeat("failed:1 ", 5)+"pending:0 pending:0")

		c.resume(id, runner.Resumption{RetryFailed: true})
		var export bytes.Buffer
		_, err = c.front.Batches.Export(t.Context(), id, sheet.CSV, "", &export)
		c.check(err)
		if strings.Count(export.String(), "log in") != 5 {
			t.Errorf("rows that wait for a retry have lost their errors:\n%s", &export)
		}
		c.mustDrive(id)
		c.rowsAre(id, strings.Repeat("failed:2 ", 5)+"failed:1 succeeded:1")
	})
}

func TestABlockedBatchGoesOnAfterALogin(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c, ctx := newCluster(t, config), t.Context()
		_, err := c.front.Logins.Set(ctx, "shop", logins.ProfileChange{})
		c.check(err)
		id := c.batch("holdblock1 holdblock2 holdblock3 holdblock4 holdblock5 a b c d", runner.Pace{Concurrency: 5, Serviced: true})
		c.resume(id, runner.Resumption{Pace: runner.Pace{Serviced: true}, Profile: "shop"})
		c.serve(5, 5)
		c.awaitCalls("holdblock1 holdblock2 holdblock3 holdblock4 holdblock5")
		c.sql(`UPDATE profiles SET paused = 'a check'`) // as the third row will, but before any later row can succeed
		close(c.release)
		var batch *runner.Batch
		look := func() *runner.Batch {
			batch, err = c.front.Batches.Get(ctx, id)
			c.check(err)
			return batch
		}
		c.until("the batch waits", func() bool {
			return look().Failed == 5 && (batch.PausedProfile == "shop" || batch.State != store.BatchRunning)
		})
		_, err = c.front.Logins.Resume(ctx, "shop")
		c.check(err)
		c.until("the batch ends", func() bool { return look().State != store.BatchRunning })
		if batch.Succeeded != 4 {
			t.Errorf("after the login: %+v", batch)
		}
	})
}

func TestAShorterDelayCountsAtOnceButNotAgainstTheSite(t *testing.T) {
	t.Parallel()
	c := newCluster(t, store.Config{Home: t.TempDir()})
	id := c.batch("a b", runner.Pace{Serviced: true, Delay: new(time.Hour)})
	c.check(c.front.Batches.Advance(t.Context(), id))
	if batch := c.resume(id, runner.Resumption{Pace: runner.Pace{Serviced: true, Delay: new(time.Minute)}}); time.Until(batch.NextAt).Round(time.Minute) != time.Minute {
		t.Errorf("the next row starts at %s", batch.NextAt)
	}
	held := time.Now().Add(10 * time.Minute).UnixMilli()
	c.sql(fmt.Sprint(`UPDATE batches SET held_until = `, held))
	if batch := c.resume(id, runner.Resumption{Pace: runner.Pace{Serviced: true, Delay: new(time.Second)}}); batch.NextAt.UnixMilli() != held {
		t.Errorf("the next row starts at %s", batch.NextAt)
	}
}

func TestAServiceWithoutTheHostMapRunsNoRow(t *testing.T) {
	t.Parallel()
	c, ctx := newCluster(t, store.Config{Home: t.TempDir()}), t.Context()
	plain := c.front
	c.front = app.New(app.Config{Store: c.store, Settings: runner.Settings{Setup: task.Setup{HostMap: map[string]string{"shop.example": "staging.example:443"}}}})
	t.Cleanup(c.front.Close)
	id := c.batch("a", runner.Pace{Serviced: true})
	c.check(plain.Batches.Advance(ctx, id))
	c.rowsAre(id, "pending:0")
	serviced := runner.Resumption{Pace: runner.Pace{Serviced: true}}
	if _, err := plain.Batches.Resume(ctx, id, serviced); !refusal.Is(err) {
		t.Errorf("a resume without the host map: %v", err)
	}
	if batch := c.resume(id, serviced); batch.State != store.BatchRunning {
		t.Errorf("a resume with it: %+v", batch)
	}
}
