package executor_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

const mainWorld = "@inject-into page"

// unanswered reads the body first: only then does the server notice that the client has gone.
var unanswered http.HandlerFunc = func(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	silence(w, r)
}

func wantNoWarning(t *testing.T, result *executor.Result) {
	t.Helper()
	if len(result.Warnings) > 0 {
		t.Errorf("warnings: %q", result.Warnings)
	}
}

func TestWritesThatWereNotAwaitedArrive(t *testing.T) {
	t.Parallel()
	const chain = `[1, 2, 3].forEach(async (n) => {
		await crypto.subtle.digest('SHA-256', new Uint8Array(1));
		await (await send(site + '/token')).text();
		await send(site + '/write', { method: 'POST', body: String(n) });
	});`
	const xhr = `const send = (url, { method = 'GET', body } = {}) => new Promise((done) => {
		const request = new XMLHttpRequest(); request.open(method, url); request.onload = () => done({ text() {} }); request.send(body); });`
	each(t, map[string]probe{
		"SellerFeeds.fetch": {body: `const send = SellerFeeds.fetch;` + chain},
		"offscreen":         {meta: []string{offscreen}, body: `const send = SellerFeeds.fetch;` + chain},
		"fetch":             {body: `const send = fetch;` + chain},
		"the page's fetch":  {meta: []string{mainWorld}, body: `const send = window.fetch;` + chain},
		"XHR":               {body: xhr + chain},
		"the page's XHR":    {meta: []string{mainWorld}, body: xhr + chain},
		"before a turn":     {body: `if (location.search) return; const send = fetch;` + chain + `return Feedwright.nextPage(1, () => { location = '/?2'; });`},
		"Feedwright.click":  {body: `Feedwright.click('button');`},
		"element.click":     {body: `document.querySelector('button').click();`},
		"a frame's button":  {path: "/outer", body: `while (document.readyState !== 'complete') await sleep(10); frames[0].document.querySelector('button').click();`},
	}, func(t *testing.T, _ string, p probe) {
		s := newSite(t, routes{
			"/token": after(300*time.Millisecond, reply(200, "t")), "/write": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(100 * time.Millisecond)
				w.Header().Set("Cache-Control", "no-store")
				io.WriteString(w, "nobody reads this")
				w.(http.Flusher).Flush()
				time.Sleep(50 * time.Millisecond)
			}),
			"/outer": `<iframe src="/"></iframe>`,
			"/":      `<button onclick="fetch('/token').then(async () => { for (const n of [1, 2, 3]) await fetch('/write', { method: 'POST', body: n }); })">Save</button>`,
		})
		p.url, p.body = s.URL, "const site = '"+s.URL+"';"+p.body
		wantNoWarning(t, p.succeeds(t))
		if hits := s.to("/write"); len(hits) != 3 {
			t.Errorf("%d of 3 writes arrived", len(hits))
		}
	})
}

