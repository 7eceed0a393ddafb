package executor

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

// A login page is one with a visible password field, to which the site sent the tab in place of the page asked for.

// formDelay is how long an app may take to draw its login form.
const formDelay = 2 * time.Second

var loginWords = regexp.MustCompile(`(?i)(^|[^a-z])(log[-_]?[io]n|sign[-_]?[io]n|passport|(sso|auth)([^a-z]|$))`)

// askedPages are the addresses to which the task went on purpose.
type askedPages struct {
	certain []string
	// likely are those to which the page's own code went after a click: a menu of an app, or the app's answer to an expired login.
	likely []string
	// refused is set once one of the page's requests has been answered with 401 or 403.
	refused bool
}

// remember keeps the latest addresses only: an app may change its address without end.
func remember(addresses []string, address string) []string {
	const kept = 100
	return append(addresses[max(0, len(addresses)-kept):], address)
}

func (a *askedPages) addLink(address string) {
	if isWeb(address) {
		a.certain = remember(a.certain, address)
	}
}

func (a *askedPages) includes(address string) bool {
	same := func(asked string) bool { return samePage(asked, address) }
	return slices.ContainsFunc(a.certain, same) || (slices.ContainsFunc(a.likely, same) && !a.refused && !namedLikeLogin(address))
}

// observeAsking notes where the handler sends the tab. Links are noted when they are clicked.
func (t *task) observeAsking(event devtools.Event) {
	run, asked := &t.run, &t.asked
	if !run.started || t.moved() {
		return
	}
	if e, ok := devtools.Decode(event, page.NavigatedWithinDocument); ok && e.FrameID == t.nav.frame && run.gaveInput {
		asked.likely = remember(asked.likely, e.URL)
	}
	e, ok := devtools.Decode(event, page.FrameRequestedNavigation)
	if !ok || e.FrameID != t.nav.frame || !asked.includes(t.nav.document.shown) { // a login form that comes back was not asked for
		return
	}
	switch {
	case e.Reason == page.ClientNavigationReasonFormSubmissionGet, e.Reason == page.ClientNavigationReasonFormSubmissionPost,
		run.turning && !run.gaveInput:
		asked.certain = remember(asked.certain, e.URL)
	case run.gaveInput && (run.turning || run.returned || t.driving()):
		asked.likely = remember(asked.likely, e.URL)
	}
}

// samePage allows for what sites change about any address: https, www, a final slash, letter case, more parameters.
func samePage(asked, shown string) bool {
	a, errA := url.Parse(asked)
	s, errS := url.Parse(shown)
	if errA != nil || errS != nil {
		return asked == shown
	}
	place := func(u *url.URL) string {
		route, _, _ := strings.Cut(u.Fragment, "?")
		return strings.ToLower(strings.TrimPrefix(u.Hostname(), "www.") + strings.TrimRight(u.Path, "/") + "#" + strings.Trim(route, "!/"))
	}
	parameters := s.Query()
	for name, values := range a.Query() {
		if !slices.Equal(values, parameters[name]) {
			return false
		}
	}
	return place(a) == place(s)
}

// namedLikeLogin leaves out the query, which often names the page that came before.
func namedLikeLogin(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	route, _, _ := strings.Cut(u.Fragment, "?")
	return loginWords.MatchString(u.Host + u.Path + "#" + route)
}

// sentToLogin looks at the page only if its address is not one that was asked for.
// interrupted says that the page replaced the handler's, and so may be on its way to the login.
func (t *task) sentToLogin(ctx context.Context, interrupted bool) bool {
	if t.asked.includes(t.nav.document.shown) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, browserTimeout)
	defer cancel()
	for {
		t.resume()
		if t.await(ctx, func() bool { t.resume(); return t.nav.idle() && !t.nav.leaving() }) != nil || t.asked.includes(t.nav.document.shown) {
			return false
		}
		if t.tab.showsPasswordField(ctx) {
			return true
		}
		last := t.nav.document
		mayDrawForm := (interrupted || namedLikeLogin(last.shown)) && time.Since(last.idleAt) < formDelay
		if !mayDrawForm || t.awaitWithin(ctx, formDelay/20, func() bool { return false }) != nil {
			return false
		}
	}
}

// showsPasswordField looks in every frame, since many sites embed the form of their sign-on host.
// A page that does not answer soon, as in a loop, has none.
func (t *tab) showsPasswordField(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*responsive)
	defer cancel()
	return slices.ContainsFunc(t.frameSessions(), func(session *devtools.Session) bool { return t.passwordFieldIn(ctx, session) })
}

// passwordFieldIn looks in the frames of one process.
func (t *tab) passwordFieldIn(ctx context.Context, session *devtools.Session) bool {
	for _, frame := range framesOf(ctx, session) {
		var shown bool
		if t.evaluateAside(ctx, session, frame.ID, inject.ShowsPasswordField(), &shown) == nil && shown { // the frame may have gone
			return true
		}
	}
	return false
}
