package executor_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

func TestTrustedTypesBindThePageAndNotTheScript(t *testing.T) {
	t.Parallel()
	const policy = "require-trusted-types-for 'script'"
	const page = `<p></p><script>addEventListener('try', () => {
		try { document.body.innerHTML = 'the page wrote'; } catch (error) { document.title = [error.name, trustedTypes.defaultPolicy]; } })</script>`
	s := newSite(t, routes{"/header": reply(200, page, "Content-Security-Policy", policy), "/tag": `<meta http-equiv="Content-Security-Policy" content="` + policy + `">` + page})
	for _, path := range []string{"/header", "/tag"} {
		probe{url: s.URL, path: path, body: `document.body.innerHTML = new DOMParser().parseFromString('<b>1</b>', 'text/html').body.innerHTML;
			dispatchEvent(new Event('try')); return { data: [document.body.textContent, document.title] };`}.gives(t, `["1","TypeError,"]`)
	}
}

// "make test-old-browser" runs the second half.
func TestAPagesPolicyStopsNoScriptOrTheBrowsersAgeIsNamed(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": reply(200, "<p></p>", "Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'; trusted-types own")})
	browser, err := shared.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	probe{url: s.URL, body: "await sleep(0); return { data: [eval('1'), new Function('return 2')()] };"}.gives(t, "[1,2]")
	for _, forbidden := range []string{"(document.body.innerHTML = '1')", "(await fetch('/api')).ok"} {
		p := probe{url: s.URL, body: "return { data: [Number(" + forbidden + "), typeof window.SellerFeeds] };"}
		if browser.Limit() == "" {
			p.gives(t, `[1,"object"]`)
			continue
		}
		p.fails(t, script.CodeScriptError, "version 151 or later")
		p.body = `const reported = new Promise((done) => addEventListener('securitypolicyviolation', done)); try { ` + forbidden + ` } catch { await reported; }`
		if warnings := p.succeeds(t).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "version 151 or later") {
			t.Errorf("%s, with its error swallowed: the warnings are %q", forbidden, warnings)
		}
	}
}

// standInBrowser answers each command with a version.
func standInBrowser(product string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		ctx := context.WithoutCancel(r.Context())
		for command := new(struct{ ID int }); wsjson.Read(ctx, conn, command) == nil; {
			_ = conn.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"id":%d,"result":{"product":%q}}`, command.ID, product))
		}
	}
}

// inspectMode serves what a browser does whose debugging was turned on at chrome://inspect.
func inspectMode(t *testing.T, socket http.HandlerFunc) executor.Config {
	t.Helper()
	return executor.Config{CDPURL: newSite(t, routes{"/json/version": reply(404, ""), "/devtools/browser": socket}).URL}
}

func TestABrowsersVersionIsChecked(t *testing.T) {
	t.Parallel()
	_, err := newExecutor(t, inspectMode(t, standInBrowser("HeadlessChrome/125.0.6422.60"))).Start(t.Context())
	wantFailure(t, err, script.CodeBrowserUnavailable, "HeadlessChrome/125.0.6422.60, and Feedwright needs version 126 or later")
	for product, limited := range map[string]bool{"Chrome/126.0.1.2": true, "Edg/150.0.1.2": true, "Chrome/151.0.1.2": false, "Other/1.0": false} {
		browser, err := newExecutor(t, inspectMode(t, standInBrowser(product))).Start(t.Context())
		if err != nil || strings.Contains(browser.Limit(), "version 151") != limited {
			t.Errorf("%s: the limit is %q, and the error %v", product, browser.Limit(), err)
		}
	}
}

func TestABrowserThatAsksItsUser(t *testing.T) {
	t.Parallel()
	for _, answer := range []http.HandlerFunc{reply(403, "Connection rejected"), silence} {
		config := inspectMode(t, answer)
		config.StartTimeout = 2 * time.Second
		_, err := newExecutor(t, config).Start(t.Context())
		wantFailure(t, err, script.CodeBrowserUnavailable, "choose Allow")
	}
	_, err := newExecutor(t, inspectMode(t, reply(404, ""))).Start(t.Context())
	wantFailure(t, err, script.CodeBrowserUnavailable, "cannot reach a browser")
}
