package app

import (
	"context"
	"time"
)

// A browser that does not start is tried again after a pause, which doubles from the first of these to the second.
const (
	firstBrowserPause   = time.Second
	longestBrowserPause = 30 * time.Second
)

// browserState is how the last start of the browser went, whoever asked for it. It is zero before the first.
type browserState struct{ product, failure string }

// browserWatch is what [Service.watchBrowser] remembers between its calls.
type browserWatch struct {
	reported browserState
	pause    time.Duration
	nextTry  time.Time
}

func (s *Service) browserState() browserState {
	if !s.config.WatchBrowser {
		return browserState{}
	}
	info, err := s.app.executor.LastStart()
	if err != nil {
		return browserState{failure: err.Error()}
	}
	return browserState{product: info.Product}
}

// watchBrowser tries the browser until it starts. Waiting for the next task to do so would
// not be enough: a load balancer sends none to a server that is not ready.
func (s *Service) watchBrowser(ctx context.Context) {
	watch := &s.browser
	s.reportBrowser(ctx)
	if watch.reported.product != "" {
		watch.pause = 0
		return
	}
	if s.now().Before(watch.nextTry) {
		return
	}
	_ = s.app.executor.Check(ctx) // the executor keeps the outcome
	watch.pause = min(max(2*watch.pause, firstBrowserPause), longestBrowserPause)
	watch.nextTry = s.now().Add(watch.pause)
	s.reportBrowser(ctx)
}

// reportBrowser puts a change into the list of workers and the log. It does not compare
// failures, since Chrome's own words hold the time.
func (s *Service) reportBrowser(ctx context.Context) {
	before, now := s.browser.reported, s.browserState()
	if now.product == before.product && (now.failure == "") == (before.failure == "") {
		return
	}
	s.browser.reported = now
	_ = s.heartbeat(ctx) // else the next beat does it
	switch {
	case now.failure == "":
		s.config.Log.Info("the browser works", "browser", now.product)
	case s.config.Concurrency > 0:
		s.config.Log.Error("tasks will fail until there is a browser", "error", now.failure)
	default:
		s.config.Log.Warn("live logins and other pages cannot be opened here until there is a browser", "error", now.failure)
	}
}
