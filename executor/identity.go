package executor

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/webclient"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

// keptIdentities is how many identities a browser holds before it drops unused ones.
const keptIdentities = 8

// identity is one profile's part of a browser, or a guest's: see guest.go.
type identity struct {
	browser *browser
	key     identityKey
	routes  routes
	client  *webclient.Client
	users   int // tasks and parked tabs; guarded by browser.mu
	// spareTab came with the context of pages, and has not been used. It too is guarded by browser.mu.
	spareTab target.ID
	// hasWorkers is set once a service worker or a shared worker has run in its pages.
	hasWorkers atomic.Bool
	changes    storageChanges

	mu sync.Mutex
	// pages holds the cookies. It stays empty, which means the browser's own, for the owner of a running browser.
	pages, sandbox cdp.BrowserContextID
	login          login
}

type identityKey struct {
	profile  string
	settings profiles.Settings
	// guest marks the identity of a task without a profile, which no other task uses meanwhile.
	guest bool
	// hostsOnly marks the identity of the sandboxes in which driver-mode scripts run.
	hostsOnly bool
	// offline cuts its pages off from the network.
	offline bool
	// sites, if set, are those of [Tap.Sites], with spaces between them.
	sites string
	// mobile gives it a phone's user agent, unless the settings have one.
	mobile bool
}

func scriptKey(s *script.Script) string { return s.Namespace + "\n" + s.Name }

func (b *browser) keyFor(profile *profiles.Profile, tap *Tap) (key identityKey) {
	if tap != nil {
		key.offline, key.sites = tap.Offline, strings.Join(tap.Sites, " ")
	}
	if profile == nil {
		key.guest = b.process != nil || key.offline || key.sites != ""
		return key
	}
	key.profile, key.settings = profile.Name, profile.Settings
	return key
}

// identityFor returns the identity of a task. It must be left.
func (b *browser) identityFor(key identityKey, profile *profiles.Profile) (*identity, error) {
	var store profiles.Store
	if profile != nil {
		store = profile.Store
	}

	routes := b.routesFor(key) // outside the lock, since a PAC file may take its time
	b.mu.Lock()
	id := &identity{browser: b, key: key, routes: routes, login: login{store: store}}
	if i := slices.IndexFunc(b.identities, func(known *identity) bool { return known.key == key }); i >= 0 {
		id = b.identities[i]
		b.identities = slices.Delete(b.identities, i, i+1)
	} else {
		id.client = id.newClient()
	}
	id.users++
	if !key.guest {
		b.identities = append(b.identities, id)
	}
	b.mu.Unlock()

	if profile == nil && !key.guest {
		return id, nil // the owner of a running browser, or one that has no pages
	}
	if err := id.ensurePages(); err != nil {
		id.leave()
		return nil, err
	}
	return id, nil
}

// leave ends one use of the identity, by a task or by a parked tab.
func (id *identity) leave() {
	b := id.browser
	b.mu.Lock()
	id.users--
	var unwanted *identity
	if id.key.guest && id.users == 0 {
		unwanted = id
	} else if i := slices.IndexFunc(b.identities, func(other *identity) bool { return other.users == 0 }); i >= 0 && len(b.identities) > keptIdentities {
		unwanted = b.identities[i]
		b.identities = slices.Delete(b.identities, i, i+1)
	}
	b.mu.Unlock()
	if unwanted != nil {
		unwanted.dispose()
	}
}

func (id *identity) dispose() {
	id.client.Close()
	id.browser.disposeContext(id.pages)
	id.browser.disposeContext(id.sandbox)
}

func (b *browser) disposeContext(context cdp.BrowserContextID) {
	if context != "" {
		_, _ = ask(b, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: context}) // else it goes with the browser
		b.contexts.Delete(context)
	}
}

// identityOf returns nil for a context that is not ours.
func (b *browser) identityOf(context cdp.BrowserContextID) *identity {
	found, _ := b.contexts.Load(context)
	id, _ := found.(*identity)
	return id
}

func (id *identity) contextFor(mode script.Mode) (_ cdp.BrowserContextID, err error) {
	if mode != script.ModeOffscreen {
		return id.pages, nil
	}
	id.mu.Lock()
	defer id.mu.Unlock()
	if id.sandbox == "" {
		id.sandbox, err = id.browser.createContext(deadEnd, false)
	}
	return id.sandbox, err
}

func (id *identity) ensurePages() (err error) {
	id.mu.Lock()
	defer id.mu.Unlock()
	if id.pages == "" && !id.adoptSpare() {
		if id.pages, err = id.browser.createContext(id.routes.pages, true); err != nil {
			return err
		}
	}
	id.browser.contexts.Store(id.pages, id)
	return nil
}

func (b *browser) createContext(via route, downloads bool) (cdp.BrowserContextID, error) {
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true), ProxyServer: via.proxy, ProxyBypassList: via.direct}
	made, err := ask(b, target.CreateBrowserContext, params)
	if err != nil {
		return "", err
	}
	_, err = ask(b, cdpbrowser.SetDownloadBehavior, b.downloadBehaviour(made.BrowserContextID, downloads))
	return made.BrowserContextID, err
}

func (id *identity) userAgent() string {
	own := id.browser.userAgent
	if id.key.settings.Stealth {
		own = strings.ReplaceAll(own, "HeadlessChrome", "Chrome")
	}
	if id.key.mobile {
		own = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) " + chromeVersion.FindString(own) + " Mobile Safari/537.36"
	}
	return cmp.Or(id.key.settings.UserAgent, own)
}

// languages lists the locale and then its bare language, as a browser set to that locale does.
func (id *identity) languages() []string {
	locale := cmp.Or(id.key.settings.Locale, "en-US")
	language, _, _ := strings.Cut(locale, "-")
	return slices.Compact([]string{locale, language})
}

func (id *identity) acceptLanguage() string {
	return strings.Join(id.languages(), ",") + strings.Repeat(";q=0.9", len(id.languages())-1)
}

func (id *identity) newClient() *webclient.Client {
	return webclient.New(webclient.Config{
		Jar: jar{id}, UserAgent: id.userAgent(), AcceptLanguage: id.acceptLanguage(), Route: id.routes.fetch,
		HostMap: id.browser.config.HostMap, Insecure: id.browser.config.Insecure, Forbidden: id.browser.endpoints,
	})
}
