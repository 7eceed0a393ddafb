package executor

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/script"
)

const (
	maxDocuments = 20
	// handlerDelay is how long a script may take to call SellerFeeds.onTask.
	handlerDelay = 5 * time.Second
	// commitDelay is how long a reused tab may stay on its last page once the next has arrived.
	commitDelay = 5 * time.Second
)

// drive opens the entry page, follows it until it stays, and sees the handler through.
func (t *task) drive(ctx context.Context, reused bool) error {
	if t.driving() {
		return t.driveFromOutside(ctx, reused)
	}
	err := t.runOnPage(ctx, func(loading context.Context) error { return t.open(loading, reused) })
	for errors.Is(err, errPageTurned) {
		t.nav.earlier = t.run.document
		err = t.runOnPage(ctx, func(context.Context) error { return nil })
	}
	return err
}

// runOnPage calls the handler once, on the page that open leads to.
func (t *task) runOnPage(ctx context.Context, open func(loading context.Context) error) error {
	if err := t.loadScript(ctx, open); err != nil {
		return err
	}
	return t.callHandler(ctx)
}

// loadScript returns when the script has registered its handler, in a document that stays.
func (t *task) loadScript(ctx context.Context, open func(loading context.Context) error) error {
	loading, cancel := context.WithTimeoutCause(ctx, t.config.LoadTimeout, errLoadTimeout)
	defer cancel()
	if err := open(loading); err != nil {
		return err
	}
	if err := t.prepare(loading); err != nil {
		return err
	}
	for {
		err := t.awaitRunAt(loading)
		if err == nil {
			err = t.inject(ctx)
		}
		if err == nil {
			err = t.awaitHandler(ctx, loading)
		}
		if !errors.Is(err, errPageMoved) {
			return err
		}
		if t.offscreen() {
			return leftSandbox()
		}
	}
}

// await also begins a turn that the script asks for meanwhile.
func (t *task) await(ctx context.Context, done func() bool) error {
	for {
		var finished bool
		err := t.tab.await(ctx, &t.nav, t.observe, func() bool {
			finished = done()
			return finished || t.run.turn != nil
		})
		if finished || err != nil {
			return err
		}
		t.beginTurn(ctx)
	}
}

func (t *task) awaitWithin(ctx context.Context, limit time.Duration, done func() bool) error {
	t.nav.deadline = time.Now().Add(limit)
	return t.await(ctx, func() bool { return done() || !time.Now().Before(t.nav.deadline) })
}

// catchUp takes in the events that have come, without waiting for more.
func (t *task) catchUp() {
	for _, event := range t.tab.events.Take() {
		t.observe(event)
	}
}

func (t *task) open(ctx context.Context, reused bool) error {
	if t.offscreen() {
		return t.openSandbox(ctx, reused)
	}
	if t.tab.kind.identity.client.Forbids(ctx, t.call.URL) {
		return t.outOfScope(t.call.URL)
	}
	if t.tab.kind.pauseAt != "" {
		if err := devtools.Do(ctx, t.tab.session, debugger.Enable, debugger.EnableParams{}); err != nil {
			return err
		}
	}
	opened, err := devtools.Call(ctx, t.tab.session, page.Navigate, page.NavigateParams{URL: t.call.URL})
	if err != nil {
		return err
	}
	t.nav.expected = opened.LoaderID
	t.catchUp()
	unanswered := t.nav.response.url == "" && opened.ErrorText == "net::ERR_ABORTED"
	switch {
	case reused && (opened.LoaderID == "" || unanswered): // the last page got in the way
		return errStaleTab
	case opened.ErrorText != "" || opened.IsDownload:
		return t.notLoaded(opened)
	case !reused:
		return nil
	}
	committed := func() bool { return t.nav.documents > 0 }
	if err := t.awaitWithin(ctx, commitDelay, committed); err != nil {
		return err
	}
	if !committed() {
		return errStaleTab
	}
	devtools.Post(t.tab.session, page.ResetNavigationHistory, cdp.Empty{})
	return nil
}

// awaitRunAt returns when a document of the script's own has reached @run-at, and is not about to go.
func (t *task) awaitRunAt(ctx context.Context) error {
	nav := &t.nav
	inScope := func() bool { return t.inScope(ctx) }
	err := t.await(ctx, func() bool {
		if nav.document.paused && (nav.leaving() || nav.document.unreachable || !inScope()) {
			t.resume() // a login page may yet send the tab back
		}
		if nav.proxyRefused || nav.documents-nav.earlier > maxDocuments {
			return true
		}
		if nav.leaving() || (!nav.document.paused && !nav.idle()) {
			return false
		}
		return nav.document.unreachable || !nav.hasGrace() || inScope()
	})
	switch {
	case nav.proxyRefused:
		return failure(script.CodeNetworkError, "%s did not load: %s", t.call.URL, proxyRefusal)
	case errors.Is(err, errLoadTimeout) && nav.documents > 0 && !nav.leaving() && !inScope():
		return t.outOfScope(nav.document.url)
	case err != nil:
		return err
	case nav.documents-nav.earlier > maxDocuments:
		return failure(script.CodeNetworkError, "%s redirected or reloaded itself more than %d times, last to %s", t.loadedPage(), maxDocuments, nav.document.url)
	case nav.document.unreachable:
		return failure(script.CodeNetworkError, "%s led to %s, which did not load", t.loadedPage(), nav.document.url)
	case !inScope():
		return t.outOfScope(nav.document.url)
	}
	return nil
}

func (t *task) inScope(ctx context.Context) bool {
	address := t.nav.document.url
	return t.offscreen() || (t.call.Script.Covers(address) && !t.tab.kind.identity.client.Forbids(ctx, address))
}

func (t *task) resume() {
	if t.nav.document.paused {
		t.nav.document.paused = false
		devtools.Post(t.tab.session, debugger.Resume, debugger.ResumeParams{})
	}
}

// awaitHandler returns when the handler can be called.
func (t *task) awaitHandler(ctx, loading context.Context) error {
	settled := func() bool { return t.run.ready || t.run.err != nil || t.moved() }
	err := t.awaitWithin(ctx, handlerDelay, settled)
	if err == nil {
		// The page, or the script's own first lines, may be sending the tab elsewhere.
		err = t.await(loading, func() bool { return t.moved() || (!t.nav.leaving() && !t.nav.mayMoveOn()) })
	}
	switch {
	case err != nil:
		return err
	case t.moved():
		return errPageMoved
	case t.run.err != nil:
		return t.run.err
	case !t.run.ready:
		return failure(script.CodeNoHandler, "the script did not call SellerFeeds.onTask(handler) within %s: call it at the script's top level", handlerDelay)
	}
	return nil
}

func (t *task) callHandler(ctx context.Context) error {
	if t.tab.kind.pauseAt != "" {
		devtools.Post(t.tab.session, debugger.Disable, cdp.Empty{})
	}
	if err := t.start(); err != nil {
		return err
	}
	err := t.await(ctx, func() bool { return t.run.ended() || t.run.turning || t.moved() })
	switch {
	case t.run.returned:
		if err := t.keepResult(); err != nil {
			return err
		}
		return t.awaitLeftovers(ctx)
	case t.run.err != nil:
		return t.run.err
	case t.run.turning:
		return t.awaitTurn(ctx)
	case err != nil:
		return err
	default:
		return errNavigated
	}
}

// moved reports whether the document into which the script went has been replaced.
func (t *task) moved() bool { return t.tab == t.host && t.run.document != t.nav.documents }
