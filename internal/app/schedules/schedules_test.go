package schedules_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

// planner is an app with a script, a preset, a profile and no service: tasks stay queued, and time is passed in.
type planner struct {
	*app.App
	store    *store.Store
	t        *testing.T
	database store.Config
}

var plannedAt = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func eachPlanner(t *testing.T, test func(*testing.T, planner)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		p := openPlanner(t, config)
		p.install()
		p.setPreset(`{"count":1}`)
		p.addProfile()
		test(t, p)
	})
}

func openPlanner(t *testing.T, config store.Config) planner {
	s := storetest.Open(t, config)
	a := app.New(app.Config{Store: s})
	t.Cleanup(a.Close)
	return planner{a, s, t, config}
}

func (p planner) must(_ any, err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p planner) install() {
	review, err := p.Scripts.ReviewPasted(p.t.Context(), []byte(`// ==UserScript==
// @name Stock
// @match https://shop.example/*
// @sellerfeeds-tool {"name":"t","inputSchema":{"properties":{"count":{"type":"integer"},"pin":{"format":"password"}}}}
// ==/UserScript==
`))
	p.must(nil, err)
	p.must(p.Scripts.Install(p.t.Context(), review, scripts.Consent{Approved: review.Hash}))
}

func (p planner) setPreset(values string) {
	p.must(nil, p.store.PutPreset(p.t.Context(), "shop", json.RawMessage(values)))
}

func (p planner) addProfile() { p.must(p.Logins.Set(p.t.Context(), "me", logins.ProfileChange{})) }

func (p planner) add(rule string) {
	p.must(schedules.AddAt(p.Schedules, p.t.Context(), schedules.ScheduleRequest{
		Script: "Stock", Name: "s", Cron: rule, Timezone: "UTC",
		Params: task.Params{Preset: "shop", Profile: "me", Input: json.RawMessage(`{"pin":"t0ps3cr3t"}`)},
	}, plannedAt))
}

func (p planner) view() schedules.Schedule {
	s, err := p.Schedules.Get(p.t.Context(), "s")
	p.must(nil, err)
	return s
}

// tick fires what is due at a time, and checks how many tasks there have been by then.
func (p planner) tick(since time.Duration, want int) schedules.Schedule {
	p.t.Helper()
	p.must(nil, p.Schedules.FireDue(p.t.Context(), plannedAt.Add(since)))
	s := p.view()
	tasks, err := p.Runner.Tasks(p.t.Context(), store.TaskFilter{ScheduleID: s.ID, Limit: 100})
	if err != nil || len(tasks) != want {
		p.t.Fatalf("after %s there are %d tasks (%v), want %d: %+v", since, len(tasks), err, want, s)
	}
	return s
}

func (p planner) endTask() { p.must(p.Runner.Cancel(p.t.Context(), p.view().LastTaskID)) }

func TestAScheduleReadsItsPresetWhenItFiresAndNeverOverlaps(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		p.add("@hourly")
		p.tick(time.Hour-time.Millisecond, 0)
		p.setPreset(`{"count":2}`)
		queued, err := p.store.Task(t.Context(), p.tick(time.Hour, 1).LastTaskID)
		p.must(nil, err)
		if input := string(queued.Params.Input) + string(queued.Params.Variables); queued.Source != task.Scheduled || !queued.Notify || !strings.Contains(input, `"count":2`) || !strings.Contains(input, "t0ps3cr3t") {
			t.Errorf("the task is %+v with %s", queued.Summary, input)
		}
		p.tick(2*time.Hour, 1)
		if claimed, err := p.store.ClaimTask(t.Context(), queued.TaskID, "elsewhere", task.Now(), false); !claimed {
			t.Fatal("the task was not claimed", err)
		}
		if s := p.tick(3*time.Hour, 1); s.Skipped != 2 || s.Missed != 0 || !s.SkippedAt.Equal(plannedAt.Add(3*time.Hour)) {
			t.Errorf("the skips are not recorded: %+v", s)
		}
		if _, err := p.Schedules.Run(t.Context(), "s"); !errors.Is(err, schedules.ErrScheduleBusy) {
			t.Errorf("running it beside itself gave %v", err)
		}
	})
}

func TestAScheduleCatchesUpOnceAfterDowntimeButNotAfterAPause(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		const year = 365 * 24 * time.Hour
		p.add("@every 1s")
		p.tick(year, 1)
		p.endTask()
		p.tick(year, 1)
		p.must(p.Schedules.Pause(t.Context(), "s"))
		p.tick(2*year, 1)
		p.must(schedules.ResumeAt(p.Schedules, t.Context(), "s", plannedAt.Add(2*year)))
		p.tick(2*year, 1)
		if s := p.tick(2*year+time.Second, 2); s.Missed != 31_535_999 || s.Skipped != 0 {
			t.Errorf("%d were missed and %d skipped", s.Missed, s.Skipped)
		}
	})
}

