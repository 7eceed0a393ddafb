package executor

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

const (
	// lookInterval is how often a visit looks for new and closed windows.
	lookInterval = 100 * time.Millisecond
	saveInterval = time.Second
	saveTimeout  = 30 * time.Second
)

// Visit opens address in a window for a person, who may log in there. The profile's cookies, and the
// local storage, IndexedDB and session storage of each page shown, are saved every second and once more at the end.
//
// It returns when the person has closed every window or ctx has ended; neither is an error.
// It needs [Config.Headed], or a running browser.
func (e *Executor) Visit(ctx context.Context, profile *profiles.Profile, address string) error {
	if !e.config.Headed && e.config.CDPURL == "" {
		return errors.New("a visit needs a window: set Config.Headed")
	}
	return e.visit(ctx, profile, address, nil)
}

func checkWebAddress(address string) error {
	if u, err := url.Parse(address); err != nil || u.Host == "" || !isWeb(u.Scheme+"://") {
		return refusal.Errorf("%q is no web address: write one such as https://shop.example/login", address)
	}
	return nil
}

func (e *Executor) visit(ctx context.Context, profile *profiles.Profile, address string, remote *view) error {
	if err := checkWebAddress(address); err != nil {
		return err
	}
	if err := profile.Settings.Validate(); err != nil {
		return err
	}
	return e.withOwnIdentity(ctx, profile, func(ctx context.Context, id *identity) error {
		v := &visit{
			id: id, view: remote, kind: tabKind{identity: id, personal: true, remote: remote != nil},
			known: map[target.ID]bool{}, onLoss: profile.OnLoss, told: map[string]bool{},
		}
		return v.run(ctx, address)
	})
}

// RejectedCookies returns those of cookies that the browser does not keep as they are.
// No profile is changed, and no site is contacted.
func (e *Executor) RejectedCookies(ctx context.Context, cookies []profiles.Cookie) (rejected []profiles.Cookie, err error) {
	err = e.withOwnIdentity(ctx, profiles.New("", profiles.State{}), func(_ context.Context, id *identity) error {
		held, err := id.writeCookies(profiles.Changes{Set: cookies})
		if err != nil {
			return err
		}
		values := map[profiles.Cookie]string{}
		for _, cookie := range held {
			values[cookie.Slot()] = cookie.Value
		}
		for _, cookie := range cookies {
			if value, kept := values[cookie.Slot()]; !kept || value != cookie.Value {
				rejected = append(rejected, cookie)
			}
		}
		return nil
	})
	return rejected, err
}

// AcceptsLogin reports whether the browser can load all of a login. No profile is changed, and no site is contacted.
func (e *Executor) AcceptsLogin(ctx context.Context, state profiles.State) (accepted bool, err error) {
	err = e.withOwnIdentity(ctx, profiles.New("", state), func(ctx context.Context, id *identity) error {
		err := id.pull(ctx)
		if accepted = err == nil; ctx.Err() != nil || !id.browser.alive() {
			return err
		}
		return nil
	})
	return accepted, err
}

// withOwnIdentity calls use with an identity that no task shares, so that every page in its context is the caller's.
func (e *Executor) withOwnIdentity(ctx context.Context, profile *profiles.Profile, use func(context.Context, *identity) error) error {
	ctx, leave := e.enter(ctx)
	defer leave()
	return e.supervisor.withBrowser(ctx, func(b *browser) error {
		id := &identity{browser: b, key: identityKey{profile: profile.Name, settings: profile.Settings}, login: login{store: profile.Store}}
		id.client = id.newClient()
		defer id.dispose()
		if err := id.ensurePages(); err != nil {
			return err
		}
		return use(ctx, id)
	})
}

// visit is a person's windows, and what has yet to be saved of them.
type visit struct {
	id   *identity
	kind tabKind
	// view is nil for a person who sits at the windows.
	view *view
	// reader is a page without a window, through which storage is read: a page of the person's
	// may have gone or be showing a dialog, and a new window would take the keyboard from them.
	reader    blankPages
	known     map[target.ID]bool
	followers sync.WaitGroup
	// onLoss has been told each of told.
	onLoss func(note string)
	told   map[string]bool
}

