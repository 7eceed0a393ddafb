package executor

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/script"
)

// In driver mode the script runs in an offscreen sandbox, its host, and the task has a second tab for the page.
// The task follows the host until the script has registered its handler, and from then on the page.

func (t *task) driving() bool { return t.call.Script.Mode == script.ModeDriver }

// takeHost gives the script its sandbox, whose identity must be left. A sandbox keeps
// nothing, so all tasks with the same settings share the identity, whatever their logins.
func (t *task) takeHost(ctx context.Context, b *browser) (host *tab, reused bool, err error) {
	key := identityKey{settings: t.tab.kind.identity.key.settings, hostsOnly: true}
	purpose := sandboxPurpose(t.call.Script, t.program)
	if !t.freshTab {
		if host = b.reuse(ctx, key, purpose, ""); host != nil {
			return host, true, nil
		}
	}
	id, err := b.identityFor(key, nil)
	if err != nil {
		return nil, false, err
	}
	within, err := id.contextFor(script.ModeOffscreen)
	if err == nil {
		host, err = id.openTab(ctx, within, tabKind{tabPurpose: purpose, identity: id})
	}
	if err != nil {
		id.leave()
	}
	return host, false, err
}

// driveFromOutside runs the script's top level, then opens the entry page, and then sees the handler through.
func (t *task) driveFromOutside(ctx context.Context, reusedHost bool) error {
	driven := t.tab
	t.tab, t.nav = t.host, navigation{frame: t.host.frame()}
	err := t.loadScript(ctx, func(loading context.Context) error { return t.openSandbox(loading, reusedHost) })
	sandboxFrame := t.nav.frame
	t.tab, t.nav = driven, navigation{frame: driven.frame()}
	if err != nil {
		return err
	}

	stopRelay := t.relayHost(sandboxFrame)
	defer stopRelay()
	loading, cancel := context.WithTimeoutCause(ctx, t.config.LoadTimeout, errLoadTimeout)
	defer cancel()
	if err := t.open(loading, false); err != nil {
		return err
	}
	if err := t.awaitEntryPage(loading); err != nil {
		return err
	}
	return t.callHandler(ctx)
}

// relayHost puts the script's messages among the page's events, so that both keep their order.
func (t *task) relayHost(sandboxFrame cdp.FrameID) (stop func()) {
	events := t.tab.events
	fail := func(err error) { events.Put(devtools.Event{Local: func() { t.run.fail(err) }}) }
	relay := devtools.Listener(func(event devtools.Event) {
		if event.Method == runtime.BindingCalled.Method {
			events.Put(event)
		} else if e, ok := devtools.Decode(event, page.FrameNavigated); ok && e.Frame.ID == sandboxFrame {
			fail(leftSandbox())
		}
	})
	t.host.relayTo(relay)
	stopWatching := context.AfterFunc(t.host.session.Life(), func() { fail(t.host.session.Err()) })
	return func() {
		stopWatching()
		t.host.relayTo(nil)
	}
}

// awaitEntryPage returns when the tab shows a page of the script's that is not about to go.
func (t *task) awaitEntryPage(ctx context.Context) error {
	for {
		if err := t.awaitRunAt(ctx); err != nil {
			return err
		}
		shown := t.nav.documents
		var refresh string
		if err := t.driver.agents.call(ctx, topOf(t.tab), "refresh", nil, &refresh); isLoss(err) || errors.Is(err, errLoadTimeout) {
			return err
		}
		if t.catchUp(); t.nav.documents == shown {
			t.nav.document.noteRefresh(refresh)
		}
		err := t.await(ctx, func() bool { return t.nav.documents != shown || (!t.nav.leaving() && !t.nav.mayMoveOn()) })
		if err != nil || t.nav.documents == shown {
			return errors.Join(err, t.run.err)
		}
	}
}

// releaseHost keeps the sandbox of a script that has come to its end. Any other may be caught in a loop.
func (t *task) releaseHost(b *browser) {
	if t.run.returned && t.run.work.Done {
		b.park(t.host)
		return
	}
	t.host.close()
}
