package executor_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

func TestProxies(t *testing.T) {
	t.Parallel()
	echo := routes{"/a": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { reply(200, r.Host+r.URL.Path+r.URL.RawQuery)(w, r) })}
	plain, secure := newSite(t, echo), unstartedSite(t, echo)
	secure.StartTLS()
	ex := newExecutor(t, executor.Config{Insecure: true})
	web := passwordProxy(t, echo["/a"].(http.HandlerFunc), secure)
	for scheme, socks := range map[string]string{"http": socksProxy(t, plain), "https": socksProxy(t, secure)} {
		through := func(proxy string) probe {
			profile := profiles.New(scheme, profiles.State{})
			profile.Settings.Proxy = proxy
			return probe{url: scheme + "://shop.test", path: "/a", ex: ex, options: executor.Options{Profile: profile},
				body: "return { data: [document.body.textContent, await (await SellerFeeds.fetch('/a?pi')).text()] };"}
		}
		for _, proxy := range []string{"http://li:p%40ss@" + web, "socks5://" + socks} {
			through(proxy).gives(t, `["shop.test/a","shop.test/api"]`)
		}
		for _, proxy := range []string{"http://li:wrong@" + web, "http://" + web} {
			p := through(proxy)
			if result, _ := p.fails(t, script.CodeNetworkError, "user name and password"); result.Started {
				t.Errorf("%s through %s: the script ran", scheme, proxy)
			}
			p.meta, p.body = []string{offscreen}, fmt.Sprintf("await SellerFeeds.fetch('%s/a');", p.url)
			p.fails(t, script.CodeScriptError, "the proxy refused")
		}
	}
}

// passwordProxy answers plain requests itself, and leads every tunnel to one site.
func passwordProxy(t *testing.T, answer http.HandlerFunc, to *site) (address string) {
	t.Helper()
	serve := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("li:p@ss")):
			reply(407, "who?", "Proxy-Authenticate", `Basic realm="proxy"`)(w, r)
		case r.Method != http.MethodConnect:
			answer(w, r)
		default:
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
				splice(t, conn, to)
			}
		}
	})
	return newSite(t, routes{"": serve, "/a": serve}).Listener.Addr().String()
}

// socksProxy leads every connection that asks for a host by name to one site.
func socksProxy(t *testing.T, to *site) (address string) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	serve := func(conn net.Conn) {
		defer conn.Close()
		read := func(n int) []byte {
			b := make([]byte, n)
			_, _ = io.ReadFull(conn, b)
			return b
		}
		read(int(read(2)[1]))
		_, _ = conn.Write([]byte{5, 0})
		if request := read(5); request[3] == 3 {
			read(int(request[4]) + 2)
			_, _ = conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
			splice(t, conn, to)
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

func splice(t *testing.T, conn net.Conn, to *site) {
	defer conn.Close()
	far, err := new(net.Dialer).DialContext(t.Context(), "tcp", to.Listener.Addr().String())
	if err != nil {
		return
	}
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, conn)
	}()
	_, _ = io.Copy(conn, far)
}
