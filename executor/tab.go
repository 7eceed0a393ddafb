package executor

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/executor/internal/mailbox"
	"github.com/feedwright/feedwright/executor/internal/stealth"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

// tabPurpose is what a task asks of its tab. A tab is reused only for the same purpose.
type tabPurpose struct {
	script string
	origin string
	// shimParts are those that the script uses, and mainWorld says that it shares the page's globals.
	shimParts inject.ShimParts
	mainWorld bool
	// undrawn is a page that gets no real input, and of which only a failure takes a picture.
	undrawn bool
	// pauseAt is the script's @run-at, if that is before document-idle.
	pauseAt script.RunAt
	// takesInput has the page's requests reported, to see which of them the script's clicks set off.
	takesInput bool
	// readsResponses keeps their bodies. hearsDialogs and choosesFiles leave the page's questions and file choosers to the script.
	readsResponses, hearsDialogs, choosesFiles bool
	// driven is the page of a script that runs outside it, and mobile one that looks like a phone.
	driven, mobile bool
	// blank answers every navigation with an empty page, and sandbox walls that page in.
	blank, sandbox bool
}

// tabKind is all that goes into setting a tab up.
type tabKind struct {
	tabPurpose
	identity *identity
	// personal leaves dialogs and passwords to the person who looks at it; a remote one sees only its pictures.
	personal, remote bool
	// tap is one task's, so a tab that has one is never reused.
	tap *tapping
}

// tab is a page in a window of its own.
type tab struct {
	kind    tabKind
	id      target.ID
	context cdp.BrowserContextID
	session *devtools.Session
	// owner is the tab itself or, for a pop-up, the tab with whose task it goes.
	owner *tab
	// opener is the tab that opened a pop-up. opensBlank says that the latest window that this one opened has no address; only listeners touch it.
	opener     *tab
	opensBlank bool
	// driver is set while a script can use the page.
	driver   atomic.Pointer[driver]
	relayMu  sync.Mutex
	relay    devtools.Listener
	children childFrames
	seeds    sessionSeeds
	// tracked holds, as its keys, the origins whose changes to IndexedDB are reported.
	tracked sync.Map
	events  *mailbox.Box[devtools.Event]
	// name, which no page can guess, names the tab's world, binding and pause; mark is what a page may see.
	name, mark string
	// shim is the one in the current document, if any.
	shim runtime.RemoteObjectID
	// shimWorld is the number of its context, or 0 for the main world.
	shimWorld atomic.Int64
	// sandboxFrame is the frame in which the next or the present task's script runs, if the tab is a sandbox.
	sandboxFrame cdp.FrameID
	// challenged is the request that was last given the proxy's password. Only listeners touch it.
	challenged fetch.RequestID
	// frames holds the current document's inner frames. Only listeners touch it.
	frames map[cdp.FrameID]bool
	// collecting is set while the page's downloads are a task's files.
	collecting atomic.Bool
	// dialogAnswer holds a [script.Answer] while the page's questions are the handler's to answer.
	dialogAnswer atomic.Pointer[script.Answer]
	// unwipeable is set once the tab holds something that a wipe would miss.
	unwipeable atomic.Bool
	// bypassing says that no service worker answers the tab's requests.
	bypassing bool
	guest     guestState
	// takenAt is when the tab was last reused, and quickTasks counts the latest tasks in a row that were quick.
	takenAt    time.Time
	quickTasks int
	// These are set while the tab is parked.
	expiry  *time.Timer
	emptied <-chan error
}

func (id *identity) openTab(ctx context.Context, within cdp.BrowserContextID, kind tabKind) (*tab, error) {
	b := id.browser
	if id.overridesAgent() {
		if err := b.learnClientHints(ctx); err != nil {
			return nil, err
		}
	}
	if spare := id.takeSpareTab(within); spare != "" {
		if t, err := b.attachTab(ctx, spare, within, kind); err == nil { // else its process died while it waited
			return t, nil
		}
	}
	made, err := b.createTab(within)
	if err != nil {
		return nil, err
	}
	return b.attachTab(ctx, made, within, kind)
}

func (b *browser) createTab(within cdp.BrowserContextID) (target.ID, error) {
	// In the full browser, a tab behind another gets no animation frames.
	made, err := ask(b, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: within, NewWindow: new(true)})
	return made.TargetID, err
}

