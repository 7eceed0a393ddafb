package main

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/feedwright/feedwright/internal/task"
)

// served is a running serve.
type served struct {
	*command
	url, token string
}

func (w *workspace) serve(args ...string) *served {
	w.t.Helper()
	c := w.start(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	c.stderr.await(w.t, "msg=serving")
	url := regexp.MustCompile(`url=(\S+)`).FindStringSubmatch(c.stderr.String())
	if url == nil {
		w.t.FailNow()
	}
	return &served{c, url[1], strings.TrimSpace(w.read(w.path("home/api.token")))}
}

func (s *served) ask(method, path, body string) (status int, text string) {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	req.Close = true
	req.Header.Set("Authorization", "Bearer "+s.token)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		s.t.Fatal(err)
	}
	defer res.Body.Close()
	content, err := io.ReadAll(res.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return res.StatusCode, string(content)
}

// wants asks for a status, and for parts of the body.
func (s *served) wants(want int, method, path, body string, parts ...string) string {
	s.t.Helper()
	status, text := s.ask(method, path, body)
	expect(s.t, path+": status", status, want)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%s: no %q in:\n%s", path, part, text)
		}
	}
	return text
}

func (s *served) report(want int, method, path, body string) (report task.Report) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.wants(want, method, path, body)), &report); err != nil {
		s.t.Fatal(err)
	}
	return report
}

func TestServeRunsATaskWithAnImportedLogin(t *testing.T) {
	w := setup(t)
	origin := w.site(http.StatusOK, "<h1>Shop</h1>")
	w.run(exitOK, "script", "install", "--yes", w.script(origin,
		`() => { SellerFeeds.log('hello'); return { files: [{ name: '结果.html', format: 'html', content: document.cookie }] }; }`))
	s := w.serve()
	s.wants(200, "GET", "/scripts", "", "Test")
	s.wants(200, "POST", "/api/v1/profiles/shop/import?domain="+origin, "sid=abc123", `"cookies":1`)
	s.wants(200, "POST", "/api/v1/profiles/shop/export?format=netscape", "", "abc123")

	at := "/api/v1/tasks/" + s.report(202, "POST", "/api/v1/tasks", `{"script":"Test","profile":"shop"}`).TaskID
	s.wants(200, "GET", at+"/events", "", "id: 1\nevent: log\n", "hello", "event: end\n")
	report := s.report(200, "GET", at+"?wait=1m", "")
	if len(report.Files) != 1 {
		t.Fatalf("got %+v, want one file", report)
	}
	expect(t, "the file", s.wants(200, "GET", report.Files[0].URL, ""), "sid=abc123")
	const counted = `feedwright_tasks_ended_total{code="",status="succeeded"} 1`
	eventually(t, func() bool { return strings.Contains(s.wants(200, "GET", "/metrics", ""), counted) })
	s.wants(200, "GET", "/metrics", "", counted, "feedwright_workers 1")

	s.interrupt()
	s.exits(exitOK).stderr.has(t, "api.token")
	expect(t, "the token is in the log", strings.Contains(s.stderr.String(), s.token), false)
}

func TestServeAnswersWhileItDrains(t *testing.T) {
	w := setup(t)
	began, finish := make(chan struct{}), make(chan struct{})
	shop := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(began)
			<-finish
		}
		_, _ = io.WriteString(rw, "<html></html>")
	}))
	defer shop.Close()
	release := sync.OnceFunc(func() { close(finish) })
	defer release()
	w.run(exitOK, "script", "install", "--yes", w.script(shop.URL, `async () => { await fetch('/slow'); }`))
	s := w.serve("--drain", "1m")
	id := s.report(202, "POST", "/api/v1/tasks", `{"script":"Test"}`).TaskID
	eventually(t, func() bool {
		select {
		case <-began:
			return true
		default:
			return false
		}
	})

	s.interrupt()
	s.stderr.await(t, "stopping")
	s.wants(503, "GET", "/readyz", "", "stopping")
	s.wants(200, "GET", "/api/v1/tasks/"+id, "", `"status":"running"`)
	release()
	s.exits(exitOK)
	expect(t, "status", decoded[task.Report](w.run(exitOK, "task", "show", id, "--json")).Status, task.Succeeded)
}

func TestServeRefusesATakenPort(t *testing.T) {
	w := setup(t)
	taken := strings.TrimPrefix(w.site(http.StatusOK, ""), "http://")
	w.run(exitRefused, "serve", "--listen", taken).stderr.has(t, taken, "--listen")
}

func TestPublicURL(t *testing.T) {
	listening := &net.TCPAddr{IP: net.IPv6loopback, Port: 8420}
	for configured, want := range map[string]string{
		"": "http://[::1]:8420", "https://shop.example/feedwright/": "https://shop.example/feedwright", "shop.example": "",
	} {
		if got, err := publicURL(configured, listening); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", configured, got, err, want)
		}
	}
}
