package main

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/console"
)

func TestAConsoleSessionOutlastsARestartButNotItsToken(t *testing.T) {
	w := setup(t)
	s := w.serve("--concurrency", "0")
	restart := func() {
		s.interrupt()
		s.exits(exitOK)
		s = w.serve("--concurrency", "0")
	}
	// The cookie's name depends on the host, so the browser keeps one address while the server's port changes.
	transport := &http.Transport{DisableKeepAlives: true, Proxy: func(*http.Request) (*url.URL, error) { return url.Parse(s.url) }}
	jar, _ := cookiejar.New(nil)
	home := &url.URL{Scheme: "http", Host: "localhost:8420"}
	signedInAfter := func(method, path string) bool {
		req, _ := http.NewRequestWithContext(t.Context(), method, home.String()+path, nil)
		res, err := (&http.Client{Transport: transport, Jar: jar}).Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		return res.StatusCode == http.StatusOK && !strings.HasPrefix(res.Request.URL.Path, "/sign-in")
	}

	expect(t, "signed in by the link", signedInAfter("GET", console.SignInPath(s.token)), true)
	restart()
	expect(t, "signed in after a restart", signedInAfter("GET", "/"), true)
	stolen := jar.Cookies(home)
	expect(t, "signed in after signing out", signedInAfter("POST", "/sign-out"), false)
	restart()
	jar.SetCookies(home, stolen)
	expect(t, "signed in with a copy of that cookie", signedInAfter("GET", "/"), false)

	expect(t, "signed in again", signedInAfter("GET", console.SignInPath(s.token)), true)
	for _, token := range []string{"another-token-of-sufficient-length", s.token} {
		w.write("home/api.token", token)
		restart()
		expect(t, "signed in after a change of the token", signedInAfter("GET", "/"), false)
	}
	s.interrupt()
}