// attachTab sets an empty tab up, or closes it.
func (b *browser) attachTab(ctx context.Context, id target.ID, within cdp.BrowserContextID, kind tabKind) (*tab, error) {
	t := b.newTab(id, within, kind, nil)
	b.addTab(t)
	err := b.withinTimeout(func(ctx context.Context) (err error) {
		t.session, err = b.conn.Attach(ctx, t.id, t.listen)
		return err
	})
	if err == nil {
		var batch devtools.Batch
		t.setUp(&batch)
		err = batch.Wait(ctx)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// newTab describes a page that exists. It has no session yet. owner is nil unless it is a pop-up.
func (b *browser) newTab(id target.ID, within cdp.BrowserContextID, kind tabKind, owner *tab) *tab {
	t := &tab{
		kind: kind, id: id, context: within, name: "_" + rand.Text(), mark: rand.Text(),
		events: mailbox.New[devtools.Event](), frames: map[cdp.FrameID]bool{},
	}
	t.owner = cmp.Or(owner, t)
	return t
}

func (t *tab) browser() *browser { return t.kind.identity.browser }

// frame is the top frame, which shares the tab's id.
func (t *tab) frame() cdp.FrameID { return cdp.FrameID(t.id) }

func (t *tab) setUp(batch *devtools.Batch) {
	devtools.Add(batch, t.session, inspector.Enable, cdp.Empty{}) // reports a crash from before the session, too
	t.setUpFrames(batch, t.session)
	t.emulateScreen(batch)
	if t.keepsLogin() {
		devtools.Add(batch, t.session, domstorage.Enable, cdp.Empty{})
	}
	if t.browser().config.Insecure {
		devtools.Add(batch, t.session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	if !t.kind.blank {
		onNewDocument(batch, t.session, "", inject.Prepare(t.mark))
	}
	if t.kind.pauseAt != "" {
		// Without Runtime, the headless shell skips such scripts in pages that have none of their own.
		devtools.Add(batch, t.session, runtime.Enable, cdp.Empty{})
		onNewDocument(batch, t.session, t.name+"_pause", inject.Pause(string(t.kind.pauseAt), t.name))
	}
}

// setUpFrames does what each process of the tab needs: the tab's own, and those of other sites' frames.
func (t *tab) setUpFrames(batch *devtools.Batch, session *devtools.Session) {
	id := t.kind.identity
	devtools.Add(batch, session, page.Enable, page.EnableParams{})
	if t.kind.tap != nil {
		t.enableTap(batch, session)
	} else {
		devtools.Add(batch, session, fetch.Enable, fetch.EnableParams{Patterns: t.interceptions(), HandleAuthRequests: new(true)})
	}
	if t.kind.takesInput && t.kind.tap == nil {
		devtools.Add(batch, session, network.Enable, t.networkParams())
	}
	if t.kind.choosesFiles {
		devtools.Add(batch, session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	}
	id.emulate(batch, session)
	if t.kind.blank {
		return
	}
	devtools.Add(batch, session, target.SetAutoAttach, holdingBack("iframe", "worker"))
	if session != t.session && t.mayHaveWorkers() && !t.kind.personal {
		t.bypassWorkers(batch, session)
	}
	if id.key.settings.Stealth {
		onNewDocument(batch, session, "", stealth.Script(id.languages()))
	}
}

func onNewDocument(batch *devtools.Batch, session *devtools.Session, world, source string) {
	devtools.Add(batch, session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{WorldName: world, Source: source})
}

// await gives the tab's events to observe until done says so.
func (t *tab) await(ctx context.Context, nav *navigation, observe func(devtools.Event), done func() bool) error {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for {
		lost := t.session.Err() // read first: what the tab said before it went still counts
		for _, event := range t.events.Take() {
			observe(event)
		}
		now := time.Now()
		switch {
		case done():
			return nil
		case lost != nil:
			return lost
		case ctx.Err() != nil:
			return context.Cause(ctx)
		}
		alarm.Reset(nav.nextChange(now))
		select {
		case <-t.events.Ready():
		case <-alarm.C:
		case <-t.session.Done():
		case <-ctx.Done():
		}
	}
}

// close also ends a tab that is caught in a loop.
func (t *tab) close() {
	b := t.browser()
	b.closePopups(t)
	b.closeTab(t)
}