func (v *visit) run(ctx context.Context, address string) error {
	ctx, end := context.WithCancelCause(ctx)
	defer v.followers.Wait()
	defer end(nil)
	if err := v.id.pull(ctx); err != nil {
		return err
	}
	first, err := v.id.openTab(ctx, v.id.pages, v.kind)
	if err != nil {
		return err
	}
	if err := first.seedSession(ctx, v.id.sessionStorage()); err != nil {
		return err
	}
	defer v.reader.close()
	if err := v.openReader(ctx); err != nil { // Chrome makes no hidden page while it has no other
		return err
	}
	v.known[first.id] = true
	v.followers.Go(func() { v.follow(ctx, first, "") })
	if v.view != nil {
		v.followers.Go(func() { v.view.followGestures(ctx); end(nil) })
	}
	var notLoaded error
	var loading sync.WaitGroup
	loading.Go(func() { // it can take as long as the person takes over a site's password prompt
		if notLoaded = showFirstPage(ctx, first, address); notLoaded != nil {
			end(nil)
		}
	})
	err = v.saveUntilOver(ctx)
	end(nil)
	loading.Wait()
	return errors.Join(notLoaded, err)
}

func showFirstPage(ctx context.Context, t *tab, address string) error {
	opened, _ := devtools.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: address}) // the person may close it first
	if opened.ErrorText != "" && opened.ErrorText != "net::ERR_ABORTED" {
		return failure(script.CodeNetworkError, "%s did not load: %s", address, explainNetError(opened.ErrorText))
	}
	// Back must not lead to the empty first page. History can be reset only once the new page answers.
	_, _ = devtools.Call(ctx, t.session, page.GetFrameTree, cdp.Empty{})
	devtools.Post(t.session, page.ResetNavigationHistory, cdp.Empty{})
	return nil
}

// saveUntilOver saves until the visit is over. Only the last save's error counts, since each makes up for those before it.
func (v *visit) saveUntilOver(ctx context.Context) error {
	look := time.NewTicker(lookInterval)
	defer look.Stop()
	var err error
	for saved, over := time.Now(), false; !over; {
		select {
		case <-look.C:
		case <-ctx.Done():
		}
		over = ctx.Err() != nil || !v.findWindows(ctx)
		if !over && time.Since(saved) < saveInterval {
			continue
		}
		if latest := v.save(ctx); v.id.browser.alive() { // a browser that the person quit has nothing more to give
			err = latest
		}
		saved = time.Now()
	}
	if err != nil {
		return fmt.Errorf("the login of profile %q was not saved in full: %w", v.id.key.profile, err)
	}
	return nil
}

// findWindows follows new pop-ups and tabs, and reports whether any window is left.
func (v *visit) findWindows(ctx context.Context) (open bool) {
	found, _ := ask(v.id.browser, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}}) // no browser, no windows
	for _, info := range found.TargetInfos {
		if info.BrowserContextID != v.id.pages || info.TargetID == v.reader.tab.id {
			continue
		}
		open = true
		if v.known[info.TargetID] {
			continue
		}
		v.known[info.TargetID] = true
		v.followers.Go(func() {
			t := v.id.browser.tab(info.TargetID)
			if t == nil { // the person opened it, and no page
				t, _ = v.id.browser.attachTab(ctx, info.TargetID, v.id.pages, v.kind) // they may have closed it again
			}
			if t != nil {
				v.follow(ctx, t, info.URL)
			}
		})
	}
	return open
}

func (v *visit) openReader(ctx context.Context) error {
	made, err := ask(v.id.browser, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: v.id.pages, Hidden: new(true)})
	if err != nil {
		return err
	}
	t, err := v.id.browser.attachTab(ctx, made.TargetID, v.id.pages, blankKind(v.id))
	if err != nil {
		return err
	}
	v.reader = blankPages{identity: v.id, tab: t}
	var batch devtools.Batch
	t.bypassWorkers(&batch, t.session)
	return batch.Wait(ctx)
}

// follow shows a window to a remote person, from the address that it has now, until it closes.
func (v *visit) follow(ctx context.Context, t *tab, address string) {
	relay := func(devtools.Event) {}
	if v.view != nil {
		w := v.view.add(t, address)
		defer v.view.remove(w)
		relay = func(event devtools.Event) { v.view.relay(w, event) }
	}
	_ = t.await(ctx, &navigation{}, relay, func() bool { return false })
}

func (v *visit) save(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	lost, err := v.id.push(ctx, storageReader{blank: &v.reader})
	for _, note := range lost {
		if v.onLoss != nil && !v.told[note] {
			v.told[note] = true
			v.onLoss(note)
		}
	}
	return err
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}
