package executor_test

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

func TestFetchSharesThePagesCookies(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/":       reply(200, "", "Set-Cookie", "sid=1; HttpOnly; SameSite=Strict"),
		"/set":    reply(200, "", "Set-Cookie", `cart={"名":1}`),
		"/logout": reply(200, "", "Set-Cookie", "sid=; Max-Age=0"),
	})
	probe{url: s.URL, body: `const set = await SellerFeeds.fetch('/set'); await SellerFeeds.fetch('/logout'); await SellerFeeds.fetch('/after');
		return { data: [set.headers.get('set-cookie'), document.cookie] };`}.gives(t, `[null,"cart={\"名\":1}"]`)
	if before, after := s.to("/set")[0].Header.Get("Cookie"), s.to("/after")[0].Header.Get("Cookie"); before != "sid=1" || after != `cart={"名":1}` {
		t.Errorf("sent %q, then %q", before, after)
	}
}

func TestFetchCarriesManyAndLargeReplies(t *testing.T) {
	t.Parallel()
	var arrived atomic.Int64
	all := make(chan struct{})
	s := newSite(t, routes{"/big": "x" + strings.Repeat("灯", 1<<20), "/echo": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == 50 {
			close(all)
		}
		<-all
		fmt.Fprint(w, r.URL.RawQuery)
	})})
	probe{url: s.URL, meta: []string{offscreen}, body: `const get = (path) => SellerFeeds.fetch('` + s.URL + `' + path);
		const numbers = await Promise.all(Array.from({ length: 200 }, async (_, i) => (await get('/echo?' + i)).json()));
		return { data: [numbers.every((n, i) => n === i), ...await Promise.all([1, 2, 3].map(async () => await (await get('/big')).text() === 'x' + '灯'.repeat(1 << 20)))] };`}.gives(t, `[true,true,true,true]`)
}

func TestAReplyKeepsEveryByteInOldAndNewBrowsers(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/bytes": reply(200, "\x00\x7f\x80\xff")})
	for _, first := range []string{"", "delete Uint8Array.fromBase64;"} {
		probe{url: s.URL, body: first + `const reply = await SellerFeeds.fetch('/bytes');
			new Uint8Array(await reply.arrayBuffer()).fill(1);
			return { data: [...new Uint8Array(await reply.arrayBuffer())] };`}.gives(t, `[0,127,128,255]`)
	}
}

func TestFetchRejectionsNameTheCause(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	for call, words := range map[string]string{
		`'https://other.example/'`:                   "@connect other.example",
		`'file:///etc/hostname'`:                     "not an http or https URL",
		`'/', { method: 'POST', body: {} }`:          "JSON.stringify",
		`'/', { headers: { 'X-A': 'a\r\nX-B: b' } }`: "X-A",
		`'/').then((reply) => reply.json()`:          "(HTTP 200) is not JSON",
	} {
		probe{url: s.URL, body: "await SellerFeeds.fetch(" + call + ");"}.fails(t, script.CodeScriptError, words)
	}
}

