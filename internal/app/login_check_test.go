package app_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func TestLoginsAreCheckedOnceWhenDue(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		check := func(_ any, err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		var status, visits atomic.Int32
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/account" {
				visits.Add(1)
				w.WriteHeader(int(status.Load()))
			}
			io.WriteString(w, "<h1>Account</h1>")
		}))
		defer site.Close()
		browser, err := executor.New(executor.Config{})
		check(nil, err)
		defer browser.Close()
		var clock storetest.Clock
		config.ClockAhead = clock.Ahead
		ctx, a := t.Context(), app.New(app.Config{Store: storetest.Open(t, config), Executor: browser})
		defer a.Close()

		check(a.Logins.Set(ctx, "shop", logins.ProfileChange{Check: new(site.URL + "/account?key=s3cret")}))
		review, err := a.Scripts.ReviewPasted(ctx, []byte("// ==UserScript==\n// @name Orders\n// @match "+site.URL+"/*\n// ==/UserScript==\n"))
		check(nil, err)
		check(a.Scripts.Install(ctx, review, scripts.Consent{Approved: review.Hash}))
		check(a.Schedules.Add(ctx, schedules.ScheduleRequest{
			Script: "Orders", Params: task.Params{Profile: "shop"}, Timezone: "UTC", At: time.Now().UTC().Add(2 * time.Hour).Format(time.RFC3339),
		}))
		check(a.Channels.Add(ctx, channels.ChannelRequest{Name: "team", Kind: "webhook", URL: site.URL, Scripts: []string{"Orders"}}))

		for _, step := range []struct {
			what                    string
			after                   time.Duration
			status, visits, notices int
			state                   logins.CheckState
		}{
			{"a new page", 0, 500, 1, 0, logins.CheckUnknown},
			{"soon after no answer", 16 * time.Minute, 200, 2, 0, logins.CheckWorking},
			{"nothing due", time.Hour, 403, 2, 0, logins.CheckWorking},
			{"before the schedule", 20 * time.Minute, 403, 3, 1, logins.CheckExpired},
			{"not twice for one run", 20 * time.Minute, 200, 3, 1, logins.CheckExpired},
			{"hours later", 4 * time.Hour, 200, 4, 1, logins.CheckWorking},
		} {
			clock.Advance(step.after)
			status.Store(int32(step.status))
			var processes sync.WaitGroup
			for range 3 {
				processes.Go(func() {
					if err := a.Logins.CheckDue(ctx); err != nil {
						t.Error(err)
					}
				})
			}
			processes.Wait()
			p, err := a.Logins.Get(ctx, "shop")
			check(nil, err)
			notices, err := a.Channels.Deliveries(ctx, channels.DeliveryFilter{})
			check(nil, err)
			if p.Check.State != step.state || (p.Paused != "") != (step.state == logins.CheckExpired) || strings.Contains(p.Check.Problem, "s3cret") ||
				int(visits.Load()) != step.visits || len(notices) != step.notices {
				t.Fatalf("%s: %+v, paused %q, %d visits, %d notices", step.what, p.Check, p.Paused, visits.Load(), len(notices))
			}
		}
	})
}
