package executor

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/profiles"
)

// VisitRemotely is [Executor.Visit] with no window: the page goes to a viewer as pictures. It reports
// whether the person said that they were done. It serves Feedwright's console, and is no part of the public API.
func (e *Executor) VisitRemotely(ctx context.Context, profile *profiles.Profile, address string, viewer Viewer) (done bool, err error) {
	sized := *profile
	sized.Settings.Viewport = cmp.Or(viewer.Size, profile.Settings.Viewport, defaultViewport)
	v := &view{viewer: viewer, size: sized.Settings.Viewport}
	err = e.visit(ctx, &sized, address, v)
	return v.done, err
}

// view shows a person the newest of a visit's windows, so that a pop-up covers its opener until it closes.
type view struct {
	viewer Viewer
	size   profiles.Viewport
	done   bool

	mu      sync.Mutex
	windows []*window
}

type window struct {
	*tab
	state ViewState
}

func (v *view) add(t *tab, address string) *window {
	w := &window{tab: t, state: ViewState{URL: address}}
	v.rearrange(func() { v.windows = append(v.windows, w) })
	return w
}

func (v *view) remove(w *window) {
	v.rearrange(func() { v.windows = slices.DeleteFunc(v.windows, func(other *window) bool { return other == w }) })
}

// rearrange starts the pictures afresh, since a page that stands still sends one only then.
func (v *view) rearrange(change func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if w := v.newest(); w != nil {
		devtools.Post(w.session, page.StopScreencast, cdp.Empty{})
	}
	change()
	if w := v.newest(); w != nil {
		devtools.Post(w.session, page.BringToFront, cdp.Empty{})
		v.startPictures(w)
		v.viewer.OnState(w.state)
	}
}

func (v *view) startPictures(w *window) {
	// Without SendLastFrame, a change that comes while the viewer is busy is never shown.
	devtools.Post(w.session, page.StartScreencast, page.StartScreencastParams{Format: "jpeg", Quality: new(int64(75)), SendLastFrame: new(true)})
}

// newest needs the lock.
func (v *view) newest() *window {
	if len(v.windows) == 0 {
		return nil
	}
	return v.windows[len(v.windows)-1]
}

// front returns the window that the person sees, if there is one, and whether it is a pop-up.
func (v *view) front() (_ *window, popup bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.newest(), len(v.windows) > 1
}

// relay passes on what a window's event means to the person.
func (v *view) relay(w *window, event devtools.Event) {
	if picture, ok := devtools.Decode(event, page.ScreencastFrame); ok {
		if front, _ := v.front(); front == w {
			v.viewer.OnPicture(picture.Data)
		}
		devtools.Post(w.session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: picture.SessionID})
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	before := w.state
	if e, ok := devtools.Decode(event, page.FrameNavigated); ok && e.Frame.ID == w.frame() {
		w.state.URL = cmp.Or(e.Frame.UnreachableURL, e.Frame.URL)
		if v.newest() == w {
			v.startPictures(w) // it is refused while a navigation changes the page's process
		}
	} else if e, ok := devtools.Decode(event, page.NavigatedWithinDocument); ok && e.FrameID == w.frame() {
		w.state.URL = e.URL
	} else if e, ok := devtools.Decode(event, page.JavascriptDialogOpening); ok && v.newest() == w {
		w.state.Dialog = &Dialog{Kind: string(e.Type), Message: e.Message}
	} else if ok {
		dismiss(w.session, e) // unseen, it would also hold up a pop-up in the same process
	} else if event.Method == page.JavascriptDialogClosed.Method {
		w.state.Dialog = nil
	}
	if w.state != before && v.newest() == w {
		v.viewer.OnState(w.state)
	}
}
