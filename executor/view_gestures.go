package executor

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

// gestureTimeout bounds the wait for a page to take a gesture. One that opens a dialog is not taken until that is answered.
const gestureTimeout = 3 * time.Second

// dropdownTimeout is the longest that a busy frame holds a click up.
const dropdownTimeout = time.Second

// followGestures carries out the person's gestures, until they are done or ctx ends.
func (v *view) followGestures(ctx context.Context) {
	ask, stopAnswering := v.answerPointing(ctx)
	defer stopAnswering()
	for !v.done {
		select {
		case <-ctx.Done():
			return
		case g := <-v.viewer.Gestures:
			if g.Action == GesturePoint || g.Action == GestureLook {
				ask(g)
			} else if w, popup := v.front(); w != nil {
				v.applyGesture(ctx, w, popup, g)
			}
			v.done = g.Action == GestureDone
		}
	}
}

// applyGesture reports no error: the person sees what came of a gesture. It waits for
// clicks and keys, which Chrome delivers by different routes and could reorder.
func (v *view) applyGesture(ctx context.Context, w *window, popup bool, g Gesture) {
	if g.Action == GesturePress || g.Action == GestureKey && slices.Contains([]string{" ", "Enter", "F4"}, g.Text) {
		w.drawDropdowns(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, gestureTimeout)
	defer cancel()
	mouse := input.DispatchMouseEventParams{X: g.X * float64(v.size.Width), Y: g.Y * float64(v.size.Height)}
	var taken devtools.Batch
	switch g.Action {
	case GestureMove:
		if mouse.Type = "mouseMoved"; g.Held {
			mouse.Button, mouse.Buttons = "left", 1
		}
		devtools.Post(w.session, input.DispatchMouseEvent, mouse)
	case GestureScroll:
		devtools.Post(w.session, wheel, wheelParams{"mouseWheel", mouse.X, mouse.Y, g.DeltaX, g.DeltaY})
	case GesturePress:
		mouse.Type, mouse.Button, mouse.Buttons, mouse.ClickCount = "mousePressed", "left", 1, g.Clicks
		devtools.Add(&taken, w.session, input.DispatchMouseEvent, mouse)
	case GestureRelease:
		mouse.Type, mouse.Button, mouse.ClickCount = "mouseReleased", "left", g.Clicks
		devtools.Add(&taken, w.session, input.DispatchMouseEvent, mouse)
	case GestureKey:
		events, _ := keyEvents(g.Text) // a key that has no name here does nothing
		for _, event := range events {
			devtools.Add(&taken, w.session, input.DispatchKeyEvent, event)
		}
	case GestureInsert:
		devtools.Add(&taken, w.session, input.InsertText, input.InsertTextParams{Text: g.Text})
	case GestureOpen:
		if checkWebAddress(g.Text) == nil {
			devtools.Post(w.session, page.Navigate, page.NavigateParams{URL: g.Text})
		}
	case GestureBack:
		w.goBack(ctx, popup)
	case GestureReload:
		devtools.Post(w.session, page.Reload, page.ReloadParams{})
	case GestureAnswer:
		devtools.Post(w.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: g.Accept, PromptText: g.Text})
	case GestureDone, GesturePoint, GestureLook:
	}
	_ = taken.Wait(ctx)
}

// drawDropdowns prepares every frame for a gesture that may open a drop-down list. In one that does not answer, the arrow keys still work.
func (w *window) drawDropdowns(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, dropdownTimeout)
	defer cancel()
	source := inject.DrawDropdowns()
	var frames sync.WaitGroup
	var prepare func(*devtools.Session, *page.FrameTree)
	prepare = func(session *devtools.Session, tree *page.FrameTree) {
		frames.Go(func() { _ = w.evaluateAside(ctx, session, tree.Frame.ID, source, new(bool)) })
		for _, child := range tree.ChildFrames {
			prepare(session, child)
		}
	}
	for _, session := range w.frameSessions() {
		frames.Go(func() {
			if found, err := devtools.Call(ctx, session, page.GetFrameTree, cdp.Empty{}); err == nil {
				prepare(session, found.FrameTree)
			}
		})
	}
	frames.Wait()
}

// wheel is Input.dispatchMouseEvent with both deltas always sent. Chrome demands them, and cdproto leaves a zero out.
var wheel = cdp.Command[wheelParams, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

type wheelParams struct {
	Type   string  `json:"type"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
}

func (w *window) goBack(ctx context.Context, popup bool) {
	history, err := devtools.Call(ctx, w.session, page.GetNavigationHistory, cdp.Empty{})
	switch {
	case err == nil && history.CurrentIndex > 0:
		devtools.Post(w.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID})
	case popup:
		devtools.Post(w.browser().conn.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: w.id})
	}
}
