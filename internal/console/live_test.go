package console

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/logins"
)

// liveSite has a text field, a slider, a question and a pop-up, from top to bottom. It keeps what its pages last reported.
type liveSite struct {
	url   string
	heard sync.Map
}

func (s *service) liveSite() *liveSite {
	site := &liveSite{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch r.URL.Path {
		case "/tell":
			site.heard.Store(r.URL.Query().Get("what"), true)
		case "/silent":
			site.heard.Store("a request", true)
			<-r.Context().Done()
		case "/popup":
			io.WriteString(w, `<body style="height:100vh" onclick="localStorage.token='t'; opener.tell('pop-up'); window.close()" onload="requestAnimationFrame(() => requestAnimationFrame(() => opener.tell('opened')))">`)
		default:
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "1"})
			io.WriteString(w, `<style>body{margin:0;height:300vh} body>*{display:block;margin:0;box-sizing:border-box;width:100%;height:25vh}</style>
				<script>function tell(what) { fetch('/tell?what=' + encodeURIComponent(what)); }</script>
				<body onscroll="tell('scrolled')" onload="requestAnimationFrame(() => requestAnimationFrame(() => tell('loaded')))">
				<input oninput="tell(value)"><input type=range value=0 onchange="tell('slid to ' + value)">
				<button onclick="tell('answer ' + prompt('<b>Code?</b>'))"></button><button onclick="window.open('/popup')"></button>`)
		}
	}))
	s.t.Cleanup(server.Close)
	site.url = server.URL
	_, err := s.app.Logins.Set(s.t.Context(), "shop", logins.ProfileChange{})
	s.check(err)
	return site
}

func (s *service) hears(site *liveSite, what string) {
	s.t.Helper()
	s.eventually("the site to hear "+what, func() bool {
		_, heard := site.heard.Load(what)
		return heard
	})
}

func TestTheLiveViewTakesAllThatAPersonDoes(t *testing.T) {
	s := setup(t)
	site, p := s.liveSite(), s.signedIn()
	p.resize(1280, 1000)
	p.open("/profiles/login?name=shop")
	p.find("#address").MustInput(site.url + "/").MustType(input.Enter)
	s.hears(site, "loaded")

	p.clickLive(0.5, 0.1)
	p.page.Keyboard.MustType('a', 'x', input.Backspace, 'B', '+')
	p.check(proto.InputImeSetComposition{Text: "zhong'wen", SelectionStart: 9, SelectionEnd: 9}.Call(p.page))
	p.page.MustInsertText("中文")
	s.hears(site, "aB+中文")
	p.page.KeyActions().Press(input.ControlLeft).Type('a').MustDo()
	p.find("#keys").MustEval(`() => { this.value = '粘贴'; this.select(); document.execCommand('copy'); this.value = ''; }`)
	p.page.KeyActions().Press(input.ControlLeft).Type('v').MustDo()
	s.hears(site, "粘贴")

	box := p.find("#picture").MustShape().Box()
	p.page.Mouse.MustMoveTo(box.X+5, box.Y+0.375*box.Height).MustDown(proto.InputMouseButtonLeft)
	p.check(p.page.Mouse.MoveLinear(proto.Point{X: box.X + box.Width + 10, Y: box.Y + 0.375*box.Height}, 4))
	p.page.Mouse.MustUp(proto.InputMouseButtonLeft)
	s.hears(site, "slid to 100")

	p.clickLive(0.5, 0.6)
	p.sees("<b>Code?</b>")
	p.find("#answer").MustInput("42")
	p.press("OK")
	s.hears(site, "answer 42")

	p.clickLive(0.5, 0.9)
	p.awaitLiveAddress(site.url + "/popup")
	s.hears(site, "opened")
	p.clickLive(0.5, 0.5)
	s.hears(site, "pop-up")
	p.awaitLiveAddress(site.url + "/")
	p.press("Scroll down")
	s.hears(site, "scrolled")

	p.find("#keys").MustFocus()
	p.page.KeyActions().Press(input.ShiftLeft).Type(input.Escape).MustDo()
	p.page.Keyboard.MustType(input.Enter) // the focus is on Done
	p.sees("Local storage of " + site.url + ": 1")
	p.sees("sid")
}

// dial opens a live view without a browser.
func (s *service) dial(client *http.Client, origin string) (*websocket.Conn, int) {
	conn, res, _ := websocket.Dial(s.t.Context(), s.url+"/profiles/live?name=shop", &websocket.DialOptions{ //nolint:bodyclose // Dial closes it
		HTTPClient: client, HTTPHeader: http.Header{"Origin": {origin}},
	})
	if conn != nil {
		conn.SetReadLimit(-1)
		s.t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, res.StatusCode
}

func (s *service) openLive(address string) *websocket.Conn {
	conn, _ := s.dial(s.client, s.url)
	s.check(wsjson.Write(s.t.Context(), conn, executor.Gesture{Action: executor.GestureOpen, Text: address}))
	return conn
}

// lastWords returns the last text that a view sends before it closes.
func (s *service) lastWords(conn *websocket.Conn) (last string) {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	for {
		kind, message, err := conn.Read(ctx)
		if err != nil {
			return last
		} else if kind == websocket.MessageText {
			last = string(message)
		}
	}
}

func TestTheLiveViewIsGuardedAndEndsWithItsSession(t *testing.T) {
	s := setup(t)
	site := s.liveSite()
	_, status := s.dial(s.stranger(), s.url)
	expect(t, "a stranger", status, http.StatusUnauthorized)
	_, status = s.dial(s.client, site.url)
	expect(t, "another site's page", status, http.StatusForbidden)
	if last := s.lastWords(s.openLive("file:///etc/hostname")); !strings.Contains(last, "must begin with https://") {
		t.Errorf("a file: %s", last)
	}

	conn := s.openLive(site.url + "/silent") // a first page that never answers must not hold up the next
	s.hears(site, "a request")
	s.check(wsjson.Write(t.Context(), conn, executor.Gesture{Action: executor.GestureOpen, Text: site.url}))
	s.hears(site, "loaded")
	s.post("/sign-out")
	if last := s.lastWords(conn); !strings.Contains(last, "so far is saved") {
		t.Errorf("after signing out: %s", last)
	}
	profile, err := s.app.Logins.Get(t.Context(), "shop")
	s.check(err)
	expect(t, "the saved cookies", len(profile.Cookies), 1)
}

func TestAnIdleLiveViewEnds(t *testing.T) {
	s := setup(t)
	s.console.live.idleTimeout = 300 * time.Millisecond
	if last := s.lastWords(s.openLive(s.liveSite().url)); !strings.Contains(last, "nothing happened") {
		t.Errorf("got %s", last)
	}
}
