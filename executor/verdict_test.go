package executor_test

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

const (
	readHeading = `return { data: document.querySelector('h1')?.textContent ?? null };`
	loginForm   = `<h1>Sign in</h1><form method="post" action="/session"><input name="user"><input type="password"><button>Go</button></form>`
)

func redirect(to string) http.HandlerFunc { return reply(302, "", "Location", to) }

func after(delay time.Duration, route http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			route(w, r)
		case <-r.Context().Done():
		}
	}
}

// each runs the cases side by side.
func each[T any](t *testing.T, cases map[string]T, run func(t *testing.T, name string, c T)) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, name, c)
		})
	}
}

func TestAnErrorPageIsNoSuccess(t *testing.T) {
	t.Parallel()
	each(t, map[string]script.Code{
		"401": script.CodeBlocked, "403": script.CodeBlocked, "429": script.CodeRateLimited, "404": script.CodeHTTPError, "500": script.CodeHTTPError,
	}, func(t *testing.T, name string, code script.Code) {
		status, _ := strconv.Atoi(name)
		s := newSite(t, routes{"/": reply(status, "<h1>Oops</h1>", "Retry-After", "60")})
		result, _ := probe{url: s.URL, body: readHeading}.fails(t, code, "HTTP "+name)
		if string(result.Data) != `"Oops"` || result.RetryAfter != time.Minute || len(result.Evidence) == 0 {
			t.Errorf("data %s, Retry-After %s, %d pieces of evidence", result.Data, result.RetryAfter, len(result.Evidence))
		}
	})
}

func TestAScriptMayAcceptOrExplainAnErrorPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": reply(404, "<h1>Gone</h1>"), "/form": loginForm, "/session": reply(500, "<h1>Broken</h1>")})
	if result := (probe{url: s.URL, meta: []string{"@feedwright-accept 404 410"}, body: readHeading}).gives(t, `"Gone"`); len(result.Warnings) > 0 {
		t.Errorf("warnings: %q", result.Warnings)
	}
	probe{url: s.URL, options: executor.Options{AcceptedStatuses: []int{404}}, body: readHeading}.gives(t, `"Gone"`)
	probe{url: s.URL, meta: []string{"@feedwright-accept 410"}, body: readHeading}.fails(t, script.CodeHTTPError, "@feedwright-accept 404")
	probe{url: s.URL, body: `throw new Error('no such product');`}.fails(t, script.CodeScriptError, "no such product")
	// The page that counts is the last.
	probe{url: s.URL, code: `SellerFeeds.onTask(({ state }) => state ? { data: 1 } : Feedwright.nextPage(1, () => { location = '/next'; }));`}.gives(t, "1")
	probe{url: s.URL, path: "/form", body: `document.forms[0].submit(); return { message: 'sent' };`}.fails(t, script.CodeHTTPError, "/session answered HTTP 500")
}

func TestALoginPageInPlaceOfThePageAskedForIsBlocked(t *testing.T) {
	t.Parallel()
	other := newSite(t, routes{"/form": loginForm})
	s := newSite(t, routes{
		"/gate": loginForm, "/session": loginForm, "/api": reply(401, ""),
		"/redirect": redirect("/gate"),
		"/late":     redirect("/login"), "/login": `<script>setTimeout(() => { document.write('<input type=password>'); document.close(); }, 500)</script>`,
		"/shadow": redirect("/s"), "/s": `<p><template shadowrootmode="open"><input type="password"></template></p>`,
		"/frame": redirect("/f"), "/f": `<iframe src="` + otherSite(other.URL) + `/form"></iframe>`,
		"/app":    `<button onclick="fetch('/api').then(() => { location = '/gate'; })">Load</button>`,
		"/router": `<button onclick="fetch('/api').then(() => { location.hash = '/gate'; document.body.innerHTML = '<input type=password>'; })">Load</button>`,
	})
	each(t, map[string]probe{
		"a redirect":           {path: "/redirect", body: readHeading},
		"a script that throws": {path: "/redirect", body: `throw new Error('no table');`},
		"a form drawn late":    {path: "/late", body: readHeading},
		"a shadow root":        {path: "/shadow", body: readHeading},
		"another site's frame": {path: "/frame", body: `while (document.readyState !== 'complete') await sleep(10);`},
		"under the handler":    {path: "/app", body: `await Feedwright.click('button'); await Feedwright.waitFor('table');`},
		"after the handler":    {path: "/app", body: `document.querySelector('button').click();`},
		"an app's router":      {path: "/router", body: `await Feedwright.click('button'); await Feedwright.waitFor('input'); return { data: [] };`},
		"a wrong password": {path: "/redirect",
			code: `SellerFeeds.onTask(({ state }) => state ? { data: 1 } : Feedwright.nextPage(1, () => Feedwright.click('button')));`},
	}, func(t *testing.T, _ string, p probe) {
		p.url = s.URL
		if result, _ := p.fails(t, script.CodeBlocked, "login page"); !result.Page.Login {
			t.Errorf("page: %+v", result.Page)
		}
	})
}