func TestAOneOffScheduleFiresOnceEvenIfLate(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		p.add("@at 2030-01-01 09:00")
		p.tick(8*time.Hour, 0)
		p.tick(48*time.Hour, 1)
		p.endTask()
		if s := p.tick(96*time.Hour, 1); s.State != schedules.ScheduleFinished || len(s.NextRuns) != 0 {
			t.Errorf("it is not finished: %+v", s)
		}
	})
}

func TestAScheduleFiresOnceAmongManyServers(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		p.add("@hourly")
		seen, err := p.store.Schedule(t.Context(), "s")
		p.must(nil, err)
		var servers sync.WaitGroup
		for _, server := range []planner{p, openPlanner(t, p.database), openPlanner(t, p.database)} {
			servers.Go(func() {
				if err := schedules.Fire(server.Schedules, t.Context(), seen, seen.NextRunAt); err != nil {
					t.Error(err)
				}
			})
		}
		servers.Wait()
		if s := p.tick(time.Hour, 1); s.Skipped != 0 {
			t.Errorf("%d more servers fired it", s.Skipped)
		}

		// Nor does a server fire what was paused after it looked.
		p.endTask()
		seen, err = p.store.Schedule(t.Context(), "s")
		p.must(nil, err)
		p.must(p.Schedules.Pause(t.Context(), "s"))
		p.must(nil, schedules.Fire(p.Schedules, t.Context(), seen, seen.NextRunAt))
		p.tick(2*time.Hour, 1)
	})
}

func TestABrokenScheduleSaysWhyAndTellsOnceUntilItHasWorked(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		ctx := t.Context()
		p.add("@daily")
		p.must(p.Channels.Add(ctx, channels.ChannelRequest{Name: "ops", Kind: "webhook", URL: "https://hooks.example/", OnlyFailures: true, Scripts: []string{"Stock"}}))
		mendPreset := func() { p.setPreset(`{"count":1}`) }
		for round, c := range []struct {
			why        string
			spoil, fix func()
		}{
			{"disabled", func() { p.must(p.Scripts.Enable(ctx, "Stock", false)) }, func() { p.must(p.Scripts.Enable(ctx, "Stock", true)) }},
			{"removed", func() { p.must(p.Scripts.Remove(ctx, "Stock")) }, p.install},
			{"no preset", func() { p.must(nil, p.Presets.Remove(ctx, "shop")) }, mendPreset},
			{"no profile", func() { p.must(nil, p.Logins.Remove(ctx, "me")) }, p.addProfile},
			{"count", func() { p.setPreset(`{"count":"many"}`) }, mendPreset},
		} {
			day := func(n int) time.Duration { return time.Duration(3*round+n) * 24 * time.Hour }
			c.spoil()
			if s := p.view(); s.State != schedules.ScheduleBroken || !strings.Contains(s.Problem, c.why) {
				t.Errorf("it is %s for %q, want %q", s.State, s.Problem, c.why)
			}
			p.tick(day(1), round)
			p.tick(day(2), round)
			told, err := p.store.Deliveries(ctx, store.DeliveryFilter{Limit: 50})
			if err != nil || len(told) != round+1 || !strings.Contains(told[0].Detail, c.why) {
				t.Fatalf("after %q the channel has %+v (%v)", c.why, told, err)
			}
			c.fix()
			if s := p.tick(day(3), round+1); s.State != schedules.ScheduleActive {
				t.Errorf("once fixed it is %+v", s)
			}
			p.endTask()
		}
	})
}

func TestASchedulesSecretIsNeitherShownNorStoredInTheClear(t *testing.T) {
	t.Parallel()
	p := openPlanner(t, store.Config{Home: t.TempDir()})
	p.install()
	p.setPreset(`{}`)
	p.addProfile()
	p.add("@weekly")
	seen := slices.Clone([]byte(p.view().Input))
	p.must(p.Scripts.Remove(t.Context(), "Stock")) // and with it the schema that says what is secret
	seen = append(seen, p.view().Input...)
	files, err := os.ReadDir(p.database.Home)
	p.must(nil, err)
	for _, file := range files {
		if !file.IsDir() {
			content, err := os.ReadFile(filepath.Join(p.database.Home, file.Name()))
			p.must(nil, err)
			seen = append(seen, content...)
		}
	}
	if stored, leaked := strings.Contains(string(seen), "@weekly"), strings.Contains(string(seen), "t0ps3cr3t"); !stored || leaked {
		t.Errorf("the schedule was found: %t; its secret was: %t", stored, leaked)
	}
}
