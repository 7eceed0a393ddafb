package executor_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

func TestEachFailureHasItsCode(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/empty":    reply(204, ""),
		"/download": reply(200, "a,b", "Content-Disposition", "attachment"),
		"/loop":     reply(302, "", "Location", "/loop"),
		"/reloads":  "<script>location.reload()</script>",
		"/basic":    reply(401, "who?", "WWW-Authenticate", `Basic realm="shop"`),
		"/bare403":  reply(403, ""),
		"/gone":     reply(404, ""),
	})
	const throw = "throw new Error('no title');"
	for name, c := range map[string]struct {
		probe
		code     script.Code
		words    string
		evidence int
	}{
		"204":             {probe{path: "/empty"}, script.CodeNetworkError, "HTTP 204", 0},
		"download":        {probe{path: "/download"}, script.CodeNetworkError, "download", 0},
		"redirect loop":   {probe{path: "/loop"}, script.CodeNetworkError, "loop", 0},
		"reload loop":     {probe{path: "/reloads"}, script.CodeNetworkError, "more than 20", -1},
		"basic":           {probe{path: "/basic", body: throw}, script.CodeBlocked, "/basic answered HTTP 401", 3},
		"empty 403":       {probe{path: "/bare403", body: throw}, script.CodeBlocked, "no title", 2},
		"empty 404":       {probe{path: "/gone", body: throw}, script.CodeScriptError, "no title", 2},
		"own code":        {probe{body: "throw Object.assign(new Error('captcha'), { code: 'blocked' });"}, script.CodeBlocked, "captcha", 3},
		"other code":      {probe{body: "throw { message: 'm', code: 'crashed' };"}, script.CodeScriptError, "m", 3},
		"thrown text":     {probe{body: "throw '请先登录';"}, script.CodeScriptError, "请先登录", 3},
		"thrown nothing":  {probe{body: "throw undefined;"}, script.CodeScriptError, "undefined", 3},
		"top level":       {probe{code: "await null; missing();"}, script.CodeScriptError, "missing is not defined", 3},
		"no handler":      {probe{code: "1"}, script.CodeNoHandler, "onTask", 3},
		"reload":          {probe{body: "location.reload(); await new Promise(() => {});"}, script.CodeNavigated, "not called again", 3},
		"BigInt":          {probe{body: "return { data: 1n };"}, script.CodeInvalidResult, "BigInt", 3},
		"returned error":  {probe{body: "return new Error('x');"}, script.CodeInvalidResult, "Error", 3},
		"oversize":        {probe{body: "return { data: 'x'.repeat(65 << 20) };"}, script.CodeInvalidResult, "64 MiB", 3},
		"sandbox loop":    {probe{meta: []string{offscreen}, body: "for (;;);", options: executor.Options{Timeout: time.Second}}, script.CodeTimeout, "1s", 0},
		"sandbox handler": {probe{meta: []string{offscreen}, body: throw}, script.CodeScriptError, "no title", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.url = s.URL
			if result, _ := c.fails(t, c.code, c.words); len(result.Evidence) != c.evidence && c.evidence >= 0 {
				t.Errorf("%d pieces of evidence, want %d", len(result.Evidence), c.evidence)
			}
		})
	}
}

// expiring is a context whose time is up when the test says so.
type expiring struct {
	context.Context
	up chan struct{}
}

func (c expiring) Done() <-chan struct{} { return c.up }

func (c expiring) Err() error {
	select {
	case <-c.up:
		return context.DeadlineExceeded
	default:
		return nil
	}
}

func TestAHandlerThatRunsOutOfTimeLeavesEvidence(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	for _, forever := range []string{"await new Promise(() => {});", "for (;;);"} {
		ctx := expiring{context.WithoutCancel(t.Context()), make(chan struct{})}
		call := probe{url: s.URL, body: "SellerFeeds.log('began'); " + forever}.call(t)
		result, err := shared.Run(ctx, call, executor.Options{OnEvent: func(executor.Event) { close(ctx.up) }})
		if wantFailure(t, err, script.CodeTimeout, "while its handler was running"); len(result.Evidence) != 3 {
			t.Errorf("%s left %d pieces of evidence", forever, len(result.Evidence))
		}
	}
}

func TestRateLimitCarriesRetryAfter(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": reply(429, "slow down", "Retry-After", "7")})
	page, _ := probe{url: s.URL, body: "throw 1;"}.fails(t, script.CodeRateLimited, "429")
	api, _ := probe{url: s.URL, meta: []string{offscreen}, body: "await SellerFeeds.fetch('" + s.URL + "'); throw { message: 'busy', code: 'rate_limited' };"}.fails(t, script.CodeRateLimited, "busy")
	if page.RetryAfter != 7*time.Second || api.RetryAfter != 7*time.Second || page.Page.Status != 429 {
		t.Errorf("waits %s and %s, page %+v", page.RetryAfter, api.RetryAfter, page.Page)
	}
}

func TestAPageThatNeverAnswers(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": silence})
	probe{url: s.URL, ex: newExecutor(t, executor.Config{LoadTimeout: time.Second})}.fails(t, script.CodeNetworkError, "time limit for loading")
}

