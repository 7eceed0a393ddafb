package executor_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

func TestRunAt(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/":     `<script>debugger; document.documentElement.dataset.head = 1</script><body><script src="/slow"></script><p>end</p><img src="/slow">`,
		"/bare": `<body><p>end</p>`,
		"/slow": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(50 * time.Millisecond) }),
	})
	const code = `const seen = [!!document.documentElement.dataset.head, !!document.body, !!document.querySelector('p'), document.readyState === 'loading'];
		SellerFeeds.onTask(() => ({ data: seen }));`
	for runAt, want := range map[string]string{
		"document-start": `[false,false,false,true]`,
		"document-body":  `[true,true,false,true]`,
		"document-end":   `[true,true,true,false]`,
		"document-idle":  `[true,true,true,false]`,
	} {
		t.Run(runAt, func(t *testing.T) {
			t.Parallel()
			for _, world := range []string{"@grant none", "@inject-into page"} {
				probe{url: s.URL, meta: []string{"@run-at " + runAt, world}, code: code}.gives(t, want)
			}
			probe{url: s.URL, path: "/bare", meta: []string{"@run-at " + runAt}, body: "return { data: 1 };"}.gives(t, "1")
		})
	}
}

func TestDocumentStartComesBeforeTheBodyOfAPageWithoutScripts(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/plain": `<!-- a --><!doctype html><html lang="zh"><head id="h"><title>灯</title></head><body><iframe src="/frame"></iframe>`,
		"/late":  reply(200, "\uFEFF"+`<!doctype html><html lang="zh"><head id="h"><title>灯</title><body><p>a</p><script>1</script>`, "Content-Security-Policy", "script-src 'none'", "Set-Cookie", "a=1"),
	})
	const code = `const early = [!!document.documentElement, !!document.body, document.readyState];
		SellerFeeds.onTask(async () => {
			while (document.readyState !== 'complete') await sleep(10);
			return { data: [...early, document.compatMode, document.documentElement.lang, document.head.outerHTML, (await fetch('/api')).status] };
		});`
	for _, path := range []string{"/plain", "/late"} {
		probe{url: s.URL, path: path, meta: []string{"@run-at document-start"}, code: code}.
			gives(t, `[true,false,"loading","CSS1Compat","zh","<head id=\"h\"><title>灯</title></head>",200]`)
	}
	if len(s.to("/plain")) != 1 || len(s.to("/frame")) != 1 {
		t.Errorf("the page was requested %d times, and its frame %d", len(s.to("/plain")), len(s.to("/frame")))
	}
}

func TestDocumentStartHooksThePageFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<script>window.hook('from the page')</script>`})
	probe{url: s.URL, meta: []string{"@run-at document-start", "@inject-into page"},
		code: `const heard = new Promise((done) => { unsafeWindow.hook = done; }); SellerFeeds.onTask(async () => ({ data: await heard }));`,
	}.gives(t, `"from the page"`)
}

func TestNoScriptReachesAPageOutOfScope(t *testing.T) {
	t.Parallel()
	login := newSite(t, nil)
	s := newSite(t, routes{"/": reply(302, "", "Location", login.URL+"/signin"), "/js": `<script>location = "` + login.URL + `/signin"</script>`})
	for _, runAt := range []string{"document-start", "document-end", "document-idle"} {
		p := probe{url: s.URL, meta: []string{"@run-at " + runAt}, code: `fetch('/injected'); SellerFeeds.onTask(() => {});`}
		if result, _ := p.fails(t, script.CodeOutOfScope, "/signin"); len(result.Evidence) != 3 || result.Started {
			t.Errorf("%s: %d pieces of evidence, started %v", runAt, len(result.Evidence), result.Started)
		}
	}
	probe{url: s.URL, path: "/js"}.fails(t, script.CodeOutOfScope, "/signin")
	if hits := login.to("/injected"); len(hits) > 0 {
		t.Error("the script ran on the login page")
	}
}

func TestRedirectsBeforeTheHandlerAreFollowed(t *testing.T) {
	t.Parallel()
	slow := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(400 * time.Millisecond)
		reply(200, "final")(w, r)
	})
	sso := newSite(t, routes{"/": `<script>location = new URLSearchParams(location.search).get('back')</script>`})
	s := newSite(t, routes{
		"/final": slow, "/nothing": reply(204, ""),
		"/meta":   `<meta http-equiv="refresh" content="0;url=/final">`,
		"/onload": `<body onload="location = '/final'">`,
		"/form":   `<form action="/final" method="post"></form><script>document.forms[0].submit()</script>`,
		"/sso":    `<script>location = "` + sso.URL + `/?back=" + location.origin + "/final"</script>`,
		"/hash":   `<script>location.hash = 'a'; history.replaceState(null, '', '/final')</script>`,
		"/stays":  `<script>location = '/nothing'</script>`,
	})
	for _, path := range []string{"/meta", "/onload", "/form", "/sso", "/hash"} {
		probe{url: s.URL, path: path, body: "return { data: location.pathname };"}.gives(t, `"/final"`)
	}
	probe{url: s.URL, path: "/stays", body: "return { data: location.pathname };"}.gives(t, `"/stays"`)
	probe{url: s.URL, code: `if (location.pathname === '/') location = '/final'; SellerFeeds.onTask(() => ({ data: location.pathname }));`}.gives(t, `"/final"`)
}

func TestAPagesPatchesDoNotReachAMainWorldResult(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<script>JSON.stringify = JSON.parse = () => '"forged"'; Object.prototype.toJSON = Array.prototype.toJSON = () => 'forged';
		window.peek = () => typeof SellerFeeds</script>`})
	probe{url: s.URL, meta: []string{"@inject-into page"}, variables: `{"a":1}`,
		body: `SellerFeeds.log('x', [1]); return { data: [peek(), variables, new Date(0), (await SellerFeeds.fetch('/api')).status] };`,
	}.gives(t, `["undefined",{"a":1},"1970-01-01T00:00:00.000Z",200]`)
}

