package executor

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

const (
	// dialogTime is how long a listener of the script's may leave a dialog open.
	dialogTime = 10 * time.Second
	// keptSubjects is how many of a page's latest responses can still be read.
	keptSubjects = 2000
)

// pageState is what the driver knows of the task's page, or of a pop-up. It is guarded by driver.mu.
type pageState struct {
	// announced is set once the script knows of a pop-up. Until then its events wait in early.
	announced bool
	early     []inject.PageEvent
	// leaving holds the frames whose navigation has not yet brought a document.
	leaving map[cdp.FrameID]bool
	// loadState is the top document's, as document.readyState names it.
	loadState string
	// requests are those under way, and busyAt is when the last began or ended.
	requests map[network.RequestID]bool
	busyAt   time.Time
	// subjects are the responses, dialogs and file choosers that the script can refer to, by their numbers.
	subjects map[int]subject
	count    int
	pointer  point
	dragged  *input.DragData
}

type subject struct {
	session  *devtools.Session
	response network.EventResponseReceived
	dialog   *page.EventJavascriptDialogOpening
	chooser  page.EventFileChooserOpened
}

func (d *driver) update(t *tab, change func(*pageState)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pages[t] == nil {
		d.pages[t] = &pageState{announced: t == d.tab, leaving: map[cdp.FrameID]bool{}, requests: map[network.RequestID]bool{}, subjects: map[int]subject{}}
	}
	change(d.pages[t])
}

// awaitState reports whether done came true in time.
func (d *driver) awaitState(t *tab, limit time.Duration, done func(*pageState) bool) (reached bool) {
	for deadline := time.Now().Add(limit); ; time.Sleep(2 * time.Millisecond) {
		if d.update(t, func(p *pageState) { reached = done(p) }); reached || time.Now().After(deadline) || d.ctx.Err() != nil || t.session.Err() != nil {
			return reached
		}
	}
}

func (d *driver) setShim(shim runtime.RemoteObjectID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.shim = shim
}

// tell passes an event of a page to the script. With a subject, the script can refer to that by the event's number.
func (d *driver) tell(t *tab, event inject.PageEvent, about *subject) (number int) {
	if t != d.tab {
		event.Page = string(t.id)
	}
	d.update(t, func(p *pageState) {
		if about != nil {
			p.count++
			delete(p.subjects, p.count-keptSubjects)
			p.subjects[p.count], event.Request = *about, p.count
		}
		if !p.announced {
			p.early = append(p.early, event)
			return
		}
		d.post(event)
	})
	return event.Request
}

// post needs the lock, which keeps the events in order.
func (d *driver) post(event inject.PageEvent) {
	encoded, _ := json.Marshal(event) // strings and numbers
	if call, err := shimCall(d.shim, "hear", string(encoded)); err == nil && d.shim != "" {
		devtools.Post(d.host.session, runtime.CallFunctionOn, call)
	}
}

// shownAddress keeps from the script what an address outside its scope holds, such as a sign-on's code.
func (d *driver) shownAddress(address string) string {
	if !isWeb(address) || d.task.call.Script.Covers(address) {
		return address
	}
	return originOf(address) + "/"
}

// announce tells the script of a pop-up, once.
func (d *driver) announce(popup *tab, address string) {
	event := inject.PageEvent{Kind: "popup", Text: string(popup.id), URL: d.shownAddress(address)}
	if popup.opener != d.tab {
		event.Page = string(popup.opener.id)
	}
	d.update(popup, func(p *pageState) {
		if !p.announced {
			for _, each := range append([]inject.PageEvent{event}, p.early...) {
				d.post(each)
			}
			p.announced, p.early = true, nil
		}
	})
}

