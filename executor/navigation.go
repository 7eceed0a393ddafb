package executor

import (
	"cmp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

const (
	// idleDelay is how long after DOMContentLoaded a document is idle, if it has not loaded by then.
	idleDelay = 200 * time.Millisecond
	// leaveDelay is how long a navigation that waits for no server may take to replace the
	// document. One that leads to a download, a 204 or another program ends without a word.
	leaveDelay = 3 * time.Second
	never      = 24 * 365 * time.Hour
)

// frameScheduledNavigation is deprecated, but it tells of a move before the page has asked for it.
var frameScheduledNavigation = cdp.Event[struct {
	FrameID cdp.FrameID `json:"frameId"`
	Delay   float64     `json:"delay"`
}]{Method: "Page.frameScheduledNavigation"}

// navigation follows a tab's top frame through its events.
type navigation struct {
	frame cdp.FrameID
	// expected is the runner's own navigation. Documents before its commit are the last task's.
	expected cdp.LoaderID

	documents int
	// earlier is how many of the documents came before the last Feedwright.nextPage.
	earlier  int
	document document
	// response is the last answer of a server. It may not have become a document yet.
	response response
	// proxyRefused means that whatever the tab shows next is the proxy's page, not the site's.
	proxyRefused bool
	// leavingUntil is in the future while another document is on its way.
	leavingUntil time.Time
	// destination is where the page last asked to go, and posting whether a form was sent there.
	destination string
	posting     bool
	// deadline, if set, is one more time at which a waiter wants to look.
	deadline time.Time
}

type response struct {
	url        string
	status     int
	retryAfter string
	pdf        bool
	// refresh is its Refresh header.
	refresh string
	// policies are its Content-Security-Policy headers, with commas between them.
	policies string
}

type document struct {
	response
	// unreachable marks the browser's own error page.
	unreachable bool
	idleAt      time.Time
	loadedAt    time.Time
	// shown is the address now, which the History API may have changed.
	shown string
	// firstShownAt is when the tab came to this address, if the page has reloaded itself since; else it is committedAt.
	committedAt, firstShownAt time.Time
	// refreshesAfter is set if the page asks to be replaced soon after it has loaded.
	refreshesAfter *time.Duration
	// paused is set while the page waits at an early @run-at.
	paused bool
}

func (n *navigation) idle() bool {
	return !n.document.idleAt.IsZero() && !time.Now().Before(n.document.idleAt)
}

func (n *navigation) leaving() bool { return time.Now().Before(n.leavingUntil) }

func (n *navigation) awaitsServer() bool { return time.Until(n.leavingUntil) > leaveDelay }

// nextChange is how long after now an answer may change though no event came.
func (n *navigation) nextChange(now time.Time) time.Duration {
	wait := never
	for _, at := range []time.Time{n.document.idleAt, n.leavingUntil, n.deadline, n.document.graceEnd(), n.document.refreshEnd()} {
		if at.After(now) {
			wait = min(wait, at.Sub(now))
		}
	}
	return wait
}

func (n *navigation) observe(event devtools.Event) {
	if e, ok := devtools.Decode(event, page.FrameNavigated); ok && e.Frame.ID == n.frame {
		n.commit(e.Frame)
	} else if e, ok := devtools.Decode(event, fetch.RequestPaused); ok {
		n.response = response{url: e.Request.URL, status: int(e.ResponseStatusCode), retryAfter: header(e, "Retry-After"), pdf: isPDF(e), refresh: header(e, "Refresh")}
		n.response.policies = strings.Join(headers(e, "Content-Security-Policy"), ",")
		if !isRedirect(e) {
			n.leaveWithin(leaveDelay)
		}
	} else if content, ok := devtools.Decode(event, refreshFound); ok {
		n.response.refresh = content
	} else if event.Method == fetch.AuthRequired.Method {
		n.proxyRefused = true
	} else if n.documents > 0 {
		n.observeLoading(event)
		n.observeLeaving(event)
	}
}

func isRedirect(answer fetch.EventRequestPaused) bool {
	return answer.ResponseStatusCode/100 == 3 && header(answer, "Location") != ""
}

func (n *navigation) commit(frame *cdp.Frame) {
	if n.documents == 0 && frame.LoaderID != n.expected {
		return
	}
	n.documents++
	address := cmp.Or(frame.UnreachableURL, frame.URL+frame.URLFragment)
	now, last := time.Now(), n.document
	n.document = document{unreachable: frame.UnreachableURL != "", shown: address, committedAt: now, firstShownAt: now}
	if last.url == address && n.documents > n.earlier+1 {
		n.document.firstShownAt = last.firstShownAt
	}
	if bare, _, _ := strings.Cut(address, "#"); n.response.url == bare {
		n.document.response = n.response
	}
	n.document.url = address
	n.document.noteRefresh(n.document.refresh)
	n.leavingUntil = time.Time{}
}

func (n *navigation) observeLoading(event devtools.Event) {
	idleWithin := func(d time.Duration) {
		if at := time.Now().Add(d); n.document.idleAt.IsZero() || at.Before(n.document.idleAt) {
			n.document.idleAt = at
		}
	}
	switch event.Method {
	case debugger.Paused.Method:
		n.document.paused = true
	case page.DomContentEventFired.Method:
		idleWithin(idleDelay)
	case page.LoadEventFired.Method:
		idleWithin(0)
		n.document.loadedAt = time.Now()
	case page.FrameStoppedLoading.Method:
		// After window.stop(), or a navigation that came to nothing, no other event follows.
		if e, ok := devtools.Decode(event, page.FrameStoppedLoading); ok && e.FrameID == n.frame {
			idleWithin(0)
			n.document.loadedAt = cmp.Or(n.document.loadedAt, time.Now())
		}
	}
}

func (n *navigation) observeLeaving(event devtools.Event) {
	if e, ok := devtools.Decode(event, frameScheduledNavigation); ok && e.FrameID == n.frame && e.Delay == 0 {
		n.leaveNoSooner(leaveDelay)
	} else if e, ok := devtools.Decode(event, page.FrameRequestedNavigation); ok && e.FrameID == n.frame && e.Disposition == page.ClientNavigationDispositionCurrentTab {
		n.posting = e.Reason == page.ClientNavigationReasonFormSubmissionPost
		n.destination = e.URL
		n.leaveNoSooner(leaveDelay)
	} else if e, ok := devtools.Decode(event, page.FrameStartedNavigating); ok && e.FrameID == n.frame {
		if strings.HasPrefix(e.URL, "http") && !strings.Contains(strings.ToLower(string(e.NavigationType)), "samedocument") {
			n.leaveWithin(never) // until the server answers
		}
	} else if e, ok := devtools.Decode(event, page.NavigatedWithinDocument); ok && e.FrameID == n.frame {
		n.document.shown = e.URL
		if !n.awaitsServer() && e.NavigationType != "historyApi" {
			n.leavingUntil = time.Time{} // what was announced was a move to a fragment
		}
	}
}

func (n *navigation) leaveWithin(d time.Duration) { n.leavingUntil = time.Now().Add(d) }

func (n *navigation) leaveNoSooner(d time.Duration) {
	n.leaveWithin(max(d, time.Until(n.leavingUntil)))
}