func TestABadCertificateNeedsInsecure(t *testing.T) {
	t.Parallel()
	s := unstartedSite(t, nil)
	s.EnableHTTP2 = true
	s.StartTLS()
	const url = "https://shop.test"
	hosts := map[string]string{"Shop.test": s.Listener.Addr().String()}
	strict := newExecutor(t, executor.Config{HostMap: hosts})
	probe{url: url, ex: strict}.fails(t, script.CodeNetworkError, "setting insecure")
	probe{url: url, ex: strict, meta: []string{offscreen}, body: "await SellerFeeds.fetch('" + url + "');"}.fails(t, script.CodeScriptError, "setting insecure")

	var notices []string
	lax := newExecutor(t, executor.Config{HostMap: hosts, Insecure: true, OnNotice: func(n string) { notices = append(notices, n) }})
	probe{url: url, ex: lax, body: "return { data: (await SellerFeeds.fetch('/api')).url };"}.gives(t, `"https://shop.test/api"`)
	if hit := s.to("/api")[0]; hit.ProtoMajor != 2 || hit.Host != "shop.test" || !strings.Contains(fmt.Sprint(notices), "setting insecure") {
		t.Errorf("%s to %s; notices %q", hit.Proto, hit.Host, notices)
	}
}

func TestCancelAndClose(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	ex := newExecutor(t, executor.Config{})
	call := probe{url: s.URL, body: "SellerFeeds.log('began'); await new Promise(() => {});"}.call(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	closed := make(chan error, 1)
	for _, c := range []struct {
		ctx  context.Context
		stop func()
	}{{ctx, func() { cancel(errors.New("the user's wish")) }}, {t.Context(), func() { go func() { closed <- ex.Close() }() }}} {
		result, err := ex.Run(c.ctx, call, executor.Options{OnEvent: func(executor.Event) { c.stop() }})
		if !errors.Is(err, context.Canceled) || !result.Started || len(result.Logs) != 1 {
			t.Errorf("got %v, %+v", err, result)
		}
	}
	<-closed
	if result, err := ex.Run(t.Context(), call, executor.Options{}); !errors.Is(err, context.Canceled) || result.Started {
		t.Errorf("after Close: %v", err)
	}
}

func TestResultsAreKeptWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	result := probe{url: s.URL, body: `return { data: 'x'.repeat((4 << 20) - 100) + '😀'.repeat(99) + '\ud800' };`}.succeeds(t)
	if want := `"` + strings.Repeat("x", 4<<20-100) + strings.Repeat("😀", 99) + `\ud800"`; string(result.Data) != want {
		t.Errorf("got %d bytes, want %d", len(result.Data), len(want))
	}
	result = probe{url: s.URL, body: `return { data: { price: NaN, node: document.body, later: sleep(1), when: new Date(0), none: {} } };`}.succeeds(t)
	if len(result.Warnings) != 3 || !strings.Contains(result.Warnings[0], `"price" is NaN`) {
		t.Errorf("warnings: %q", result.Warnings)
	}
}

func TestTheLogKeepsBothEnds(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	result := probe{url: s.URL, body: `const loop = {}; loop.loop = loop; SellerFeeds.log('灯'.repeat(1e6), loop); SellerFeeds.emit('other', 'y'.repeat(1e6));
		for (let i = 2; i < 100000; i++) { SellerFeeds.log(i); SellerFeeds.emit('task-progress', { current: i, total: 99999 }); }`}.succeeds(t)
	logs := result.Logs
	if len(logs) != 2001 || logs[999].Message != "999" || !strings.Contains(logs[1000].Message, "98000") || logs[1001].Message != "99000" || logs[2000].Message != "99999" {
		t.Fatalf("%d lines; the middle: %s", len(logs), logs[min(999, len(logs)):min(1002, len(logs))])
	}
	if len(logs[0].Message) > 16<<10 || len(logs[1].Data) > 17<<10 || *result.Progress != (executor.Progress{Current: 99999, Total: 99999}) {
		t.Errorf("%d and %d bytes; progress %v", len(logs[0].Message), len(logs[1].Data), result.Progress)
	}
}

func TestSecretsAreMaskedEverywhereButInTheResult(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	const secret = "pt-9f8e7d6c5b4a"
	p := probe{url: s.URL, path: "/?t=" + secret, variables: `{"apiToken":"` + secret + `"}`, body: `const t = variables.apiToken;
		SellerFeeds.log('x'.repeat((16 << 10) - 16) + t + 'x'.repeat(99), variables); alert(t); document.body.append(t); throw new Error(t);`}
	result, failed := p.fails(t, script.CodeScriptError, "")
	if all := fmt.Sprintf("%s %v %+v %s", result.Logs, result.Page, failed, result.Evidence[1:]); strings.Contains(all, secret[:5]) {
		t.Error("the secret shows")
	}
	p.body = "return { message: variables.apiToken, data: variables.apiToken };"
	if result := p.succeeds(t); strings.Contains(result.Message, secret) || !bytes.Contains(result.Data, []byte(secret)) {
		t.Errorf("message %q, data %s", result.Message, result.Data)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	t.Parallel()
	for words, config := range map[string]executor.Config{
		"image, font and media": {Block: []string{"video"}},
		"HOST=ADDRESS:PORT":     {HostMap: map[string]string{"a": "b, MAP * c"}},
		"cdp-url must":          {CDPURL: "localhost:9222"},
		"already running":       {CDPURL: "http://127.0.0.1:9222", HostMap: map[string]string{"a": "b"}},
		"negative":              {LoadTimeout: -1},
	} {
		if _, err := executor.New(config); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v: got %v, want %q", config, err, words)
		}
	}
}