func TestAWriteThatStaysOpenFailsTheTask(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/write": unanswered, "/": `<form method="post" action="/write"></form>
		<button onclick="fetch('/write', { method: 'PUT' })">Save</button><a download href="/write">Get</a>`})
	each(t, map[string][2]string{
		"SellerFeeds.fetch": {`SellerFeeds.fetch('/write', { method: 'post' });`, "POST " + s.URL},
		"fetch":             {`fetch(new Request('/write', { method: 'DELETE' }));`, "DELETE " + s.URL},
		"a click":           {`await Feedwright.click('button');`, "PUT " + s.URL},
		"a call":            {`Feedwright.click('#missing', { timeout: 60000 });`, "#missing"},
		"a form":            {`document.forms[0].submit();`, "POST " + s.URL},
		"a download":        {`document.querySelector('a').click();`, "/write"},
	}, func(t *testing.T, _ string, c [2]string) {
		if result, _ := (probe{url: s.URL, body: c[0] + `return { message: 'done' };`}).fails(t, script.CodeUnfinished, c[1]); result.Message != "done" {
			t.Errorf("the result was lost: %+v", result.Result)
		}
	})
}

func TestAReadThatStaysOpenIsDroppedWithAWarning(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/read": silence})
	each(t, map[string]string{"SellerFeeds.fetch": "", "fetch": ""}, func(t *testing.T, send, _ string) {
		result := probe{url: s.URL, body: `return { data: await Promise.race([` + send + `('/read'), sleep(50).then(() => 'late')]) };`}.gives(t, `"late"`)
		if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "GET "+s.URL+"/read") {
			t.Errorf("warnings: %q", result.Warnings)
		}
	})
}

func TestThePagesOwnPollingHoldsNothingUp(t *testing.T) {
	t.Parallel()
	each(t, map[string]string{
		"unanswered": `setInterval(() => fetch('/never?t=' + Date.now(), { method: 'POST' }), 400)`,
		"quick":      `setInterval(() => fetch('/quick', { method: 'POST' }), 30)`,
		"long":       `(async () => { for (;;) await fetch('/long', { method: 'POST' }); })()`,
		"a tracker":  `onclick = () => navigator.sendBeacon(location.origin.replace('127.0.0.1', 'localhost') + '/never')`,
	}, func(t *testing.T, _, poll string) {
		s := newSite(t, routes{"/never": unanswered, "/long": after(150*time.Millisecond, reply(200, "")),
			"/": `<button onclick="fetch('/save', { method: 'POST' })">Save</button><script>` + poll + `</script>`})
		for _, world := range []string{"@grant none", mainWorld} {
			wantNoWarning(t, probe{url: s.URL, meta: []string{world}, body: `await Feedwright.click('button');`}.succeeds(t))
		}
	})
}

func TestARejectionThatNothingHandlesFailsTheTask(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/no": after(200*time.Millisecond, reply(500, "")), "/": `<script>setInterval(() => Promise.reject(new Error('the page')), 20)</script>`})
	each(t, map[string]string{"isolated": "@grant none", "main": mainWorld, "offscreen": offscreen}, func(t *testing.T, _, mode string) {
		p := probe{url: s.URL, meta: []string{mode}}
		p.body = `[1].forEach(async () => { if (!(await SellerFeeds.fetch('` + s.URL + `/no')).ok) throw new Error('refused'); });`
		if _, failed := p.fails(t, script.CodeScriptError, "refused"); !strings.Contains(failed.Stack, "script.user.js:") {
			t.Errorf("stack: %s", failed.Stack)
		}
		p.body = `[1].forEach(async () => { throw new Error('at once'); });`
		p.fails(t, script.CodeScriptError, "at once")
		p.body = `SellerFeeds.fetch('http://elsewhere.test/');`
		p.fails(t, script.CodeScriptError, "elsewhere.test")
		p.body = `const late = Promise.reject(new Error('handled late')); await sleep(100); await late.catch(() => {});`
		p.succeeds(t)
	})
}

func TestTheDownloadsOfAClickAreKept(t *testing.T) {
	t.Parallel()
	named := reply(200, "a,b", "Content-Disposition", `attachment; filename="orders.csv"`)
	s := newSite(t, routes{
		"/named": named, "/moved": redirect("/named"), "/slow": after(leftoverTime/2, named),
		"/data": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			w.(http.Flusher).Flush()
			time.Sleep(1200 * time.Millisecond)
			io.WriteString(w, "a,b")
		}),
		"/": `<a id="named" download href="/named">1</a> <a id="moved" download href="/moved">2</a> <a id="slow" download href="/slow">3</a> <a id="link" href="/slow">4</a>
			<a id="window" target="_blank" href="/slow">5</a>
			<button id="export" onclick="fetch('/data').then((r) => r.blob()).then((b) => Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(b), download: 'orders.csv' }).click())">6</button>`,
	})
	each(t, map[string]any{"named": nil, "moved": nil, "slow": nil, "link": nil, "window": nil, "export": nil}, func(t *testing.T, id string, _ any) {
		result := probe{url: s.URL, body: `await Feedwright.click('#` + id + `');`}.succeeds(t)
		if wantNoWarning(t, result); len(result.Files) != 1 || result.Files[0].Name != "orders.csv" || string(result.Files[0].Content) != "a,b" {
			t.Errorf("files: %q", result.Files)
		}
	})
}
