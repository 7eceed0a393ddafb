package executor

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/profiles"
)

// watchTargets hears of each new page, service worker and shared worker, which Chrome holds back until it is let go.
func (b *browser) watchTargets(event devtools.Event) {
	if destroyed, ok := devtools.Decode(event, target.TargetDestroyed); ok {
		b.mu.Lock()
		closed := b.tabs[destroyed.TargetID]
		delete(b.tabs, destroyed.TargetID)
		b.mu.Unlock()
		if closed != nil {
			if d := closed.owner.driver.Load(); d != nil {
				d.tell(closed, inject.PageEvent{Kind: "closed"}, nil)
			}
		}
		return
	}
	attached, ok := devtools.Decode(event, target.AttachedToTarget)
	if !ok || !attached.WaitingForDebugger { // one that was there before, or a session that we asked for
		return
	}
	info := attached.TargetInfo
	if opener := b.tab(info.OpenerID); opener != nil {
		opener.adoptPopup(attached)
		return
	}
	session := b.conn.Adopt(attached.SessionID, func(devtools.Event) {})
	id := b.identityOf(info.BrowserContextID)
	if id != nil && info.Type != "page" && id.routes.holdsWorkers {
		return
	}
	emulating := id != nil && info.Type != "page" && id.key.settings != profiles.Settings{}
	if id != nil && info.Type != "page" {
		id.hasWorkers.Store(true)
	}
	if emulating {
		id.emulateInBrowsersWorker(session)
	}
	resumed := devtools.Send(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	if !emulating {
		b.background.Go(func() { // a service worker that is left sooner waits for ever
			_, _ = resumed.Wait(context.Background())
			session.Detach()
		})
	}
	if info.OpenerID != "" && id != nil { // its opener is being closed
		devtools.Post(b.conn.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})
	}
}

// adoptPopup makes a tab of a window that t has opened, with t's settings from its first request. It goes with t's task.
func (t *tab) adoptPopup(attached target.EventAttachedToTarget) {
	b, kind := t.browser(), t.kind
	kind.pauseAt = ""
	popup := b.newTab(attached.TargetInfo.TargetID, t.context, kind, t.owner)
	popup.session = b.conn.Adopt(attached.SessionID, popup.listen)
	popup.opener = t
	b.addTab(popup)
	if kind.identity.key.guest {
		t.owner.unwipeable.Store(true) // nobody follows what it stores
	}
	popup.setUp(&devtools.Batch{}) // it may have closed itself
	devtools.Post(popup.session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	if d := t.owner.driver.Load(); d != nil && t.opensBlank { // any other is announced with its first page
		d.update(popup, func(p *pageState) { p.loadState = "complete" })
		d.announce(popup, "about:blank")
	}
	t.opensBlank = false
}

func (b *browser) addTab(t *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tabs[t.id] = t
}

func (b *browser) tab(id target.ID) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tabs[id]
}

func (b *browser) popupsOf(owner *tab) (popups []*tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.tabs {
		if t.owner == owner && t != owner {
			popups = append(popups, t)
		}
	}
	return popups
}

func (b *browser) closePopups(owner *tab) {
	for _, popup := range b.popupsOf(owner) {
		b.closeTab(popup)
	}
}

func (b *browser) closeTab(t *tab) {
	b.mu.Lock()
	delete(b.tabs, t.id)
	b.mu.Unlock()
	_, _ = ask(b, target.CloseTarget, target.CloseTargetParams{TargetID: t.id}) // it may be gone already
}
