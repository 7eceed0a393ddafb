package executor

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/dom"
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

const (
	addFrame    = `document.body.appendChild(document.createElement('iframe'))`
	removeFrame = `document.body.replaceChildren()`
)

// openSandbox gives the task a frame, and follows that in place of the tab's top frame.
func (t *task) openSandbox(ctx context.Context, reused bool) error {
	session := t.tab.session
	if !reused {
		opened, err := devtools.Call(ctx, session, page.Navigate, page.NavigateParams{URL: t.tab.sandboxURL()})
		if err != nil {
			return err
		}
		t.nav.expected = opened.LoaderID
		if err := t.await(ctx, t.nav.idle); err != nil {
			return err
		}
	}
	frame, err := devtools.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{Expression: addFrame})
	if err != nil {
		return err
	}
	element, err := devtools.Call(ctx, session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: frame.Result.ObjectID})
	devtools.Post(session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: frame.Result.ObjectID})
	if err != nil {
		return err
	}
	if element.Node.FrameID == "" {
		return errors.New("the browser made no frame for the offscreen sandbox")
	}
	t.tab.events.Take() // of the frame's creation
	t.nav = navigation{frame: element.Node.FrameID, documents: 1, document: document{idleAt: time.Now()}}
	return nil
}

// emptySandbox ends the last task's timers, and with its frame all that it has left.
func (t *tab) emptySandbox(ctx context.Context) error {
	return devtools.Do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: removeFrame})
}
