package executor

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/script"
)

// Chrome does not say what caused a request. So one counts as set off by a click if it begins while the
// page is reacting: just after the click, or just after the answer to another such request. The page's
// own polling is known by its repeating itself.

const (
	// ownRepeats is how often the page must make a request by itself for it to count as polling.
	ownRepeats = 2
	// chainRepeats is how often one click may seem to cause the very same request.
	chainRepeats = 3
	// maxShapes bounds what is remembered of a page that never repeats itself.
	maxShapes = 10_000
)

// openRequest is one that has not ended.
type openRequest struct {
	method, url, body string
	// answered is set once the head of the reply has come.
	answered bool
	// unreadAt, if set, is when a reply of which nothing more has arrived counts as one that the page does not read.
	unreadAt time.Time
}

func (r openRequest) String() string { return r.method + " " + r.url }

// mayBeDropped is true of a read, and of a write that has been answered.
func (r openRequest) mayBeDropped() bool {
	return r.answered || r.method == http.MethodGet || r.method == http.MethodHead
}

var numbers = regexp.MustCompile(`\d+`)

// shape is the same for two polls, which differ in a time or a counter.
func (r openRequest) shape() string { return numbers.ReplaceAllString(r.String()+" "+r.body, "0") }

// identity is the same for two requests that do the same. Writes that differ in a number do not.
func (r openRequest) identity() string {
	if r.method == http.MethodGet {
		return r.String()
	}
	return r.String() + " " + r.body
}

// clickRequests follows the requests of one document. The zero value is ready for use.
type clickRequests struct {
	// reacting counts the causes to which the page may still react.
	reacting int
	// caused are the open requests of the script's clicks, and own the page's.
	caused, own map[network.RequestID]openRequest
	// ownShapes counts the page's own requests, and chain those of the last click.
	ownShapes, chain map[string]int
}

func (c *clickRequests) busy() bool {
	maps.DeleteFunc(c.caused, func(_ network.RequestID, r openRequest) bool { return !isAhead(r.unreadAt) })
	return c.reacting > 0 || len(c.caused) > 0
}

func (c *clickRequests) noteInput() {
	c.reacting++
	clear(c.chain)
}

func (c *clickRequests) noteReaction() { c.reacting = max(0, c.reacting-1) }

func (c *clickRequests) begin(id network.RequestID, request openRequest) {
	if c.caused == nil {
		c.caused, c.own = map[network.RequestID]openRequest{}, map[network.RequestID]openRequest{}
		c.ownShapes, c.chain = map[string]int{}, map[string]int{}
	}
	if _, redirected := c.own[id]; redirected {
		return
	}
	if _, redirected := c.caused[id]; redirected {
		c.caused[id] = request
		return
	}
	shape := request.shape()
	if c.reacting > 0 && c.ownShapes[shape] < ownRepeats && c.chain[request.identity()] < chainRepeats {
		c.chain[request.identity()]++
		c.caused[id] = request
		return
	}
	c.own[id] = request
	if len(c.ownShapes) > maxShapes {
		clear(c.ownShapes)
	}
	if c.ownShapes[shape]++; c.ownShapes[shape] == ownRepeats { // an earlier poll may have fallen just after a click
		maps.DeleteFunc(c.caused, func(_ network.RequestID, earlier openRequest) bool { return earlier.shape() == shape })
	}
}

// end reports whether the request was a click's.
func (c *clickRequests) end(id network.RequestID) bool {
	if own, ok := c.own[id]; ok && c.reacting > 0 {
		c.ownShapes[own.shape()]++ // a long poll is made again at once
	}
	_, caused := c.caused[id]
	delete(c.own, id)
	delete(c.caused, id)
	return caused
}

func (t *task) observeInput(link string) {
	t.run.gaveInput = true
	t.clicks.noteInput()
	t.asked.addLink(link)
}

