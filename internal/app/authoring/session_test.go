package authoring_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/app/scripts/download"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// forbiddenSite fails the test if anything connects to it.
func forbiddenSite(t *testing.T) (address string) {
	site := httptest.NewUnstartedServer(http.NotFoundHandler())
	site.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			t.Error("a site that was not allowed got a connection")
		}
	}
	site.Start()
	t.Cleanup(site.Close)
	return site.URL + "/"
}

func probe(site, handler string, metadata ...string) string {
	lines := append([]string{"==UserScript==", "@name Probe", "@match " + site + "*"}, metadata...)
	return "// " + strings.Join(lines, "\n// ") + "\n// ==/UserScript==\nSellerFeeds.onTask(async ({ input }) => {\n" + handler + "\n});\n"
}

func sessionFor(t *testing.T, a *app.App, site, profile string) *authoring.Session {
	t.Helper()
	session, err := a.Authoring.NewSession([]string{site + "*"}, profile)
	check(t, err)
	return session
}

func install(t *testing.T, a *app.App, source string) *scripts.Program {
	t.Helper()
	review, err := a.Scripts.ReviewPasted(t.Context(), []byte(source))
	check(t, err)
	_, err = a.Scripts.Install(t.Context(), review, scripts.Consent{Approved: review.Hash})
	check(t, err)
	program, err := a.Scripts.Installed(t.Context(), review.ID)
	check(t, err)
	return program
}

func succeeded(t *testing.T, tried authoring.Tried, err error) (message string) {
	t.Helper()
	check(t, err)
	if tried.Report.Status != task.Succeeded {
		t.Fatalf("the task is %s: %v", tried.Report.Status, tried.Report.Error)
	}
	return tried.Report.Message
}

// everyWayOut waits for each way in which a page can ask for the address OTHER.
const everyWayOut = `const other = 'OTHER', ended = (target, ...names) => new Promise((done) => names.forEach((name) => target.addEventListener(name, done)));
const added = (tag, fields) => ended(document.body.appendChild(Object.assign(document.createElement(tag), fields)), 'load', 'error');
const shared = new SharedWorker('/worker.js');
shared.port.start();
document.head.append(Object.assign(document.createElement('link'), { rel: 'preconnect', href: other }));
navigator.sendBeacon(other);
open(other);
open(other, '', 'noopener');
await Promise.allSettled([
  fetch(other), fetch('/away'), SellerFeeds.fetch(location.origin + '/away'), added('img', { src: other }), added('iframe', { src: other }),
  ended(new WebSocket(other.replace('http', 'ws')), 'close'), ended(new WebSocket(location.origin.replace('http', 'ws') + '/socket'), 'close'),
  Promise.race([ended(shared.port, 'message'), new Promise((done) => setTimeout(done, 1500))]),
]);
return { message: document.title };`

func leakySite(other string, sockets *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, other, http.StatusFound)
		case "/socket":
			sockets.Add(1)
		case "/worker.js":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprintf(w, `onconnect = ({ ports }) => fetch(%q).catch(() => {}).then(() => ports[0].postMessage(1))`, other)
		default:
			fmt.Fprintf(w, `<!doctype html><title>Shop</title><img src="%slogo.png">`, other)
		}
	}
}

func TestASessionReachesNoOtherSite(t *testing.T) {
	t.Parallel()
	a, other := newApp(t), forbiddenSite(t)
	var sockets atomic.Int32
	shop := httptest.NewServer(leakySite(other, &sockets))
	t.Cleanup(shop.Close)
	site, wantRefused := shop.URL+"/", []string{other + "*"}
	session := sessionFor(t, a, site, "")

	tried, err := session.Try(t.Context(), authoring.Try{Source: probe(site, strings.Replace(everyWayOut, "OTHER", other, 1))})
	if succeeded(t, tried, err) != "Shop" || !slices.Equal(tried.Refused, wantRefused) || sockets.Load() != 1 {
		t.Errorf("it refused %v, and its own site got %d WebSockets", tried.Refused, sockets.Load())
	}
	if _, err := a.Runner.Again(t.Context(), tried.Report.TaskID); !refusal.Is(err) {
		t.Errorf("a retry, which nothing would confine, gave %v", err)
	}
	if seen, refused, err := session.Inspect(t.Context(), site+"away"); err == nil || !slices.Equal(refused, wantRefused) {
		t.Errorf("a redirect gave %+v and %v, and refused %v", seen, err, refused)
	}
	history, err := a.Runner.Tasks(t.Context(), store.TaskFilter{Source: task.MCP})
	if check(t, err); len(history) != 2 || history[0].Notify || history[1].Notify {
		t.Errorf("the history has %+v", history)
	}
}

