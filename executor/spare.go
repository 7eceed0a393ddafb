package executor

import (
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

// spare is a browser context with an empty tab, neither of which has been used. Each case of a test
// suite needs both, and starting the tab's process takes a third of a short case's time.
type spare struct {
	route route
	// made is closed once the other fields are set. Those that the browser refused stay empty.
	made    chan struct{}
	context cdp.BrowserContextID
	tab     target.ID
}

// prepareSpare starts on a spare for an identity like id, unless there is one.
func (b *browser) prepareSpare(id *identity) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// A first identity may be the only one, and an empty window would puzzle whoever sees it.
	if b.spare != nil || len(b.identities) < 2 || id.key.guest || b.process == nil || b.config.Headed {
		return
	}
	s := &spare{route: id.routes.pages, made: make(chan struct{})}
	b.spare = s
	b.background.Go(func() {
		defer close(s.made)
		if context, err := b.createContext(s.route, true); err == nil { // else the next identity meets the error itself
			s.context = context
			s.tab, _ = b.createTab(context)
		}
	})
}

// adoptSpare makes the spare's context that of the identity's pages, if it is behind the same proxy.
func (id *identity) adoptSpare() bool {
	b := id.browser
	b.mu.Lock()
	s := b.spare
	if s == nil || s.route != id.routes.pages {
		b.mu.Unlock()
		return false
	}
	b.spare = nil
	b.mu.Unlock()

	<-s.made
	b.mu.Lock()
	defer b.mu.Unlock()
	id.pages, id.spareTab = s.context, s.tab
	return s.context != ""
}

// takeSpareTab returns it once, and only for the context that it is in.
func (id *identity) takeSpareTab(within cdp.BrowserContextID) (tab target.ID) {
	id.browser.mu.Lock()
	defer id.browser.mu.Unlock()
	if within == id.pages {
		tab, id.spareTab = id.spareTab, ""
	}
	return tab
}