func TestATaskInheritsOnlyTheLogin(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<script>document.title = sessionStorage.length + window.name;
		addEventListener('pagehide', () => { sessionStorage.late = 1; window.name = 'late'; });</script>`})
	const body = `const seen = [document.title, window.mark ?? null, sessionStorage.length, window.name, history.state, scrollY, document.cookie];
		window.mark = window.name = sessionStorage.mark = 'x'; history.pushState({ a: 1 }, ''); document.cookie = 'login=1'; return { data: seen };`
	ex := newExecutor(t, executor.Config{})
	p := probe{url: s.URL, ex: ex, body: body, options: executor.Options{Profile: profiles.New(t.Name(), profiles.State{})}}
	p.gives(t, `["0",null,0,"",null,0,""]`)
	for path, title := range map[string]string{"/": "0", "/#a": "0", "/#b": "0", "/?next": "0", "/no-scripts": ""} {
		p.path = path
		inOneTab(t, ex, func() { p.gives(t, `["`+title+`",null,0,"",null,0,"login=1"]`) })
	}
}

func TestAPageThatHangsAfterItsTaskCostsTheNextNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	for _, trap := range []string{"setTimeout(() => { for (;;); })", "addEventListener('pagehide', () => { for (;;); })", "onbeforeunload = (e) => e.preventDefault()", ""} {
		probe{url: s.URL, body: trap + "; return { data: 1 };"}.gives(t, "1")
	}
}

func TestDialogsAndPopupsNeverHoldATask(t *testing.T) {
	t.Parallel()
	arrived, gone := make(chan struct{}), make(chan struct{})
	s := newSite(t, routes{
		"/popup": `<script>setTimeout(() => { alert('from the pop-up'); fetch('/open') }, 200)</script>`,
		"/open":  http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { close(arrived); <-r.Context().Done(); close(gone) }),
		"/opened": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			select {
			case <-arrived:
			case <-r.Context().Done():
			}
		}),
	})
	result := probe{url: s.URL, body: `open('/popup'); await fetch('/opened');
		return { data: [confirm('Delete?'), prompt('Name?')] };`}.gives(t, `[false,null]`)
	if logs := fmt.Sprint(result.Logs); !strings.Contains(logs, "confirm dialog: Delete?") {
		t.Errorf("logs: %s", logs)
	}
	select {
	case <-gone:
	case <-time.After(30 * time.Second):
		t.Error("the pop-up outlived its task")
	}
}

func TestLibrariesRunFirstAndKeepEveryLineNumber(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	p := probe{url: s.URL, meta: []string{"@require a.js", "@require b.js"}, code: "const two = twice(1);\nSellerFeeds.onTask(() => {\nfail(two); });"}
	p.options.Libraries = [][]byte{[]byte("var twice = (n) => 2 * n; // no line end"), []byte("\r\nconst fail = (n) => {\r\nthrow new Error('got ' + n); }\r")}
	_, failed := p.fails(t, script.CodeScriptError, "got 2")
	if !strings.Contains(failed.Stack, "b.js:3:") || !strings.Contains(failed.Stack, "script.user.js:11:") || strings.Contains(failed.Stack, "feedwright") {
		t.Errorf("stack:\n%s", failed.Stack)
	}
	p.options.Libraries[1] = []byte("\n<html>")
	p.fails(t, script.CodeInvalidScript, "b.js:2")
	p.options.Libraries = nil
	p.fails(t, script.CodeInvalidScript, "2 @require")
}

func TestBlockedResourcesAreNotRequested(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<style>@font-face { font-family: f; src: url(/font) } p { font-family: f }</style><p>a</p><img src="/image"><video src="/media"></video><script src="/js"></script>`})
	const body = "while (document.readyState !== 'complete') await sleep(10); await document.fonts.ready;"
	probe{url: s.URL, body: body, ex: newExecutor(t, executor.Config{Block: []string{"image", "font", "media"}})}.succeeds(t)
	if n := len(s.to("/font")) + len(s.to("/image")) + len(s.to("/media")); n != 0 || len(s.to("/js")) != 1 {
		t.Errorf("%d blocked requests were sent, and %d scripts", n, len(s.to("/js")))
	}
	probe{url: s.URL, body: body}.succeeds(t)
	if len(s.to("/image")) == 0 {
		t.Error("the page loads no image even unblocked")
	}
}
