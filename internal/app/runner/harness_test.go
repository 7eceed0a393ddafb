package runner_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

// cluster is some processes' worth of apps on one database, and the site that their script calls.
// The site holds a request whose id begins with "hold" until told, and refuses one that has "block" in it.
type cluster struct {
	t        *testing.T
	config   store.Config
	executor *executor.Executor
	// front is no service, as a command is not.
	front   *app.App
	release chan struct{}
	clock   *storetest.Clock
	drain   time.Duration
	// store is the front's.
	store *store.Store

	mu       sync.Mutex
	calls    []string
	troubles []error
}

func newCluster(t *testing.T, config store.Config) *cluster {
	clock := &storetest.Clock{}
	config.ClockAhead = clock.Ahead
	c := &cluster{t: t, config: config, clock: clock, drain: time.Minute, release: make(chan struct{})}
	site := httptest.NewServer(c)
	t.Cleanup(site.Close)
	var err error
	c.executor, err = executor.New(executor.Config{})
	c.check(err)
	t.Cleanup(func() { _ = c.executor.Close() })
	c.store = storetest.Open(t, config)
	c.front = c.appOn(c.store, 0)

	review, err := c.front.Scripts.ReviewPasted(t.Context(), fmt.Appendf(nil, `// ==UserScript==
// @name Caller
// @match %[1]s/*
// @sellerfeeds-execution-mode offscreen
// ==/UserScript==
SellerFeeds.onTask(async ({ input }) => {
  if (!(await SellerFeeds.fetch('%[1]s/?' + input.id)).ok) throw Object.assign(new Error('log in'), { code: 'blocked' });
});`, site.URL))
	c.check(err)
	_, err = c.front.Scripts.Install(t.Context(), review, scripts.Consent{Approved: review.Hash})
	c.check(err)
	return c
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	c.calls = append(c.calls, r.URL.RawQuery)
	c.mu.Unlock()
	if strings.HasPrefix(r.URL.RawQuery, "hold") {
		select {
		case <-c.release:
		case <-r.Context().Done():
		}
	}
	if strings.Contains(r.URL.RawQuery, "block") {
		w.WriteHeader(http.StatusForbidden)
	}
}

func (c *cluster) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) newApp(queueLimit int) *app.App {
	return c.appOn(storetest.Open(c.t, c.config), queueLimit)
}

func (c *cluster) appOn(s *store.Store, queueLimit int) *app.App {
	a := app.New(app.Config{Store: s, Executor: c.executor, Settings: runner.Settings{QueueLimit: queueLimit, OnTrouble: func(err error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.troubles = append(c.troubles, err)
	}}})
	c.t.Cleanup(a.Close)
	return a
}

// serve starts a service, and returns what stops it and waits.
func (c *cluster) serve(concurrency, siteLimit int) (stop func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	service, err := app.StartService(ctx, c.newApp(0), app.ServiceConfig{
		Concurrency: concurrency, SiteLimit: siteLimit, Drain: c.drain, Log: slog.New(slog.DiscardHandler),
	})
	stop = func() {
		cancel()
		if service != nil {
			_ = service.Wait()
		}
	}
	c.t.Cleanup(stop)
	c.check(err)
	return stop
}

func submission(id, profile string) runner.Submission {
	return runner.Submission{Script: "Caller", Source: task.Manual, Params: task.Params{Input: fmt.Appendf(nil, `{"id":%q}`, id), Profile: profile}}
}

func (c *cluster) submit(id, profile string) string {
	c.t.Helper()
	report, err := c.front.Runner.Submit(c.t.Context(), submission(id, profile))
	c.check(err)
	return report.TaskID
}

func (c *cluster) ends(id string, want task.Status) {
	c.t.Helper()
	report, err := c.front.Runner.Await(c.t.Context(), id, time.Minute)
	c.check(err)
	if report.Status != want {
		c.t.Fatalf("the task is %s (%v), want %s", report.Status, report.Error, want)
	}
}

func (c *cluster) called() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(slices.Sorted(slices.Values(c.calls)), " ")
}

// mostAtOnce goes by the history: the site may hear of a cancelled request's end after the next has come.
func (c *cluster) mostAtOnce() (most int) {
	tasks, err := c.front.Runner.Tasks(c.t.Context(), store.TaskFilter{})
	c.check(err)
	for _, begun := range tasks {
		running := 0
		for _, other := range tasks {
			if since := begun.StartedAt.Sub(other.StartedAt).Milliseconds(); since >= 0 && since < other.DurationMs {
				running++
			}
		}
		most = max(most, running)
	}
	return most
}

func (c *cluster) awaitCalls(want string) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); c.called() != want; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("the site was called for %q, want %q", c.called(), want)
		}
	}
}

func (c *cluster) until(what string, condition func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (c *cluster) toldOfTrouble() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.troubles) > 0
}

func (c *cluster) sql(statement string) {
	c.t.Helper()
	db, _ := c.store.Connection()
	_, err := db.ExecContext(c.t.Context(), statement)
	c.check(err)
}

func (c *cluster) batch(ids string, pace runner.Pace) string {
	c.t.Helper()
	program, err := c.front.Scripts.Installed(c.t.Context(), "Caller")
	c.check(err)
	batch, err := c.front.Batches.Create(c.t.Context(), runner.BatchRequest{
		Program: program, Pace: pace, File: runner.File{Field: "id", Content: strings.NewReader(strings.ReplaceAll(ids, " ", "\n"))},
	})
	c.check(err)
	return batch.ID
}

func (c *cluster) drive(id string) (*runner.Batch, error) {
	return c.front.Batches.Drive(c.t.Context(), id, runner.BatchWatcher{
		OnRow: func(*task.Report) error { return nil }, OnEnd: func(*task.Report) {}, OnWait: func(time.Time) {},
	})
}

func (c *cluster) status(id string) task.Status {
	c.t.Helper()
	report, err := c.front.Runner.Report(c.t.Context(), id)
	c.check(err)
	return report.Status
}
