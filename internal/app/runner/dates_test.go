package runner_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

// installOffscreen installs a script with more lines of metadata, and a handler's body.
func (c *cluster) installOffscreen(name, metadata, body string) *scripts.Program {
	c.t.Helper()
	review, err := c.front.Scripts.ReviewPasted(c.t.Context(), fmt.Appendf(nil, `// ==UserScript==
// @name %s
// @match https://shop.example/*
// @sellerfeeds-execution-mode offscreen
%s
// ==/UserScript==
SellerFeeds.onTask(async ({ input }) => { %s });`, name, metadata, body))
	c.check(err)
	_, err = c.front.Scripts.Install(c.t.Context(), review, scripts.Consent{Approved: review.Hash})
	c.check(err)
	program, err := c.front.Scripts.Installed(c.t.Context(), name)
	c.check(err)
	return program
}

func TestDatesAndClocksFollowTheScheduleAndTheProfile(t *testing.T) {
	t.Parallel()
	const east, west = "Pacific/Kiritimati", "Pacific/Pago_Pago" // they never have the same date
	c := newCluster(t, store.Config{Home: t.TempDir(), Database: storetest.Postgres(t)})
	program := c.installOffscreen("Clock", "", "return { message: `${input.day} ${Intl.DateTimeFormat().resolvedOptions().timeZone}` }")
	_, err := c.front.Logins.Set(t.Context(), "shop", logins.ProfileChange{Timezone: new(west)})
	c.check(err)
	c.serve(1, 1)
	yesterday := func(at time.Time, zone string) string {
		location, err := time.LoadLocation(zone)
		c.check(err)
		return at.In(location).AddDate(0, 0, -1).Format(time.DateOnly)
	}
	input := json.RawMessage(`{"day":"{{yesterday}}"}`)

	for profile, clock := range map[string]string{"": east, "shop": west} {
		schedule, err := c.front.Schedules.Add(t.Context(), schedules.ScheduleRequest{Script: "Clock", Cron: "@yearly", Timezone: east, Params: task.Params{Input: input, Profile: profile}})
		if c.check(err); string(schedule.Input) != string(input) {
			t.Errorf("the schedule shows %s", schedule.Input)
		}
		queued, err := c.front.Schedules.Run(t.Context(), schedule.ID)
		c.check(err)
		report, err := c.front.Runner.Await(t.Context(), queued.TaskID, time.Minute)
		if c.check(err); report.Message != yesterday(report.CreatedAt, east)+" "+clock {
			t.Errorf("with the profile %q the script saw %q (%v)", profile, report.Message, report.Error)
		}
	}

	sheet := &schedules.Sheet{File: runner.File{Name: "ids.csv", Content: strings.NewReader("id\n1\n")}}
	schedule, err := c.front.Schedules.Add(t.Context(), schedules.ScheduleRequest{Script: "Clock", Cron: "@yearly", Params: task.Params{Input: input}, Sheet: sheet})
	if c.check(err); string(schedule.Input) != string(input) {
		t.Errorf("the schedule with a sheet shows %s", schedule.Input)
	}

	preview, err := c.front.Batches.Preview(t.Context(), runner.BatchRequest{
		Program: program, Params: task.Params{Profile: "shop"}, File: runner.File{Name: "days.csv", Content: strings.NewReader("day\n{{yesterday}}\n")},
	})
	if c.check(err); !strings.Contains(string(preview.Inputs[0]), yesterday(time.Now(), west)) {
		t.Errorf("the row's input is %s", preview.Inputs[0])
	}

	_, err = c.front.Logins.Set(t.Context(), "far", logins.ProfileChange{Timezone: new(east)})
	c.check(err)
	preview, err = c.front.Batches.Preview(t.Context(), runner.BatchRequest{
		Program: program, Params: task.Params{Input: input},
		File: runner.File{Name: "shops.csv", ProfileColumn: "store", Content: strings.NewReader("id,store\n1,shop\n2,far\n")},
	})
	c.check(err)
	for i, zone := range []string{west, east} {
		if !strings.Contains(string(preview.Inputs[i]), yesterday(time.Now(), zone)) {
			t.Errorf("the input of the row in %s is %s", zone, preview.Inputs[i])
		}
	}
}

func TestTextFromAPageIsNoDate(t *testing.T) {
	t.Parallel()
	c := newCluster(t, store.Config{Home: t.TempDir()})
	program := c.installOffscreen("Titles", "", "return { data: [{ title: 'Sale {{' + 'today}}' }] }")
	listed, err := c.front.Runner.Run(t.Context(), runner.Request{Program: program, Source: task.Manual}, runner.Watcher{})
	c.check(err)
	preview, err := c.front.Batches.Preview(t.Context(), runner.BatchRequest{
		Program: program, Params: task.Params{Input: json.RawMessage(`{"day":"{{today}}"}`)}, File: runner.File{From: runner.TaskList{TaskID: listed.TaskID}},
	})
	c.check(err)
	if got := string(preview.Inputs[0]); !strings.Contains(got, `"Sale {{today}}"`) || !strings.Contains(got, `"day":"20`) {
		t.Errorf("the row's input is %s", got)
	}
}