func TestTheSandboxHasNoWayOut(t *testing.T) {
	t.Parallel()
	const html = "document.body.innerHTML = "
	for name, code := range map[string]string{
		"fetch":          "await fetch(out, { mode: 'no-cors' })",
		"XHR":            "const x = new XMLHttpRequest(); x.open('GET', out); x.send()",
		"beacon":         "navigator.sendBeacon(out)",
		"EventSource":    "new EventSource(out)",
		"WebSocket":      "new WebSocket(out.replace('http', 'ws'))",
		"WebTransport":   "await new WebTransport(out.replace('http', 'https')).ready",
		"import":         "await import(out)",
		"image":          "new Image().src = out",
		"style":          html + "`<style>@import url(${out});</style>`",
		"frame":          html + "`<iframe src=${out}></iframe>`",
		"form":           html + "`<form action=${out} method=post></form>`; document.forms[0].submit()",
		"worker":         "new Worker(URL.createObjectURL(new Blob([`fetch('${out}')`])))",
		"preconnect":     html + "`<link rel=preconnect href=${out}><link rel=prefetch href=${out}>`",
		"pop-up":         "open(out)",
		"navigation":     "location = out",
		"top navigation": "top.location = out",
		"refresh":        html + "`<meta http-equiv=refresh content='0;url=${out}'>`",
		"WebRTC":         "await call(RTCPeerConnection)",
		"framed WebRTC":  "await call(document.body.appendChild(document.createElement('iframe')).contentWindow.RTCPeerConnection)",
		"nested WebRTC":  html + "`<iframe srcdoc=\"<script>const out = '${out}'; (${call})(RTCPeerConnection)</script>\"></iframe>`",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address, touched := tripwire(t)
			_, err := probe{name: "Escape", url: "http://" + address, meta: []string{offscreen}, body: `const out = 'http://` + address + `/';
				const call = async (Connection) => { const c = new Connection({ iceServers: [{ urls: out.replace('http://', 'stun:').slice(0, -1) }] }); c.createDataChannel(''); await c.setLocalDescription(); };
				(async () => { ` + code + ` })().catch(() => {}); await sleep(300);`}.run(t)
			if err != nil {
				wantFailure(t, err, script.CodeNavigated, "sandbox")
			}
			if touched() {
				t.Error("it reached the network")
			}
		})
	}
	t.Run("but SellerFeeds.fetch", func(t *testing.T) {
		t.Parallel()
		address, touched := tripwire(t)
		probe{url: "http://" + address, meta: []string{offscreen}, body: "await SellerFeeds.fetch('http://" + address + "').catch(() => {});"}.succeeds(t)
		if !touched() {
			t.Error("the tripwire notices nothing")
		}
	})
}

// tripwire notices any TCP connection or UDP packet.
func tripwire(t *testing.T) (address string, touched func() bool) {
	t.Helper()
	var config net.ListenConfig
	tcp, err := config.Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tcp.Close() })
	udp, err := config.ListenPacket(t.Context(), "udp", tcp.Addr().String())
	if err != nil {
		return tripwire(t) // that port is taken for UDP
	}
	t.Cleanup(func() { _ = udp.Close() })
	var connected atomic.Bool
	go func() {
		if conn, err := tcp.Accept(); err == nil {
			connected.Store(true)
			_ = conn.Close()
		}
	}()
	return tcp.Addr().String(), func() bool {
		_ = udp.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
		_, _, err := udp.ReadFrom(make([]byte, 1))
		return err == nil || connected.Load()
	}
}

func TestTheSandboxHasThePlatformAndNoMemory(t *testing.T) {
	t.Parallel()
	p := probe{url: "https://shop.example", meta: []string{offscreen}, body: `
		const refused = (use) => { try { use(); return false; } catch { return true; } };
		const seen = [globalThis.mark ?? null, [].mark ?? null, window.name, history.state, typeof chrome, eval('1'),
			refused(() => parent.document), parent.length, refused(() => localStorage), refused(() => document.cookie), refused(() => indexedDB.open('a')),
			new DOMParser().parseFromString('<b>灯</b>', 'text/html').body.textContent, (await crypto.subtle.digest('SHA-1', new Uint8Array())).byteLength];
		globalThis.mark = Array.prototype.mark = window.name = 'x'; history.pushState('x', ''); onpagehide = () => { window.name = 'late'; };
		document.head.innerHTML = '<meta http-equiv="Content-Security-Policy" content="script-src none">';
		await new Promise(requestAnimationFrame); return { data: seen };`}
	for range 3 {
		p.gives(t, `[null,null,"",null,"undefined",1,true,1,true,true,true,"灯",20]`)
	}
}

