package executor_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

func TestPagesThatAreNotPlainHTML(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/json":      reply(200, `{"a":1}`, "Content-Type", "application/json"),
		"/xml":       reply(200, `<feed><item>1</item></feed>`, "Content-Type", "application/xml"),
		"/isolated":  reply(200, "<p>", "Cross-Origin-Opener-Policy", "same-origin", "Cross-Origin-Embedder-Policy", "require-corp"),
		"/sandboxed": reply(200, "<p>", "Content-Security-Policy", "sandbox allow-scripts"),
		"/inert":     reply(200, "<p>", "Content-Security-Policy", "sandbox"),
		"/routed":    `<script>location.replace('#/list'); onhashchange = () => history.replaceState(null, '', '#/list/1')</script>`,
	})
	browser, err := shared.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/json", "/xml", "/isolated", "/sandboxed", "/inert", "/routed#/"} {
		t.Run(path[1:], func(t *testing.T) {
			t.Parallel()
			wait := "await sleep(1);"
			if path == "/inert" && browser.Limit() != "" {
				wait = "" // there the page's policy stops timers
			}
			for _, runAt := range []string{"document-idle", "document-idle", "document-start"} {
				probe{url: s.URL, path: path, meta: []string{"@run-at " + runAt}, options: executor.Options{Timeout: 15 * time.Second},
					body: wait + "return { data: (await SellerFeeds.fetch('/api')).status };"}.gives(t, "200")
			}
		})
	}
}

func TestAPDFIsADownloadInEveryBrowser(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": reply(200, "%PDF-1.4", "Content-Type", "application/pdf")})
	probe{url: s.URL}.fails(t, script.CodeNetworkError, "download")
}

func TestAServiceWorkerDoesNotHideTheStatus(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/worker.js": reply(200, "onfetch = (event) => event.respondWith(fetch(event.request));", "Content-Type", "text/javascript"),
		"/":          `<script>navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.ready.then(() => { document.title = 'ready'; })</script>`,
		"/busy":      reply(429, "slow down"),
	})
	probe{url: s.URL, meta: []string{"@inject-into page"}, code: `SellerFeeds.onTask(async ({ state }) => {
		if (state) throw 'controlled: ' + !!navigator.serviceWorker.controller;
		while (!document.title) await sleep(10);
		return Feedwright.nextPage(1, () => { location = '/busy'; });
	});`}.fails(t, script.CodeRateLimited, "controlled: true")
}

func TestAScriptThatThrowsOnItsWayElsewhereIsFollowed(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/final": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(100 * time.Millisecond)
		reply(200, "<h2>final</h2>")(w, r)
	})})
	probe{url: s.URL, options: executor.Options{Timeout: 15 * time.Second}, code: `if (location.pathname === '/') location = '/final';
		const title = document.querySelector('h2').textContent; SellerFeeds.onTask(() => ({ data: title }));`}.gives(t, `"final"`)
}

func TestAFormSubmittedLastIsSentOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<form action="/save" method="post"></form>`, "/save": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(200 * time.Millisecond)
		reply(303, "", "Location", "/saved", "Set-Cookie", "saved=1")(w, r)
	})})
	login := executor.Options{Profile: profiles.New(t.Name(), profiles.State{})}
	result := probe{url: s.URL, options: login, body: "document.forms[0].submit();"}.succeeds(t)
	probe{url: s.URL, options: login, body: "return { data: document.cookie };"}.gives(t, `"saved=1"`)
	if n := len(s.to("/save")); n != 1 || result.Page.URL != s.URL+"/saved" || len(result.Warnings) > 0 {
		t.Errorf("%d requests; page %s; warnings %q", n, result.Page.URL, result.Warnings)
	}
}

func TestAPopupsFirstDialogHoldsNoTask(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	probe{url: s.URL, options: executor.Options{Timeout: 15 * time.Second}, meta: []string{"@feedwright-dialogs dismiss"}, body: "return { data: open('').confirm('Sure?') };"}.gives(t, "false")
}

func TestACookieThatIsNotUTF8IsNeverGarbled(t *testing.T) {
	t.Parallel()
	const cookie = "user=\xc0\xee" // 李 in GBK
	s := newSite(t, routes{"/set": reply(200, "", "Set-Cookie", cookie)})
	probe{url: s.URL, path: "/set", body: "await SellerFeeds.fetch('/set'); await SellerFeeds.fetch('/runner'); await fetch('/page');"}.succeeds(t)
	if runner, page := s.to("/runner")[0].Header.Get("Cookie"), s.to("/page")[0].Header.Get("Cookie"); runner != "" || page != cookie {
		t.Errorf("SellerFeeds.fetch sent %+q, the page %+q", runner, page)
	}
}

func TestALibraryIgnoresThePagesModuleLoader(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<script>function define() {} define.amd = {}; var exports = {}, module = { exports };</script>`})
	p := probe{url: s.URL, meta: []string{"@inject-into page", "@require umd.js"}, body: "return { data: loaders };"}
	p.options.Libraries = [][]byte{[]byte("var loaders = [typeof define, typeof exports, typeof module];")}
	p.gives(t, `["undefined","undefined","undefined"]`)
}