// observe hears each event of the page, its frames and its pop-ups, as a listener: it must not wait.
func (d *driver) observe(t *tab, session *devtools.Session, event devtools.Event) {
	if strings.HasPrefix(event.Method, "Network.") {
		d.observeNetwork(t, session, event)
	} else if e, ok := devtools.Decode(event, page.FileChooserOpened); ok {
		d.tell(t, inject.PageEvent{Kind: "filechooser"}, &subject{session: session, chooser: e})
	} else if e, ok := devtools.Decode(event, input.DragIntercepted); ok {
		d.update(t, func(p *pageState) { p.dragged = e.Data })
	} else if strings.HasPrefix(event.Method, "Page.") {
		d.observeNavigation(t, event)
	}
}

func (d *driver) observeNavigation(t *tab, event devtools.Event) {
	setLeaving := func(id cdp.FrameID, leaving bool) {
		d.update(t, func(p *pageState) {
			if p.leaving[id] = leaving; !leaving {
				delete(p.leaving, id)
			}
		})
	}
	setLoadState := func(state string) { d.update(t, func(p *pageState) { p.loadState = state }) }
	if e, ok := devtools.Decode(event, page.FrameRequestedNavigation); ok && e.Disposition == page.ClientNavigationDispositionCurrentTab && isWeb(e.URL) {
		setLeaving(e.FrameID, true)
	} else if e, ok := devtools.Decode(event, page.FrameStoppedLoading); ok {
		setLeaving(e.FrameID, false)
	} else if e, ok := devtools.Decode(event, page.FrameDetached); ok {
		setLeaving(e.FrameID, false)
	} else if e, ok := devtools.Decode(event, page.NavigatedWithinDocument); ok {
		if e.FrameID == t.frame() {
			d.tell(t, inject.PageEvent{Kind: "navigated", URL: d.shownAddress(e.URL)}, nil)
		}
		setLeaving(e.FrameID, false)
	} else if e, ok := devtools.Decode(event, page.FrameNavigated); ok {
		if d.agents.keep(e.Frame.ID, agent{}); e.Frame.ID == t.frame() {
			d.update(t, func(p *pageState) { p.loadState, p.busyAt = "loading", time.Now(); clear(p.requests) })
			d.tell(t, inject.PageEvent{Kind: "navigated", URL: d.shownAddress(e.Frame.URL + e.Frame.URLFragment)}, nil)
			if t != d.tab {
				d.announce(t, e.Frame.URL+e.Frame.URLFragment)
			}
		}
		setLeaving(e.Frame.ID, false)
	} else if event.Method == page.DomContentEventFired.Method {
		setLoadState("interactive")
	} else if event.Method == page.LoadEventFired.Method {
		setLoadState("complete")
	}
}

func (d *driver) observeNetwork(t *tab, session *devtools.Session, event devtools.Event) {
	setOpen := func(id network.RequestID, open bool) {
		d.update(t, func(p *pageState) {
			if p.requests[id], p.busyAt = open, time.Now(); !open {
				delete(p.requests, id)
			}
		})
	}
	respond := func(e network.EventResponseReceived, last bool) {
		kind := "response"
		if last && e.Type == network.ResourceTypeDocument && e.FrameID == t.frame() {
			kind = "document"
		}
		if (kind == "document" || t.kind.readsResponses) && mayFetch(d.task.call.Script, e.Response.URL) {
			d.tell(t, inject.PageEvent{Kind: kind, URL: e.Response.URL, Status: int(e.Response.Status)}, &subject{session: session, response: e})
		}
	}
	if e, ok := devtools.Decode(event, network.RequestWillBeSent); ok {
		if setOpen(e.RequestID, e.Type != network.ResourceTypeEventSource); e.RedirectResponse != nil {
			respond(network.EventResponseReceived{Response: e.RedirectResponse}, false)
		}
	} else if e, ok := devtools.Decode(event, network.ResponseReceived); ok {
		respond(e, true)
	} else if e, ok := devtools.Decode(event, network.LoadingFinished); ok {
		setOpen(e.RequestID, false)
	} else if e, ok := devtools.Decode(event, network.LoadingFailed); ok {
		setOpen(e.RequestID, false)
	}
}

