package webclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwright/feedwright/internal/kit/sysproxy"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

type memoryJar struct{ cookies []profiles.Cookie }

func (j *memoryJar) Cookies() ([]profiles.Cookie, error) { return slices.Clone(j.cookies), nil }

func (j *memoryJar) SetCookies(cookies []profiles.Cookie) error {
	j.cookies = append(j.cookies, cookies...)
	return nil
}

// rig is one server that answers for shop.test and other.test, and a client that may reach both.
type rig struct {
	*Client
	server *httptest.Server
	hits   atomic.Int64
}

func newRig(t *testing.T, handler http.HandlerFunc) *rig {
	t.Helper()
	r := &rig{}
	r.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.hits.Add(1)
		handler(w, request)
	}))
	t.Cleanup(r.server.Close)
	r.use(t, Config{})
	return r
}

func (r *rig) use(t *testing.T, config Config) {
	address := r.server.Listener.Addr().String()
	config.Jar, config.HostMap = &memoryJar{}, map[string]string{"shop.test": address, "other.test": address, "outside.test": address}
	r.Client = New(config)
	t.Cleanup(r.Close)
}

func scope(t *testing.T, connect string) Scope {
	t.Helper()
	s, err := script.Parse([]byte("// ==UserScript==\n// @name n\n// @match http://shop.test/*\n// @connect " + connect + "\n// ==/UserScript==\n"))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (r *rig) do(t *testing.T, request Request) (*Reply, error) {
	t.Helper()
	request.URL = cmp.Or(request.URL, "http://shop.test/")
	return r.Do(t.Context(), scope(t, "other.test"), request)
}

func (r *rig) gives(t *testing.T, request Request, want string) {
	t.Helper()
	if reply, err := r.do(t, request); err != nil {
		t.Errorf("%s %s: %v", request.Method, request.URL, err)
	} else if string(reply.Body) != want {
		t.Errorf("%s %s: got %q, want %q", request.Method, request.URL, reply.Body, want)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

// redirector answers /STATUS?TO with that redirect, and anything else with what it was sent.
func redirector(w http.ResponseWriter, r *http.Request) {
	if status, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
		w.Header().Set("Location", cmp.Or(r.URL.RawQuery, r.URL.Path))
		w.Header().Set("Set-Cookie", "hop=1")
		w.WriteHeader(status)
		return
	}
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, "%s|%s|%s|%s|%s", r.Method, body, r.Header.Get("Content-Type"), r.Header.Get("Authorization"), r.Header.Get("Cookie"))
}

func TestRedirectsFollowTheFetchStandard(t *testing.T) {
	t.Parallel()
	r := newRig(t, redirector)
	for _, c := range []struct{ method, path, want string }{
		{"POST", "301?/end", "GET|||key|own=1; hop=1"},
		{"POST", "302?/end", "GET|||key|own=1; hop=1"},
		{"PUT", "302?/end", "PUT|body|a/b|key|own=1; hop=1"},
		{"PUT", "303?/end", "GET|||key|own=1; hop=1"},
		{"post", "307?/end", "POST|body|a/b|key|own=1; hop=1"},
		{"POST", "308?//other.test/end", "POST|body|a/b||"},
		{"POST", "307?//other.test/307?//shop.test/end", "POST|body|a/b||hop=1"},
	} {
		r.use(t, Config{})
		headers := [][2]string{{"content-type", "a/b"}, {"Authorization", "key"}, {"Cookie", "own=1"}}
		r.gives(t, Request{URL: "http://shop.test/" + c.path, Method: c.method, Headers: headers, Body: new("body")}, c.want)
	}
}

func TestWhatIsRefusedIsNotSent(t *testing.T) {
	t.Parallel()
	r := newRig(t, redirector)
	for words, c := range map[string]struct {
		Request
		hits int64
	}{
		"@connect outside.test": {Request{URL: "http://shop.test/302?//outside.test/"}, 1},
		"not an http":           {Request{URL: "http://shop.test/302?ftp://shop.test/"}, 1},
		"in a loop":             {Request{URL: "http://shop.test/302"}, maxRedirects + 1},
		"not a method":          {Request{Method: "CONNECT"}, 0},
		"cannot have a body":    {Request{Body: new("a")}, 0},
		"header name":           {Request{Headers: [][2]string{{"a b", "c"}}}, 0},
		"outside Latin-1":       {Request{Headers: [][2]string{{"X-Shop", "灯"}}}, 0},
	} {
		r.hits.Store(0)
		_, err := r.do(t, c.Request)
		if wantError(t, err, words); r.hits.Load() != c.hits {
			t.Errorf("%s: %d requests, want %d", words, r.hits.Load(), c.hits)
		}
	}
}

func TestThePathIsSentAsWritten(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RequestURI) })
	paths := []string{"/a|b?c|d", "/a%2Fb[0]", "/%e7%81%af", "/a?", "//a"}
	for _, path := range paths {
		r.gives(t, Request{URL: "http://shop.test" + path}, path)
	}
	r.use(t, Config{Route: sysproxy.NewRoute(sysproxy.Settings{HTTP: r.server.URL})})
	r.config.HostMap = nil // a mapped host goes past the proxy
	for _, path := range paths {
		r.gives(t, Request{URL: "http://shop.test" + path}, "http://shop.test"+path)
	}
}

func TestAWildcardStopsAtANameForLoopback(t *testing.T) {
	t.Parallel()
	r := newRig(t, redirector)
	r.gives(t, Request{URL: "http://other.test/"}, "GET||||") // leaves a connection that could be borrowed
	for _, address := range []string{"http://other.test/", r.server.URL, "http://shop.test/302?//other.test/"} {
		_, err := r.Do(t.Context(), scope(t, "*"), Request{URL: address})
		wantError(t, err, "// @connect ")
	}
	if r.hits.Load() != 2 {
		t.Errorf("%d requests, want only the two to named hosts", r.hits.Load())
	}
}

func TestAForbiddenAddressIsRefusedThoughNamed(t *testing.T) {
	t.Parallel()
	r := newRig(t, redirector)
	r.use(t, Config{Forbidden: []netip.AddrPort{netip.MustParseAddrPort(r.server.Listener.Addr().String())}})
	_, err := r.do(t, Request{})
	if wantError(t, err, "debugging endpoint"); r.hits.Load() != 0 || !r.Forbids(t.Context(), r.server.URL) {
		t.Errorf("%d requests, or pages may go there", r.hits.Load())
	}
}

func TestAReplyThatNeverEndsGoesWithItsTask(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "begun")
		w.(http.Flusher).Flush()
		cancel()
		<-r.Context().Done()
	})
	if _, err := r.Do(ctx, scope(t, "self"), Request{URL: "http://shop.test/"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
