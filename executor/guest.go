package executor

import (
	"context"
	"errors"
	"net/url"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

// A task without a profile is a guest: it has a browser context to itself, and nothing that it
// leaves there may reach another task. A new context costs a renderer process, which doubles a
// short task's time. So the context is emptied and used again where all that the task left is
// known: one origin, no worker, no pop-up, no request under way. Any other is thrown away.

var errNotEmptied = errors.New("the context may hold more than can be removed")

// guestState is touched by the tab's listener, and by whoever empties the tab.
type guestState struct {
	// unanswered counts the page's data requests. A late answer could set a cookie for the next task.
	unanswered atomic.Int64
	// leaving fails the requests of a page whose task has ended.
	leaving atomic.Bool
}

// noteTraces looks at a request for what it may leave in the tab or in its context.
func (t *tab) noteTraces(paused fetch.EventRequestPaused) {
	if t.kind.blank || t.guest.leaving.Load() {
		return
	}
	if paused.ResourceType == network.ResourceTypeDocument && originOf(paused.Request.URL) != t.kind.origin && !isRedirect(paused) && isAnswered(paused) {
		t.unwipeable.Store(true) // another origin's session storage
	}
	if !t.kind.identity.key.guest || t.blocks(paused) {
		return
	}
	if isAnswered(paused) {
		t.guest.unanswered.Add(-1)
		return
	}
	t.guest.unanswered.Add(1)
	if u, err := url.Parse(paused.Request.URL); err != nil || u.User != nil {
		t.unwipeable.Store(true) // Chrome keeps such a password for the context
	}
}

func (t *tab) clearCookies() *devtools.Pending[cdp.Empty] {
	return devtools.Send(t.browser().conn.Root(), storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: t.kind.identity.pages})
}

// forgetGuest removes all that a guest's page has left in its context, or fails.
func (t *tab) forgetGuest(ctx context.Context) error {
	t.guest.leaving.Store(true)
	defer t.guest.leaving.Store(false)
	if err := t.leavePage(ctx); err != nil {
		return err
	}
	if t.guest.unanswered.Load() != 0 || t.mayHaveWorkers() {
		return errNotEmptied
	}
	webStorage := devtools.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "name = ''; sessionStorage.clear(); localStorage.clear()"})
	cookies := t.clearCookies()
	dataErr := devtools.Do(ctx, t.session, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{
		Origin: t.kind.origin, StorageTypes: "indexeddb,cache_storage,file_systems,service_workers,storage_buckets",
	})
	_, cookiesErr := cookies.Wait(ctx)
	cleared, err := webStorage.Wait(ctx)
	if cleared.ExceptionDetails != nil {
		return errNotEmptied
	}
	return errors.Join(dataErr, cookiesErr, err)
}

// leavePage ends the page first, since its timers and its pagehide handlers would write their state back.
func (t *tab) leavePage(ctx context.Context) error {
	ended, err := devtools.Call(ctx, t.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{ObjectID: t.shim, FunctionDeclaration: "function () { return this.endPage() }"})
	if err != nil || string(ended.Result.Value) == "true" {
		return err
	}
	left := false
	return t.await(ctx, &navigation{}, func(event devtools.Event) {
		if e, ok := devtools.Decode(event, page.FrameNavigated); ok && e.Frame.ID == t.frame() {
			left = e.Frame.URL == "about:blank"
		}
	}, func() bool { return left })
}
