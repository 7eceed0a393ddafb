package executor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

// maxPages is how many pages one task may visit by Feedwright.nextPage. Only tests change it.
var maxPages = 200

const (
	// turnDelay is how long after nextPage's action the page may take to set off.
	turnDelay = 15 * time.Second
	// maxShotSide is the longest picture that Chrome draws in one piece.
	maxShotSide = 16384
)

// act carries out the calls of the Feedwright global that are waiting. Their errors go to the script.
func (t *task) act(ctx context.Context) {
	for len(t.run.actions) > 0 {
		action := t.run.actions[0]
		t.run.actions = t.run.actions[1:]
		if t.moved() || t.run.err != nil || t.offscreen() { // input must not reach a page that was never checked
			continue
		}
		var message string
		if err := t.perform(ctx, action); err != nil {
			message = err.Error()
		}
		if call, err := shimCall(t.tab.shim, "answer", action.ID, message); err == nil && ctx.Err() == nil {
			devtools.Post(t.tab.session, runtime.CallFunctionOn, call)
		}
	}
}

func (t *task) perform(ctx context.Context, a inject.Action) error {
	session := t.tab.session
	var batch devtools.Batch
	switch a.Kind {
	case inject.Move:
		devtools.Add(&batch, session, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: a.X, Y: a.Y})
	case inject.Click:
		click := input.DispatchMouseEventParams{Type: "mousePressed", X: a.X, Y: a.Y, Button: "left", Buttons: 1, ClickCount: 1}
		devtools.Add(&batch, session, input.DispatchMouseEvent, click)
		click.Type, click.Buttons = "mouseReleased", 0
		devtools.Add(&batch, session, input.DispatchMouseEvent, click)
	case inject.Type:
		devtools.Add(&batch, session, input.InsertText, input.InsertTextParams{Text: a.Text})
	case inject.Press:
		events, err := keyEvents(a.Text)
		if err != nil {
			return err
		}
		for _, event := range events {
			devtools.Add(&batch, session, input.DispatchKeyEvent, event)
		}
	case inject.Screenshot:
		return t.screenshot(ctx, a)
	case inject.Next:
		return t.prepareTurn(ctx, a.Text)
	case inject.Acted:
		t.run.actedAt = time.Now()
	default:
		return fmt.Errorf("unknown action %q", a.Kind)
	}
	return batch.Wait(ctx)
}

func (t *task) screenshot(ctx context.Context, a inject.Action) error {
	params := page.CaptureScreenshotParams{OptimizeForSpeed: new(true)}
	if a.Width > 0 && a.Height > 0 {
		params.CaptureBeyondViewport = new(true)
		params.Clip = &page.Viewport{X: a.X, Y: a.Y, Width: min(a.Width, maxShotSide), Height: min(a.Height, maxShotSide), Scale: 1}
		if max(a.Width, a.Height) > maxShotSide {
			t.warn("the screenshot %q is cut at %d pixels", a.Text, maxShotSide)
		}
	}
	shot, err := devtools.Call(ctx, t.tab.session, page.CaptureScreenshot, params)
	if err != nil {
		return err
	}
	return t.attach(script.File{Name: strings.TrimSuffix(a.Text, ".png") + ".png", Format: "png", Content: shot.Data})
}

var errTooManyFiles = fmt.Errorf("the task's screenshots and downloads are larger than the limit of %d MiB", script.MaxResultSize>>20)

// attach adds a file that the runner made to the task's.
func (t *task) attach(f script.File) error {
	if t.attachedSize += len(f.Content); t.attachedSize > script.MaxResultSize {
		return errTooManyFiles
	}
	t.attached = append(t.attached, f)
	return nil
}

// prepareTurn makes the next navigation a step of the task, and no longer its end.
func (t *task) prepareTurn(ctx context.Context, state string) error {
	if !t.run.started {
		return errors.New("only a handler can go to the next page")
	}
	if t.turns++; t.turns >= maxPages {
		return fmt.Errorf("the task has reached the limit of %d pages for Feedwright.nextPage: check that the script notices its last page, or split the work into a batch", maxPages)
	}
	t.state, t.run.turning = []byte(state), true
	if err := t.awaitLeftovers(ctx); err != nil { // it would end with the page
		t.run.fail(err)
		return err
	}
	t.run.gaveInput = false
	if t.tab.kind.pauseAt == "" {
		return nil
	}
	return devtools.Do(ctx, t.tab.session, debugger.Enable, debugger.EnableParams{})
}

// awaitTurn returns once the action of Feedwright.nextPage has brought a new document.
func (t *task) awaitTurn(ctx context.Context) error {
	if status := t.run.status; status >= 400 && !t.accepts(status) {
		t.warn("page %d answered HTTP %d", t.turns, status)
	}
	over := func() bool { return t.run.err != nil || t.moved() }
	err := t.await(ctx, func() bool { return over() || !t.run.actedAt.IsZero() })
	if err == nil {
		err = t.awaitWithin(ctx, turnDelay, over)
	}
	if err == nil && t.nav.leaving() {
		err = t.awaitWithin(ctx, max(0, t.config.LoadTimeout-turnDelay), over)
	}
	switch {
	case t.run.err != nil:
		return t.run.err
	case err != nil:
		return err
	case t.moved():
		return errPageTurned
	case t.nav.leaving():
		return errLoadTimeout
	}
	return failure(script.CodeScriptError, "the action of Feedwright.nextPage loaded no new page within %s. Where a page changes without loading, use Feedwright.waitFor", turnDelay)
}