func TestASessionKeepsItsProfilesProxy(t *testing.T) {
	t.Parallel()
	const site, other = "http://shop.localhost/", "http://other.localhost/"
	a := newApp(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Host, "other.") {
			t.Errorf("the proxy was asked for %s %s", r.Method, r.URL)
		}
		leakySite(other, new(atomic.Int32))(w, r)
	}))
	t.Cleanup(proxy.Close)
	_, err := a.Logins.Set(t.Context(), "shop", logins.ProfileChange{Proxy: &proxy.URL})
	check(t, err)
	tried, err := sessionFor(t, a, site, "shop").Try(t.Context(), authoring.Try{Source: probe(site, strings.Replace(everyWayOut, "OTHER", other, 1))})
	if title := succeeded(t, tried, err); title != "Shop" {
		t.Errorf("the title is %q", title)
	}
}

func TestASessionRefusesWhatDeclaresMore(t *testing.T) {
	t.Parallel()
	a := app.New(app.Config{Store: storetest.Open(t, store.Config{Home: t.TempDir()}), Download: download.Client{Insecure: true}})
	t.Cleanup(a.Close)
	other := strings.Replace(forbiddenSite(t), "http:", "https:", 1)
	shop := httptest.NewTLSServer(http.RedirectHandler(other, http.StatusFound))
	t.Cleanup(shop.Close)
	site := shop.URL + "/"
	session := sessionFor(t, a, site, "")

	for _, line := range []string{"@match " + other + "*", "@include /./", "@connect *", "@connect 127.0.0.1", "@require " + other + "a.js", "@require session.go"} {
		_, tryErr := session.Try(t.Context(), authoring.Try{Source: probe(site, "", line)})
		_, _, saveErr := session.Save(t.Context(), probe(site, "", line))
		for _, err := range []error{tryErr, saveErr} {
			if refused, ok := errors.AsType[*script.Error](err); !ok || refused.Code != script.CodeOutOfScope {
				t.Errorf("%s gave %v", line, err)
			}
		}
	}
	if _, err := session.Try(t.Context(), authoring.Try{Source: probe(site, "", "@require "+site+"a.js")}); !strings.Contains(fmt.Sprint(err), "outside the sites") {
		t.Errorf("a library that redirects gave %v", err)
	}
	for _, patterns := range [][]string{nil, {""}, {"shop.example"}, {"*://*/*"}, {"<all_urls>"}, {"file:///*"}, {site + "*\n// @connect *"}} {
		if _, err := a.Authoring.NewSession(patterns, ""); !refusal.Is(err) {
			t.Errorf("the patterns %q gave %v", patterns, err)
		}
	}
}

func TestOnlyTheUsersOwnTryHasTheStoredValues(t *testing.T) {
	t.Parallel()
	a, site := newApp(t), serveOne(t, "<h1>Shop</h1>")
	counter := probe(site, "GM_setValue('n', GM_getValue('n', 0) + 1); return { message: String(GM_getValue('n')) };", "@grant GM_getValue", "@grant GM_setValue")
	_, err := a.Runner.Run(t.Context(), runner.Request{Program: install(t, a, counter), Source: task.Manual}, runner.Watcher{})
	check(t, err)
	tried, err := sessionFor(t, a, site, "").Try(t.Context(), authoring.Try{Source: counter})
	if count := succeeded(t, tried, err); count != "1" {
		t.Errorf("an AI's script with the same name counted %s", count)
	}
	tried, err = a.Authoring.TryEdit(t.Context(), "Probe", []byte(counter+"// edited"), authoring.EditParams{})
	if count := succeeded(t, tried, err); count != "2" {
		t.Errorf("the user's edit counted %s", count)
	}
}

// The client can read the history too, with get_report.
func TestATryKeepsNoRenewedCookieInTheHistory(t *testing.T) {
	t.Parallel()
	const cookie = "k3Jd9sLq0PzX7vBn"
	a := newApp(t)
	site := serve(t, func(w http.ResponseWriter, _ *http.Request) string {
		w.Header().Set("Set-Cookie", "session="+cookie)
		return "<title>Shop</title>"
	})
	_, err := a.Logins.Set(t.Context(), "shop", logins.ProfileChange{})
	check(t, err)
	for _, profile := range []string{"shop", ""} {
		tried, err := sessionFor(t, a, site, profile).Try(t.Context(), authoring.Try{
			Source: probe(site, `return { message: document.cookie, data: { cookie: document.cookie, title: document.title } };`),
		})
		succeeded(t, tried, err)
		stored, err := a.Runner.Report(t.Context(), tried.Report.TaskID)
		check(t, err)
		for _, report := range []*task.Report{tried.Report, stored} {
			if shown := report.Message + string(report.Data); strings.Contains(shown, cookie) || !strings.Contains(shown, "Shop") {
				t.Errorf("with the profile %q, the report has %s", profile, shown)
			}
		}
	}
}