func (t *task) observeRequest(event devtools.Event) {
	if !t.tab.kind.takesInput {
		return
	}
	if e, ok := devtools.Decode(event, network.RequestWillBeSent); ok && t.carriesData(e) {
		request := openRequest{method: e.Request.Method, url: e.Request.URL}
		for _, part := range e.Request.PostDataEntries {
			request.body += string(part.Bytes)
		}
		t.clicks.begin(e.RequestID, request)
	} else if e, ok := devtools.Decode(event, network.ResponseReceived); ok {
		t.requestAnswered(e)
	} else if e, ok := devtools.Decode(event, network.DataReceived); ok {
		if request, caused := t.clicks.caused[e.RequestID]; caused && !request.unreadAt.IsZero() {
			request.unreadAt = time.Now().Add(stallTime)
			t.clicks.caused[e.RequestID] = request
		}
	} else if e, ok := devtools.Decode(event, network.LoadingFinished); ok {
		t.requestEnded(e.RequestID)
	} else if e, ok := devtools.Decode(event, network.LoadingFailed); ok {
		if request, caused := t.clicks.caused[e.RequestID]; caused && !request.mayBeDropped() && t.run.returned && !e.Canceled && mayFetch(t.call.Script, request.url) {
			t.warn("after the handler had returned, %s failed: %s", request, e.ErrorText)
		}
		t.requestEnded(e.RequestID)
	}
}

// carriesData leaves out the top document, which navigation follows, and beacons to other sites, which are trackers'.
func (t *task) carriesData(e network.EventRequestWillBeSent) bool {
	switch {
	case !isWeb(e.Request.URL) || e.LoaderID == "": // a worker's request ends in the worker's session
		return false
	case e.Type == network.ResourceTypeDocument:
		return e.FrameID != t.nav.frame && originOf(e.Request.URL) == originOf(t.nav.document.url)
	case e.Type == network.ResourceTypePing:
		return mayFetch(t.call.Script, e.Request.URL)
	default:
		return slices.Contains(dataKinds, e.Type)
	}
}

func mayFetch(s *script.Script, address string) bool {
	_, err := s.FetchTarget(address)
	return err == nil
}

func (t *task) requestAnswered(e network.EventResponseReceived) {
	status := e.Response.Status
	if t.run.started && (status == http.StatusUnauthorized || status == http.StatusForbidden) {
		t.asked.refused = true
	}
	request, caused := t.clicks.caused[e.RequestID]
	if !caused {
		return
	}
	if status >= http.StatusBadRequest && !request.mayBeDropped() && t.run.returned {
		t.warn("after the handler had returned, %s was answered with HTTP %d", request, status)
	}
	request.answered, request.unreadAt = true, unreadAt(e)
	t.clicks.caused[e.RequestID] = request
	t.awaitReaction() // a page that does not read the body goes on now
}

// unreadAt works around Chrome's never ending a no-store fetch whose body the page does not read, as after most writes.
// It is zero for any other reply, and for a file, which may be long in coming.
func unreadAt(e network.EventResponseReceived) time.Time {
	headers := http.Header{}
	for name, value := range e.Response.Headers {
		headers.Set(name, fmt.Sprint(value))
	}
	isFile := headers.Get("Content-Disposition") != "" || !messageTypes.MatchString(e.Response.MimeType)
	if e.Type != network.ResourceTypeFetch || isFile || !strings.Contains(strings.ToLower(headers.Get("Cache-Control")), "no-store") {
		return time.Time{}
	}
	return time.Now().Add(stallTime)
}

var messageTypes = regexp.MustCompile(`^$|^text/(plain|html|xml)$|[/+](json|xml)$`)

func (t *task) requestEnded(id network.RequestID) {
	if t.clicks.end(id) {
		t.awaitReaction()
	}
}

func (t *task) awaitReaction() {
	t.clicks.reacting++
	if t.driving() {
		t.driver.awaitReaction(topOf(t.tab))
		return
	}
	if call, err := shimCall(t.tab.shim, "awaitReaction"); err == nil {
		devtools.Post(t.tab.session, runtime.CallFunctionOn, call)
	}
}
