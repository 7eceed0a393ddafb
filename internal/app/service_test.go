package app_test

import (
	"context"
	"errors"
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
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

// cluster is some processes' worth of apps on one database, and the site that their script calls.
// The site holds a request whose id begins with "hold" until told, and refuses one that begins with "block".
type cluster struct {
	t        *testing.T
	config   store.Config
	executor *executor.Executor
	// front is no service, as a command is not.
	front   *app.App
	release chan struct{}

	mu    sync.Mutex
	calls []string
}

func newCluster(t *testing.T, config store.Config) *cluster {
	c := &cluster{t: t, config: config, release: make(chan struct{})}
	site := httptest.NewServer(c)
	t.Cleanup(site.Close)
	var err error
	c.executor, err = executor.New(executor.Config{})
	c.check(err)
	t.Cleanup(func() { _ = c.executor.Close() })
	c.front = c.newApp(0)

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
	if strings.HasPrefix(r.URL.RawQuery, "block") {
		w.WriteHeader(http.StatusForbidden)
	} else if strings.HasPrefix(r.URL.RawQuery, "hold") {
		select {
		case <-c.release:
		case <-r.Context().Done():
		}
	}
}

func (c *cluster) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) newApp(queueLimit int) *app.App {
	a := app.New(app.Config{Store: storetest.Open(c.t, c.config), Executor: c.executor, Settings: runner.Settings{QueueLimit: queueLimit}})
	c.t.Cleanup(a.Close)
	return a
}

// serve starts a service, and returns what stops it and waits.
func (c *cluster) serve(concurrency, siteLimit int) (stop func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	service, err := app.StartService(ctx, c.newApp(0), app.ServiceConfig{
		Concurrency: concurrency, SiteLimit: siteLimit, Drain: time.Minute, Log: slog.New(slog.DiscardHandler),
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

func TestABatchOutlivesItsServiceAndHoldsUpNoTask(t *testing.T) {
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
		c.ends(c.submit("single", ""), task.Succeeded)

		time.AfterFunc(200*time.Millisecond, func() { close(c.release) })
		stop()
		c.serve(2, 8)
		c.awaitCalls("a hold single x y")
		rows, err := c.front.Batches.Rows(t.Context(), batch.ID, 0, 0)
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
