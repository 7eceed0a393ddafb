package executor

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

// leftoverTime is how long what a handler began may go on after it has returned. Only tests change it.
var leftoverTime = 10 * time.Second

const (
	// stallTime is how long a download may bring nothing, once leftoverTime is over. One that still grows is kept.
	stallTime = 2 * time.Second
	// windowInterval is how often a new window is asked whether its server has answered.
	windowInterval = 20 * time.Millisecond
)

// awaitLeftovers sees to its end what the handler began and did not wait for, and judges what stays open.
func (t *task) awaitLeftovers(ctx context.Context) error {
	deadline := time.Now().Add(leftoverTime)
	failed := func() bool { return t.run.err != nil || t.downloads.err != nil }
	window := false
	for time.Now().Before(deadline) {
		if err := t.awaitWithin(ctx, lookInterval, func() bool { return failed() || !t.hasLeftovers() }); err != nil {
			return err
		}
		window = t.downloads.unansweredWindow(t.tab)
		if t.catchUp(); failed() || (!window && !t.hasLeftovers()) {
			break
		}
		if err := t.awaitWithin(ctx, windowInterval, failed); err != nil {
			return err
		}
	}
	for !failed() && len(t.downloads.active) > 0 && time.Since(t.downloads.grewAt) < stallTime {
		if err := t.awaitWithin(ctx, stallTime, func() bool { return failed() || len(t.downloads.active) == 0 }); err != nil {
			return err
		}
	}
	switch {
	case t.run.err != nil:
		return t.run.err
	case t.downloads.err != nil:
		return t.downloads.err
	case t.run.work.Rejection != nil:
		return t.thrown(*t.run.work.Rejection)
	}
	return t.judgeLeftovers(window)
}

func (t *task) hasLeftovers() bool {
	t.resume() // the next page may be waiting at an early @run-at
	ownWork := !t.run.work.Done && !t.moved()
	downloading := len(t.downloads.active) > 0 || (len(t.downloads.expected) > 0 && t.tab.browser().process != nil)
	return ownWork || downloading || len(t.fetches.open) > 0 || t.clicks.busy() || t.nav.leaving()
}

// judgeLeftovers drops a read with a warning, and fails the task for anything else.
func (t *task) judgeLeftovers(window bool) error {
	reads, writes := t.run.work.Reads, t.run.work.Writes
	add := func(to *inject.Open, name string) {
		if to.Count++; to.First == "" {
			to.First = cut(name, 500)
		}
	}
	requests := slices.Concat(slices.Collect(maps.Values(t.fetches.open)), slices.Collect(maps.Values(t.clicks.caused)))
	if t.nav.awaitsServer() && t.nav.posting {
		requests = append(requests, openRequest{method: http.MethodPost, url: t.nav.destination})
	} else if t.nav.awaitsServer() {
		requests = append(requests, openRequest{method: http.MethodGet, url: t.nav.destination})
	}
	for _, request := range requests {
		if request.mayBeDropped() {
			add(&reads, request.String())
		} else {
			add(&writes, request.String())
		}
	}
	for _, d := range t.downloads.active {
		add(&writes, d.name)
	}
	if len(t.downloads.expected) > 0 && t.tab.browser().process == nil {
		t.warn("the page asked for a download, which went to the browser that was already running")
	} else if len(t.downloads.expected) > 0 {
		add(&writes, t.downloads.expected[0])
	}

	if window {
		t.warn("a new window had no answer within %s: if it is a download, wait for it in the handler", leftoverTime)
	}
	if reads.Count > 0 {
		t.warn("the task dropped what the handler had left running: %s", listOpen(reads))
	}
	if writes.Count == 0 {
		return nil
	}
	return failure(script.CodeUnfinished,
		"the handler returned, but what it had begun did not end within %s, or before the page went away: %s. Check on the site whether it was done, and make the script await it", leftoverTime, listOpen(writes))
}

func listOpen(open inject.Open) string {
	if open.Count == 1 {
		return open.First
	}
	return fmt.Sprintf("%s (+%d)", open.First, open.Count-1)
}
