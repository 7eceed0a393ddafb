package executor_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
)

var showCookie http.HandlerFunc = func(w http.ResponseWriter, r *http.Request) { reply(200, r.Header.Get("Cookie"))(w, r) }

func TestWithoutAProfileNothingPassesToTheNextTask(t *testing.T) {
	t.Parallel()
	const page = `const seen = [document.cookie, localStorage.length, sessionStorage.length, name, (await indexedDB.databases()).length, (await caches.keys()).length,
			(await Array.fromAsync((await navigator.storage.getDirectory()).keys())).length, (await navigator.serviceWorker.getRegistrations()).length];
		document.cookie = 'own=1'; localStorage.a = sessionStorage.a = name = 'x'; await caches.open('c');
		await (await navigator.storage.getDirectory()).getFileHandle('f', { create: true });
		await new Promise((done) => { indexedDB.open('d').onsuccess = done; });`
	each(t, map[string]string{
		"a quiet page": ``,
		"a page that lingers": `setInterval(() => { document.cookie = 'timer=1'; localStorage.timer = 1; });
			onpagehide = () => { document.cookie = 'late=1'; localStorage.late = sessionStorage.late = name = 1; navigator.sendBeacon('/late'); }`,
		"a late answer":    `fetch('/late', { keepalive: true })`,
		"a service worker": `navigator.serviceWorker.register('/worker').then(() => fetch('/late'))`,
	}, func(t *testing.T, _, code string) {
		s := newSite(t, routes{
			"/": `<script>setTimeout(() => {` + code + `}, 500)</script>`, "/late": after(400*time.Millisecond, reply(200, "", "Set-Cookie", "answer=1")),
			"/worker": reply(200, "", "Content-Type", "text/javascript"),
		})
		for range 3 {
			probe{url: s.URL, body: `await sleep(300);` + page + `await sleep(300); return { data: seen };`}.gives(t, `["",0,0,"",0,0,0,0]`)
		}
		for _, path := range []string{"/no-scripts", "/no-scripts#a", "/no-scripts#b"} {
			probe{url: s.URL, path: path, body: page + code + `; await sleep(100); return { data: seen };`}.gives(t, `["",0,0,"",0,0,0,0]`)
		}
	})
}

func TestWithoutAProfileNoTaskActsWithAnothersLogin(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/me": showCookie, "/login": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply(200, "", "Set-Cookie", "sid="+r.URL.RawQuery)(w, r)
	})})
	each(t, map[string]string{"page": "@grant none", "offscreen": offscreen}, func(t *testing.T, mode, meta string) {
		each(t, map[string]any{"a": nil, "b": nil}, func(t *testing.T, lane string, _ any) {
			for row := range 3 {
				account := fmt.Sprint(lane, row)
				probe{name: "accounts " + mode, url: s.URL, meta: []string{meta}, body: `const me = async () => (await SellerFeeds.fetch('` + s.URL + `/me')).text();
					if (!await me()) await SellerFeeds.fetch('` + s.URL + `/login?` + account + `');
					return { data: await me() };`}.gives(t, `"sid=`+account+`"`)
			}
		})
	})
}

func TestAFramesSessionStorageDoesNotPass(t *testing.T) {
	t.Parallel()
	other := newSite(t, routes{"/": `<script>parent.postMessage(sessionStorage.length, '*'); sessionStorage.a = 1</script>`})
	s := newSite(t, nil)
	body := `return { data: await new Promise((done) => { onmessage = (e) => done(e.data); document.body.innerHTML = '<iframe src="` + other.URL + `"></iframe>'; }) };`
	for _, profile := range []*profiles.Profile{nil, profiles.New(t.Name(), profiles.State{})} {
		for range 2 {
			probe{url: s.URL, body: body, options: executor.Options{Profile: profile}}.gives(t, "0")
		}
	}
}

func TestALaterTaskSeesWhatTheSiteHasNow(t *testing.T) {
	t.Parallel()
	const worker = `oninstall = () => skipWaiting(); onactivate = (e) => e.waitUntil(clients.claim());
		onfetch = (e) => e.respondWith(caches.match(e.request).then((kept) => kept ?? fetch(e.request)));`
	each(t, map[string][]string{
		"Last-Modified":    {"Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT"},
		"max-age":          {"Cache-Control", "max-age=3600, immutable"},
		"a service worker": {"Cache-Control", "no-store"},
	}, func(t *testing.T, name string, headers []string) {
		var price atomic.Int64
		priced := func(page string) http.HandlerFunc {
			return func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Access-Control-Allow-Origin", "*")
				reply(200, strings.ReplaceAll(page, "PRICE", fmt.Sprint(price.Load())), headers...)(w, r)
			}
		}
		api := newSite(t, routes{"/": priced("PRICE")})
		s := newSite(t, routes{
			"/": priced(`<h1>PRICE</h1><iframe src="/price"></iframe><script src="/app"></script>`), "/price": priced("PRICE"),
			"/app":    reply(200, "", "Content-Type", "text/javascript", "Cache-Control", "max-age=3600"),
			"/worker": reply(200, worker, "Content-Type", "text/javascript"),
		})
		p := probe{url: s.URL, options: executor.Options{Profile: profiles.New(t.Name(), profiles.State{})}}
		p.body = `while (document.readyState !== 'complete') await sleep(10);
			const read = async (url) => (await fetch(url)).text();
			const data = [document.querySelector('h1').textContent, frames[0].document.body.textContent, await read('/price'), await read('` + api.URL + `')].join();`
		if name == "a service worker" {
			p.body += `const registration = await navigator.serviceWorker.register('/worker'); while (!registration.active) await sleep(10); await (await caches.open('c')).addAll(['/', '/price']);`
		}
		p.body += `return { data };`
		p.gives(t, `"0,0,0,0"`)
		price.Store(2)
		p.gives(t, `"2,2,2,2"`)
		if len(s.to("/app")) != 1 || len(api.to("/")) != 2 {
			t.Errorf("the script was requested %d times, and the other origin %d", len(s.to("/app")), len(api.to("/")))
		}
	})
}

func TestAGuestsTabIsEmptiedAndUsedAgain(t *testing.T) {
	t.Parallel()
	s, ex := newSite(t, routes{"/": `<script>onpagehide = () => { document.cookie = 'late=1'; localStorage.late = 1; }</script>`}), newExecutor(t, executor.Config{})
	p := probe{url: s.URL, ex: ex, body: `const seen = document.cookie + localStorage.length; document.cookie = 'a=1'; localStorage.a = 1; return { data: seen };`}
	p.succeeds(t)
	for _, p.path = range []string{"/", "/no-scripts"} {
		inOneTab(t, ex, func() { p.gives(t, `"0"`) })
	}
}