func TestALoginPageOutsideTheScopeIsMarked(t *testing.T) {
	t.Parallel()
	other := newSite(t, routes{"/form": loginForm})
	s := newSite(t, routes{"/": redirect(other.URL + "/form"), "/ad": redirect(other.URL), "/app": `<script>onclick = () => { location = '/'; }</script>`})
	each(t, map[string]bool{"/": true, "/ad": false, "/app": true}, func(t *testing.T, path string, login bool) {
		result, _ := probe{url: s.URL, path: path, body: `document.body.click(); await sleep(20000);`}.fails(t, script.CodeOutOfScope, other.URL)
		if result.Page.Login != login {
			t.Errorf("page: %+v", result.Page)
		}
	})
}

func TestAPasswordFieldThatWasAskedForIsNoLoginPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/login": redirect("/login/?lang=en"), "/login/": loginForm, "/orders": redirect("/login"),
		"/old": redirect("/new"), "/new": `<input type="password" hidden><input type="password" style="position: absolute; left: -999px">`,
		"/menu": `<a href="/login">Sign in</a><button onclick="history.pushState(null, '', '/keys'); document.body.innerHTML = '<input type=password>'">Keys</button>`,
	})
	each(t, map[string]probe{
		"the entry URL":  {path: "/login"},
		"accepted":       {path: "/orders", meta: []string{"@feedwright-accept login"}},
		"hidden fields":  {path: "/old"},
		"an app's menu":  {path: "/menu", body: `await Feedwright.click('button');`},
		"a clicked link": {path: "/menu", code: `SellerFeeds.onTask(({ state }) => state ? {} : Feedwright.nextPage(1, () => Feedwright.click('a')));`},
		"the next page":  {path: "/menu", code: `SellerFeeds.onTask(({ state }) => state ? {} : Feedwright.nextPage(1, () => { location = '/login'; }));`},
	}, func(t *testing.T, _ string, p probe) {
		p.url = s.URL
		p.succeeds(t)
	})
}

func TestAPageOnItsWayElsewhereGetsTimeToMoveOn(t *testing.T) {
	t.Parallel()
	const soon = `<h1>Wait</h1><script>setTimeout(() => location.replace(new URLSearchParams(location.search).get('to') ?? '/item'), 600)</script>`
	signOn := newSite(t, routes{"/": soon})
	var reloads atomic.Int64
	s := newSite(t, routes{
		"/item": "<h1>Lamp</h1>", "/slow": after(700*time.Millisecond, reply(200, "")),
		"/meta":   `<meta http-equiv="Refresh" content="1; url=/item"><h1>Moving</h1><img src="/slow">`,
		"/header": reply(200, "<h1>Moving</h1>", "Refresh", "1;url=/item"),
		"/202":    reply(202, soon), "/403": reply(403, soon),
		"/sign-on": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { redirect(signOn.URL+"/?to=http://"+r.Host+"/item")(w, r) }),
		"/reloads": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if reloads.Add(1)%3 == 0 {
				reply(200, "<h1>Lamp</h1>")(w, r)
				return
			}
			reply(503, `<h1>Wait</h1><script>setTimeout(() => location.reload(), 300)</script>`)(w, r)
		}),
	})
	const body = `while (!document.querySelector('h1')) await sleep(10);` + readHeading
	each(t, map[string]any{"/meta": nil, "/header": nil, "/202": nil, "/403": nil, "/sign-on": nil, "/reloads": nil}, func(t *testing.T, path string, _ any) {
		for _, runAt := range []string{"document-idle", "document-start"} {
			probe{url: s.URL, path: path, meta: []string{"@run-at " + runAt}, body: body}.gives(t, `"Lamp"`)
		}
	})
}

func TestAPageThatAlwaysRefreshesItselfIsRead(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<meta http-equiv="refresh" content="3"><h1>Board</h1>`, "/hourly": `<meta http-equiv="refresh" content="3600"><h1>Board</h1>`})
	probe{url: s.URL, body: readHeading}.gives(t, `"Board"`)
	probe{url: s.URL, path: "/hourly", body: readHeading}.gives(t, `"Board"`)
}

func TestThePagesQuestionsAreAnsweredAsTheScriptSays(t *testing.T) {
	t.Parallel()
	each(t, map[string]string{"isolated": "@grant none", "main": "@inject-into page"}, func(t *testing.T, _, world string) {
		s := newSite(t, routes{"/": `<script>confirm('Before the handler')</script>
			<button onclick="alert('Careful'); if (confirm('Delete?')) fetch('/delete?' + prompt('Why?', 'old'), { method: 'POST' })">Delete</button>`})
		const body = `const own = [confirm('Mine'), window.prompt('Mine')]; document.querySelector('button').click(); return { data: own };`
		probe{url: s.URL, meta: []string{world}, body: body}.fails(t, script.CodeDialog, "Delete?")
		probe{url: s.URL, meta: []string{world, "@feedwright-dialogs dismiss"}, body: body}.gives(t, `[false,null]`)
		if len(s.to("/delete")) > 0 {
			t.Fatal("a declined question was taken for a yes")
		}
		probe{url: s.URL, meta: []string{world, "@feedwright-dialogs accept"}, body: body}.gives(t, `[false,null]`)
		if hits := s.to("/delete"); len(hits) != 1 || hits[0].URL.RawQuery != "old" {
			t.Errorf("deleted: %v", hits)
		}
	})
}
