package executor

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

// An offscreen script runs in a new frame of a walled page. The frame inherits the walls, has
// an origin of its own, and so cannot touch the page. Loading the page again for each task
// would cost a renderer process: Chrome starts one for every sandboxed document at the top.

// sandboxURL is never requested. It is HTTPS because crypto.subtle exists only there. Each tab has
// a site of its own, or Chrome may put it in the process of a closed tab that is still caught in a loop.
func (t *tab) sandboxURL() string { return "https://" + strings.ToLower(t.mark) + ".invalid/" }

var sandboxWall = []*fetch.HeaderEntry{
	// Without allow-same-origin a document has no storage, so nothing passes between tasks.
	{Name: "Content-Security-Policy", Value: "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:; worker-src 'none'; form-action 'none'"},
	{Name: "Connection-Allowlist", Value: "()"},
	{Name: "X-DNS-Prefetch-Control", Value: "off"},
}

// replaceFrame ends the last task's timers, and with its frame all that it has left.
const replaceFrame = `document.body.replaceChildren(Object.assign(document.createElement('iframe'), { style: 'border: 0' }))`

// openSandbox follows the task's frame in place of the tab's top frame. A reused tab got that frame while it was parked.
func (t *task) openSandbox(ctx context.Context, reused bool) error {
	if !reused {
		opened, err := devtools.Call(ctx, t.tab.session, page.Navigate, page.NavigateParams{URL: t.tab.sandboxURL()})
		if err != nil {
			return err
		}
		t.nav.expected = opened.LoaderID
		if err := t.await(ctx, t.nav.idle); err != nil {
			return err
		}
		if err := t.tab.renewSandbox(ctx); err != nil {
			return err
		}
	}
	t.nav = navigation{frame: t.tab.sandboxFrame, documents: 1, document: document{idleAt: time.Now()}}
	t.prepared = t.nav.documents
	return nil
}

// renewSandbox gives the tab a new frame, which holds a shim and nothing else.
func (t *tab) renewSandbox(ctx context.Context) error {
	if err := devtools.Do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: replaceFrame}); err != nil {
		return err
	}
	t.sandboxFrame = ""
	for _, event := range t.events.Take() {
		if attached, ok := devtools.Decode(event, page.FrameAttached); ok && attached.ParentFrameID == t.frame() {
			t.sandboxFrame = attached.FrameID
		}
	}
	if t.sandboxFrame == "" {
		return errors.New("the browser made no frame for the offscreen sandbox")
	}
	return t.installShim(ctx, t.sandboxFrame)
}