// It runs alone, because only quick tasks get a second sandbox.
func TestQuickTasksTakeTurnsInTwoSandboxesThatKeepNothing(t *testing.T) {
	s := newSite(t, routes{"/login": reply(200, "", "Set-Cookie", "session=1")})
	ex := newExecutor(t, executor.Config{})
	p := probe{url: s.URL, ex: ex, meta: []string{offscreen}, body: `await SellerFeeds.fetch('` + s.URL + `/login');
		const seen = globalThis.mark ?? null; globalThis.mark = 1; return { data: [seen] };`}
	eventually(t, "two sandboxes take turns", func() bool {
		for range 10 {
			p.gives(t, `[null]`)
		}
		before, _ := ex.WaitingTabs()
		p.gives(t, `[null]`)
		after, _ := ex.WaitingTabs()
		if len(after) > 2 {
			t.Fatalf("%d sandboxes wait for one task at a time", len(after))
		}
		return len(before) == 2 && slices.Equal(after, []string{before[1], before[0]})
	})
	for _, hit := range s.to("/login") {
		if cookie := hit.Header.Get("Cookie"); cookie != "" {
			t.Fatalf("a task sent an earlier one's cookie %s", cookie)
		}
	}
}

func TestASandboxWaitsLongerForItsNextTaskThanAPageDoes(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	ex := newExecutor(t, executor.Config{})
	eventually(t, "a sandbox outlasts a page that was used after it", func() bool {
		probe{url: s.URL, ex: ex, meta: []string{offscreen}, body: `return { data: [1] };`}.gives(t, `[1]`)
		sandbox, _ := ex.WaitingTabs()
		probe{url: s.URL, ex: ex, body: `return { data: [1] };`}.gives(t, `[1]`)
		var parked []string
		eventually(t, "a tab is closed", func() bool {
			parked, _ = ex.WaitingTabs()
			return len(parked) < 2
		})
		return len(parked) == 1 && slices.Equal(parked, sandbox)
	})
}

func TestLeavingTheSandboxFailsTheTaskAndNotTheNext(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	p := probe{url: s.URL, meta: []string{offscreen}, options: executor.Options{Timeout: 15 * time.Second}}
	for _, leave := range []string{"location.reload()", "location = '" + s.URL + "'", "location = 'about:blank?'"} {
		p.body = leave + "; await new Promise(() => {});"
		p.fails(t, script.CodeNavigated, "sandbox")
	}
	for _, trap := range []string{"onpagehide = () => { for (;;); }", "setTimeout(() => { location.reload(); })", ""} {
		p.body = trap + "; return { data: 1 };"
		p.gives(t, "1")
	}
}

func TestLongNumbersKeepTheirDigits(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/order": `{"id":7615917337495251231,"list":[-9007199254740993,9007199254740991,1e21,0.12345678901234567890],"text":"7615917337495251231"}`})
	wantNoWarning(t, probe{url: s.URL, variables: `{"shop":{"id":7615917337495251231}}`,
		body: `const order = await (await SellerFeeds.fetch('/order')).json(); order.list[2] = typeof order.list[2]; return { data: [variables.shop.id, order] };`,
	}.gives(t, `["7615917337495251231",{"id":"7615917337495251231","list":["-9007199254740993",9007199254740991,"number",0.12345678901234568],"text":"7615917337495251231"}]`))
	result := probe{url: s.URL, body: `return { data: { id: 7615917337495251231 } };`}.succeeds(t)
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], `"id"`) {
		t.Errorf("warnings: %q", result.Warnings)
	}
}

func TestAReplyThatCannotBeDecodedIsAWarning(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/gbk": reply(200, "\xcc\xa8\xb5\xc6", "Content-Type", "text/html")})
	result := probe{url: s.URL, body: `await (await SellerFeeds.fetch('/gbk')).text();`}.succeeds(t)
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "read as utf-8") {
		t.Errorf("warnings: %q", result.Warnings)
	}
	wantNoWarning(t, probe{url: s.URL, body: `return { data: new TextDecoder('gbk').decode(await (await SellerFeeds.fetch('/gbk')).arrayBuffer()) };`}.gives(t, `"台灯"`))
}