// subject returns what the call's argument "request" refers to.
func (c pageCall) subject(remove bool) (s subject, found bool) {
	var args struct{ Request int }
	if c.decode(&args) != nil {
		return s, false
	}
	c.update(c.page, func(p *pageState) {
		if s, found = p.subjects[args.Request]; remove {
			delete(p.subjects, args.Request)
		}
	})
	return s, found
}

func (c pageCall) body() (any, error) {
	s, found := c.subject(false)
	if !found || s.response.RequestID == "" {
		return nil, errors.New("this response has no body, or is too old")
	}
	var arriving bool
	c.update(c.page, func(p *pageState) { arriving = p.requests[s.response.RequestID] })
	reply, err := devtools.Call(c.ctx, s.session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: s.response.RequestID})
	switch {
	case isRefusal(err) && arriving:
		return nil, obstacleError("the response is still arriving")
	case isRefusal(err):
		return nil, errors.New("the browser no longer has this response: read it before the page goes elsewhere")
	default:
		return string(reply.Body), err
	}
}

// offerDialog lets the script's listeners answer. It reports false if the script could not hear of it.
func (d *driver) offerDialog(t *tab, session *devtools.Session, dialog page.EventJavascriptDialogOpening) bool {
	announced := false
	d.update(t, func(p *pageState) { announced = p.announced })
	// In page mode the dialog may have stopped the script's own thread.
	if d.host == d.tab || !announced || !d.tab.kind.hearsDialogs || (isWeb(dialog.URL) && !d.task.call.Script.Covers(dialog.URL)) {
		return false
	}
	event := inject.PageEvent{Kind: "dialog", Dialog: string(dialog.Type), Message: dialog.Message, Text: dialog.DefaultPrompt}
	number := d.tell(t, event, &subject{session: session, dialog: &dialog})
	d.spawn(func() {
		if !d.awaitState(t, dialogTime, func(p *pageState) bool { _, open := p.subjects[number]; return !open }) {
			_, _ = pageCall{driver: d, ctx: d.ctx, page: t, args: []byte(`{"unheard":true,"request":` + strconv.Itoa(number) + `}`)}.dialog()
		}
	})
	return true
}

func (c pageCall) dialog() (any, error) {
	var args struct {
		Accept, Unheard bool
		Text            string
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	s, found := c.subject(true)
	switch {
	case !found || s.dialog == nil:
		return nil, errors.New("the dialog has been answered already")
	case args.Unheard:
		c.tab.answerDialog(s.session, *s.dialog)
	default:
		c.tab.closeDialog(s.session, closedDialog{Type: s.dialog.Type, Message: s.dialog.Message, Accepted: args.Accept}, args.Text)
	}
	return true, nil
}

func (c pageCall) chooseFiles() (any, error) {
	var args struct{ Files json.RawMessage }
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	s, _ := c.subject(false)
	if s.chooser.BackendNodeID == 0 {
		return nil, errors.New("this file chooser belongs to no input")
	}
	f := &frame{tab: c.page, session: s.session, id: s.chooser.FrameID}
	if err := c.agents.call(c.ctx, f, "page", nil, nil); err != nil { // which checks the scope
		return nil, errors.New(err.Error())
	}
	helper := c.agents.known(f.id)
	resolved, err := devtools.Call(c.ctx, s.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: s.chooser.BackendNodeID, ExecutionContextID: helper.world})
	if err != nil {
		return nil, err
	}
	held, err := callOn(c.ctx, s.session, helper.object, "function (_, input) { return this.hold(input) }", []any{nil}, resolved.Object.ObjectID)
	if err != nil {
		return nil, err
	}
	handle, _ := strconv.Atoi(string(held)) // hold returns a number
	defer c.noteInput(f, "")()
	return nil, c.agents.use(c.ctx, f, handle, "setInputFiles", args.Files, nil)
}
