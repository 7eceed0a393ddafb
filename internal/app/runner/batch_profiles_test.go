package runner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/profiles"
)

func (c *cluster) shopsBatch(table, column, profile string, pace runner.Pace) (*runner.Batch, error) {
	c.t.Helper()
	for _, name := range []string{"us", "jp"} {
		c.check(c.store.PutProfile(c.t.Context(), name, profiles.Settings{}))
	}
	program, err := c.front.Scripts.Installed(c.t.Context(), "Caller")
	c.check(err)
	return c.front.Batches.Create(c.t.Context(), runner.BatchRequest{
		Program: program, Pace: pace, Params: task.Params{Profile: profile},
		File: runner.File{Name: "shops.csv", ProfileColumn: column, Content: strings.NewReader(strings.ReplaceAll(table, " ", "\n"))},
	})
}

func TestABlockedShopHoldsOnlyItsOwnRows(t *testing.T) {
	t.Parallel()
	const table = "id,shop block1,us block2,us block3,US u4,us j1,jp u5,us j2,jp"
	for _, serviced := range []bool{false, true} {
		t.Run(fmt.Sprint("serviced=", serviced), func(t *testing.T) {
			t.Parallel()
			storetest.Each(t, func(t *testing.T, config store.Config) {
				c, ctx := newCluster(t, config), t.Context()
				batch, err := c.shopsBatch(table, "Shop", "", runner.Pace{Serviced: serviced})
				c.check(err)
				reaches := func(succeeded int) {
					if !serviced {
						c.mustDrive(batch.ID)
					}
					c.until("the rows have run", func() bool {
						batch, err = c.front.Batches.Get(ctx, batch.ID)
						c.check(err)
						return batch.Succeeded == succeeded
					})
				}
				if serviced {
					c.serve(2, 2)
				}
				reaches(2)
				c.rowsAre(batch.ID, "failed:1 failed:1 failed:1 pending:0 succeeded:1 pending:0 succeeded:1")
				if fmt.Sprint(batch.PausedProfiles) != "[us]" || (batch.State == store.BatchRunning) != serviced {
					t.Errorf("the batch does not wait for us: %+v", batch)
				}
				if _, err := c.front.Batches.Resume(ctx, batch.ID, runner.Resumption{Profile: "jp"}); !refusal.Is(err) {
					t.Errorf("a resume with one profile for all rows: %v", err)
				}

				c.sql(`UPDATE profiles SET paused = ''`)
				if !serviced {
					c.resume(batch.ID, runner.Resumption{})
				}
				reaches(4)
				used := profilesOf(c.rowsAre(batch.ID, "failed:1 failed:1 failed:1 succeeded:1 succeeded:1 succeeded:1 succeeded:1"))
				if got := strings.Join(used, " "); got != "us us us us jp us jp" {
					t.Errorf("the rows ran as %s", got)
				}
			})
		})
	}
}

func TestARowThatWasQueuedBeforeItsShopsPauseHoldsNoOther(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		batch, err := c.shopsBatch("id,shop u1,us j1,jp", "shop", "", runner.Pace{Serviced: true})
		c.check(err)
		c.check(c.front.Batches.Advance(t.Context(), batch.ID))
		c.rowsAre(batch.ID, "active:1 pending:0")
		c.sql(`UPDATE profiles SET paused = 'blocked' WHERE name = 'us'`)
		c.check(c.front.Batches.Advance(t.Context(), batch.ID))
		c.rowsAre(batch.ID, "active:1 active:1")
	})
}

func TestAProfileColumnIsCheckedBeforeAnyRowRuns(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCluster(t, config)
		for _, bad := range []struct{ table, column, profile, want string }{
			{"id,shop 1,us 2,de", "shop", "", `row 3: no profile is named "de"`},
			{"id,shop 1,us 2,", "shop", "", `row 3: the column "shop" is empty`},
			{"id,shop 1,us 2,jp 3,typo", "", "us", "holds the names of profiles"},
			{"id,shop 1,us", "store", "", "choose from id, shop"},
			{"id,shop 1,us", "shop", "jp", "its own profile"},
		} {
			if _, err := c.shopsBatch(bad.table, bad.column, bad.profile, runner.Pace{}); !refusal.Is(err) || !strings.Contains(err.Error(), bad.want) {
				t.Errorf("%+v: %v", bad, err)
			}
		}
		_, err := c.shopsBatch("id,country 1,us 2,jp", runner.NoProfileColumn, "us", runner.Pace{})
		c.check(err)
		_, err = c.shopsBatch("id,shop 1,us 2,us", "", "us", runner.Pace{})
		c.check(err)
	})
}

func profilesOf(rows []runner.BatchRow) (names []string) {
	for _, row := range rows {
		names = append(names, row.Attempts[0].Profile)
	}
	return names
}

func TestAPausedShopDoesNotHoldUpItsSchedule(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c, ctx := newCluster(t, config), t.Context()
		for _, name := range []string{"us", "jp"} {
			c.check(c.store.PutProfile(ctx, name, profiles.Settings{}))
		}
		file := runner.File{Name: "shops.csv", ProfileColumn: "shop", Content: strings.NewReader("id,shop\nblock1,us\nblock2,us\nblock3,us\nu4,us\nj1,jp\n")}
		_, err := c.front.Schedules.Add(ctx, schedules.ScheduleRequest{Script: "Caller", Name: "daily", Cron: "@yearly", Sheet: &schedules.Sheet{File: file}})
		c.check(err)
		c.serve(1, 1)
		for _, want := range []string{"failed:1 failed:1 failed:1 pending:0 succeeded:1", "pending:0 pending:0 pending:0 pending:0 succeeded:1"} {
			started, err := c.front.Schedules.Run(ctx, "daily")
			c.check(err)
			c.until("the run has been compared", func() bool {
				runs, err := c.front.Schedules.Runs(ctx, "daily", "", 1)
				c.check(err)
				return runs[0].Compared && runs[0].Status == task.Failed
			})
			c.rowsAre(started.BatchID, want)
		}
	})
}
