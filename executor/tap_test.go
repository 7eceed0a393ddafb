package executor_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

func TestWhatATapRecordsCanStandInForTheNetwork(t *testing.T) {
	t.Parallel()
	framed := newSite(t, routes{"/": `<script>fetch('/inner').then((r) => r.text()).then((text) => parent.postMessage(text, '*'))</script>`, "/inner": "inner"})
	s := newSite(t, routes{
		"/": reply(302, "", "Location", "/page"), "/api": "api", "/moved": reply(302, "", "Location", "/api"),
		"/page": reply(200, "<h1>\xcc\xa8\xb5\xc6</h1><script>console.error('bad', 1); missing()</script>", "Content-Type", "text/html; charset=gbk"),
	})
	var recorded sync.Map
	var mu sync.Mutex
	var notes []string
	p := probe{url: s.URL, body: `document.body.insertAdjacentHTML('beforeend', '<iframe src="` + strings.Replace(framed.URL, "127.0.0.1", "localhost", 1) + `"></iframe>');
		const inner = await new Promise((done) => addEventListener('message', (e) => done(e.data)));
		return { data: [(await Feedwright.waitFor('h1')).textContent, inner, await (await SellerFeeds.fetch('/moved')).text()] };`}
	p.options.Tap = &executor.Tap{
		OnExchange: func(e executor.Exchange) { recorded.Store(e.Request.URL, e.Response) },
		OnNote: func(n executor.Note) {
			mu.Lock()
			defer mu.Unlock()
			notes = append(notes, n.Kind+" "+strings.Split(n.Text, "\n")[0])
		},
	}
	p.gives(t, `["台灯","inner","api"]`)
	for _, want := range []string{"error bad 1", "error ReferenceError: missing is not defined", `step Feedwright.waitFor("h1")`} {
		if !slices.Contains(notes, want) {
			t.Errorf("no %q among %q", want, notes)
		}
	}

	p.options.Tap = &executor.Tap{Offline: true, Answer: func(_ context.Context, r executor.Request) (*executor.Response, error) {
		response, _ := recorded.Load(r.URL)
		kept, _ := response.(*executor.Response)
		return kept, nil
	}}
	p.gives(t, `["台灯","inner","api"]`)
	p.body = "new WebSocket(origin.replace('http', 'ws') + '/new'); await fetch('/new').catch(() => {}); await sleep(200); await SellerFeeds.fetch('/new');"
	p.fails(t, script.CodeScriptError, "offline")
	if n := len(s.to("/page")) + len(s.to("/api")) + len(framed.to("/inner")) + len(s.to("/new")); n != 3 {
		t.Errorf("the sites saw %d requests, want the recording's 3", n)
	}
}

func TestTappedTasksInARowInheritNeitherStateNorNetwork(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	p := probe{url: s.URL, ex: newExecutor(t, executor.Config{}), body: `
		const found = [document.cookie, localStorage.length, sessionStorage.length];
		document.cookie = localStorage.seen = sessionStorage.seen = 'seen=1';
		await new Promise((done) => { new WebSocket(origin.replace('http', 'ws') + '/socket').onerror = done; });
		return { data: found };`}
	online := 0
	for i, offline := range []bool{false, false, false, true, true, false, true} {
		p.name, p.options.Tap = strconv.Itoa(i), &executor.Tap{}
		if offline {
			p.options.Tap = &executor.Tap{Offline: true, Answer: func(context.Context, executor.Request) (*executor.Response, error) {
				return &executor.Response{Status: 200, Header: http.Header{"Content-Type": {"text/html"}}}, nil
			}}
		} else {
			online++
		}
		p.gives(t, `["",0,0]`)
		if n := len(s.to("/socket")); n != online {
			t.Fatalf("after task %d the site saw %d sockets, want %d", i, n, online)
		}
	}
}

func TestATapsAnswersCountAsASitesWould(t *testing.T) {
	t.Parallel()
	p := probe{url: "https://shop.example", body: "throw 1;"}
	p.options.Tap = &executor.Tap{Offline: true, Answer: func(_ context.Context, r executor.Request) (*executor.Response, error) {
		if strings.HasSuffix(r.URL, "/down") {
			return nil, errors.New("down")
		}
		return &executor.Response{Status: 429, Header: http.Header{"retry-after": {"9"}}}, nil
	}}
	if result, _ := p.fails(t, script.CodeRateLimited, "429"); result.RetryAfter != 9*time.Second {
		t.Errorf("the wait is %s", result.RetryAfter)
	}
	p.path = "/down"
	p.fails(t, script.CodeNetworkError, "CONNECTION_FAILED")
}

func TestAnAnswerThatTheTimeOutCutsShortNeverReachesThePage(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<h1></h1><script>fetch('/slow').catch(() => { document.querySelector('h1').textContent = 'cut' + ' short'; })</script>`})
	p := probe{url: s.URL, body: `await new Promise(() => {})`}
	p.options.Timeout = 3 * time.Second
	p.options.Tap = &executor.Tap{Answer: func(ctx context.Context, r executor.Request) (*executor.Response, error) {
		if strings.HasSuffix(r.URL, "/slow") {
			<-ctx.Done()
		}
		return nil, ctx.Err()
	}}
	result, _ := p.fails(t, script.CodeTimeout, "")
	for _, f := range result.Evidence {
		if strings.Contains(string(f.Content), "cut short") {
			t.Errorf("the page saw its request fail: %s", f.Content)
		}
	}
}

func TestATapGetsTheCookiesOfACancelledTask(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": reply(200, "<h1>Home</h1>", "Set-Cookie", "session=renewed; HttpOnly")})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var cookies []profiles.Cookie
	call := probe{url: s.URL, body: `SellerFeeds.log('now'); await new Promise(() => {});`}.call(t)
	_, err := shared.Run(ctx, call, executor.Options{
		Timeout: time.Minute, OnEvent: func(executor.Event) { cancel() },
		Tap: &executor.Tap{OnCookies: func(left []profiles.Cookie) { cookies = left }},
	})
	if !errors.Is(err, context.Canceled) || len(cookies) != 1 || cookies[0].Value != "renewed" {
		t.Errorf("the task ended with %v and the cookies %v", err, cookies)
	}
}
