package runner_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func TestARunOnAFullDiskGivesItsResult(t *testing.T) {
	t.Parallel()
	c := newCluster(t, store.Config{Home: t.TempDir()})
	s, err := script.Parse([]byte(`// ==UserScript==
// @name Large
// @match https://shop.example/*
// @sellerfeeds-execution-mode offscreen
// ==/UserScript==
SellerFeeds.onTask(() => ({ data: 'x'.repeat(300000) }));`))
	c.check(err)
	program, err := c.front.Scripts.Local(t.Context(), s, "large.user.js")
	c.check(err)
	storetest.FillDisk(t, c.store)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	report, err := c.front.Runner.Run(ctx, runner.Request{Program: program, Source: task.Manual}, runner.Watcher{})
	c.check(errors.Join(err, ctx.Err()))
	if len(report.Data) < 300000 || !strings.Contains(fmt.Sprint(report.Warnings), "disk is full") {
		t.Errorf("%d bytes of data, and the warnings %q", len(report.Data), report.Warnings)
	}
}

func TestACommandsBatchWaitsForTheDatabase(t *testing.T) {
	t.Parallel()
	link := storetest.NewLink(t)
	c := newCluster(t, store.Config{Home: t.TempDir(), Database: link.URL})
	id := c.batch("hold a b", runner.Pace{})
	var driving sync.WaitGroup
	defer driving.Wait()
	driving.Go(func() {
		if b, err := c.drive(id); err != nil || b.Succeeded != 3 || c.called() != "a b hold" {
			t.Errorf("%+v, %v; calls: %s", b, err, c.called())
		}
	})
	defer close(c.release)
	defer link.Restore()
	c.awaitCalls("hold")
	link.Cut()
	c.until("the user is told", c.toldOfTrouble)
}

func TestAServiceStopsThoughItsDatabaseHangs(t *testing.T) {
	t.Parallel()
	link := storetest.NewLink(t)
	c := newCluster(t, store.Config{Home: t.TempDir(), Database: link.URL})
	c.drain = time.Millisecond
	c.submit("hold", "")
	stop := c.serve(1, 1)
	c.awaitCalls("hold")
	link.Hang()
	defer link.Cut()
	var stopped atomic.Bool
	go func() {
		stop()
		stopped.Store(true)
	}()
	c.until("the service has stopped", stopped.Load)
}
