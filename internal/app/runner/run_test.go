package runner_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func TestATaskWhoseProfileCouldNotBeReadGoesBackToTheQueue(t *testing.T) {
	t.Parallel()
	for _, column := range []string{"settings", "state"} { // read before and after the browser has started
		t.Run(column, func(t *testing.T) {
			t.Parallel()
			config := store.Config{Home: t.TempDir(), Database: storetest.Postgres(t)}
			c := newCluster(t, config)
			_, err := c.front.Logins.Set(t.Context(), "shop", logins.ProfileChange{})
			c.check(err)
			id := c.submit("a", "shop")
			db, err := pgx.Connect(t.Context(), config.Database)
			c.check(err)
			defer db.Close(t.Context())
			_, err = db.Exec(t.Context(), "ALTER TABLE profiles RENAME "+column+" TO away")
			c.check(err)

			c.serve(1, 1)
			for starts := map[time.Time]bool{}; len(starts) < 2; time.Sleep(20 * time.Millisecond) {
				report, err := c.front.Runner.Report(t.Context(), id)
				if c.check(err); report.Status.Ended() {
					t.Fatalf("the task is %s: %v", report.Status, report.Error)
				}
				if report.Status == task.Running {
					starts[report.StartedAt] = true
				}
			}
			_, err = db.Exec(t.Context(), "ALTER TABLE profiles RENAME away TO "+column)
			c.check(err)
			c.ends(id, task.Succeeded)
			c.awaitCalls("a")
		})
	}
}

func TestALoginPageOutsideTheScopePausesTheProfile(t *testing.T) {
	t.Parallel()
	c := newCluster(t, store.Config{Home: t.TempDir()})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/orders" {
			http.Redirect(w, r, "/gate", http.StatusFound)
		}
		w.Write([]byte("<html><input type=password>"))
	}))
	defer site.Close()
	review, err := c.front.Scripts.ReviewPasted(t.Context(), fmt.Appendf(nil, "// ==UserScript==\n// @name Orders\n// @match %s/orders*\n// ==/UserScript==\nSellerFeeds.onTask(() => {});", site.URL))
	c.check(err)
	_, err = c.front.Scripts.Install(t.Context(), review, scripts.Consent{Approved: review.Hash})
	c.check(err)
	_, err = c.front.Logins.Set(t.Context(), "shop", logins.ProfileChange{})
	c.check(err)
	var ids []string
	for range 3 {
		queued, err := c.front.Runner.Submit(t.Context(), runner.Submission{Script: "Orders", Source: task.Manual, Params: task.Params{Profile: "shop"}})
		c.check(err)
		ids = append(ids, queued.TaskID)
	}
	c.serve(3, 3)
	for _, id := range ids {
		if report, err := c.front.Runner.Await(t.Context(), id, time.Minute); err != nil || report.Error == nil || report.Error.Code != script.CodeOutOfScope {
			t.Fatalf("%+v, %v", report, err)
		}
	}
	if p, err := c.front.Logins.Get(t.Context(), "shop"); err != nil || !strings.Contains(p.Paused, "/gate") {
		t.Errorf("paused for %q, %v", p.Paused, err)
	}
}
