package console

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/store/storetest"
)

// stranger has no session, and follows no redirect.
func (s *service) stranger() *http.Client {
	return &http.Client{Transport: s.client.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

func TestEveryRouteNeedsASessionAndRefusesOtherSites(t *testing.T) {
	s := setup(t)
	patterns := []string{"POST /scripts/{id}/run", "POST /scripts/{id}/run/preview"}
	for pattern := range s.console.routes() {
		patterns = append(patterns, pattern)
	}
	for _, pattern := range patterns {
		path := strings.NewReplacer("GET ", "", "POST ", "", "{$}", "", "{id}", "1", "{index}", "0", "{run}", "2").Replace(pattern)
		if !strings.HasPrefix(pattern, "POST") {
			away := s.ask(s.stranger(), http.MethodGet, path, nil).is(http.StatusSeeOther)
			expect(t, "where "+path+" leads", away.header.Get("Location"), "/sign-in?next="+url.QueryEscape(path))
			continue
		}
		s.ask(s.stranger(), http.MethodPost, path, nil, "Authorization", "Bearer wrong").is(http.StatusUnauthorized)
		s.ask(s.client, http.MethodPost, path, nil, "Sec-Fetch-Site", "same-site").is(http.StatusForbidden)
		s.ask(s.client, http.MethodPost, path, nil, "Origin", "http://127.0.0.1:1").is(http.StatusForbidden)
	}
	s.ask(s.stranger(), http.MethodGet, "/", nil, "Authorization", "Bearer "+token).is(http.StatusOK)
}

func TestSigningInAndOut(t *testing.T) {
	s := setup(t)
	signIn := func(token, next string) answer {
		return s.ask(s.stranger(), http.MethodPost, "/sign-in", url.Values{"token": {token}, "next": {next}})
	}
	for next, want := range map[string]string{"/tasks?status=failed": "/tasks?status=failed", "//example.com": "/", `/\example.com`: "/", "/\t/example.com": "/", "https://example.com": "/"} {
		in := signIn(" "+token+"\n", next).is(http.StatusSeeOther)
		expect(t, "the page after "+next, in.header.Get("Location"), want)
		if cookie := in.header.Get("Set-Cookie"); !strings.Contains(cookie, "HttpOnly; SameSite=Lax") || strings.Contains(cookie, token) {
			t.Errorf("the cookie is %s", cookie)
		}
	}
	for range maxAttempts {
		signIn("wrong", "").is(http.StatusUnauthorized, "That is not the token.")
	}
	signIn(token, "").is(http.StatusTooManyRequests, "Too many attempts.")

	stolen := s.cookie().String()
	expect(t, "the policy", s.get("/").is(http.StatusOK, "Sign out").header.Get("Content-Security-Policy"), policy)
	s.post("/sign-out").is(http.StatusOK, `type="password"`)
	s.ask(s.stranger(), http.MethodGet, "/", nil, "Cookie", stolen).is(http.StatusSeeOther)
}

func TestSigningInWorksOnAFullDisk(t *testing.T) {
	s := setup(t)
	storetest.FillDisk(t, s.store)
	for range 100 { // the first ones fit in the table's last page
		s.get(SignInPath(token)).is(http.StatusOK, "Sign out")
	}
	session, _, err := s.console.sessions.find(t.Context(), s.cookie().Value)
	s.check(err)
	expect(t, "the last session is only in memory", session.unstored, true)
	stolen := s.cookie().String()
	s.post("/sign-out").is(http.StatusOK, `type="password"`)
	s.ask(s.stranger(), http.MethodGet, "/", nil, "Cookie", stolen).is(http.StatusSeeOther)
}

func TestAttemptsAreLimitedByAddressAndForAWhile(t *testing.T) {
	g, now := newGate(token), time.Now()
	for range maxAttempts {
		g.try("wrong", "10.0.0.1:1000", now)
	}
	for _, c := range []struct {
		client string
		after  time.Duration
		want   bool
	}{{"10.0.0.1:2000", attemptWindow - time.Second, false}, {"10.0.0.2:1000", 0, true}, {"10.0.0.1:1000", attemptWindow, true}} {
		right, _ := g.try(token, c.client, now.Add(c.after))
		expect(t, c.client+" after "+c.after.String(), right, c.want)
	}
}

func TestALinkSignsInOnce(t *testing.T) {
	g := newGate(token)
	now := g.opened
	expect(t, "a link from before the start", g.useLink(linkCode(token, now.Add(-time.Second)), now), false)
	expect(t, "another token's link", g.useLink(linkCode("other", now), now), false)
	expect(t, "an old link", g.useLink(linkCode(token, now), now.Add(linkLifetime+time.Second)), false)
	expect(t, "a good link", g.useLink(linkCode(token, now), now), true)
	expect(t, "the same again", g.useLink(linkCode(token, now), now), false)
	expect(t, "the same in another spelling", g.useLink("0"+linkCode(token, now), now), false)
}
