package console

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/feedwright/feedwright/examples"
	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/api"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/app/scripts/download"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/kit/autostart"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	token = "the-right-token"
	// patience is how long a test waits for what should come at once.
	patience = 2 * time.Minute
)

// service is a console on an empty data folder, with the demo shop. Its client has signed in.
type service struct {
	t        *testing.T
	app      *app.App
	store    *store.Store
	executor *executor.Executor
	console  *Console
	shop     *demoshop.Server
	url      string
	client   *http.Client
}

func setup(t *testing.T) *service {
	t.Parallel()
	s := &service{t: t}
	var err error
	s.shop, err = demoshop.Start(demoshop.Config{RobotCheckAfter: 4})
	s.check(err)
	t.Cleanup(func() { _ = s.shop.Close() })
	s.executor, err = executor.New(executor.Config{HostMap: map[string]string{demoshop.Host: s.shop.Addr}})
	s.check(err)
	t.Cleanup(func() { _ = s.executor.Close() })
	s.store = storetest.Open(t, store.Config{Home: t.TempDir()})
	s.app = app.New(app.Config{Store: s.store, Executor: s.executor, Download: download.Client{Insecure: true}})
	t.Cleanup(s.app.Close)

	mux, server := http.NewServeMux(), httptest.NewUnstartedServer(nil)
	server.Config = api.NewServer(mux, slog.New(slog.DiscardHandler), api.NewMetrics())
	server.Start()
	t.Cleanup(server.Close)
	s.url = server.URL
	s.check(s.app.Channels.SetPublicURL(t.Context(), s.url))
	atLogin := autostart.LaunchAgent{Folder: t.TempDir(), Program: autostart.Program{Label: "test", Command: []string{"feedwright", "serve"}}}
	s.console = New(Config{App: s.app, Autostart: atLogin, Token: token, Version: "v1.0.0", PublicURL: s.url, MCPCommand: []string{"feedwright", "mcp", "serve"}, Examples: examples.FS})
	s.console.Mount(mux)
	t.Cleanup(s.console.Close)

	s.client = server.Client()
	s.client.Jar, _ = cookiejar.New(nil)
	s.get(SignInPath(token))
	return s
}

// work starts the service that runs the queue.
func (s *service) work() {
	ctx, stop := context.WithCancel(s.t.Context())
	running, err := app.StartService(ctx, s.app, app.ServiceConfig{
		Kind: "serve", Concurrency: 2, SiteLimit: 2, Drain: time.Second, Log: slog.New(slog.DiscardHandler),
	})
	s.check(err)
	s.t.Cleanup(func() {
		stop()
		_ = running.Wait()
	})
}

func (s *service) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *service) eventually(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("still waiting for %s", what)
		}
	}
}

func userscript(name, handler string, metadata ...string) string {
	lines := append([]string{"==UserScript==", "@name " + name, "@match http://" + demoshop.Host + "/*"}, metadata...)
	return "// " + strings.Join(lines, "\n// ") + "\n// ==/UserScript==\nSellerFeeds.onTask(" + handler + ");\n"
}

func (s *service) install(source string) (id string) {
	s.t.Helper()
	review, err := s.app.Scripts.ReviewPasted(s.t.Context(), []byte(source))
	s.check(err)
	_, err = s.app.Scripts.Install(s.t.Context(), review, scripts.Consent{Approved: review.Hash})
	s.check(err)
	return review.ID
}

func (s *service) setPreset(name, values string) {
	s.t.Helper()
	_, err := s.app.Presets.Set(s.t.Context(), name, presets.PresetChange{Values: json.RawMessage(values)})
	s.check(err)
}

func (s *service) tasks() []task.Summary {
	s.t.Helper()
	tasks, err := s.app.Runner.Tasks(s.t.Context(), store.TaskFilter{})
	s.check(err)
	return tasks
}

// answer is where a request ended, after its redirects.
type answer struct {
	t          *testing.T
	status     int
	path, body string
	header     http.Header
}

// ask sends a request, with headers in pairs.
func (s *service) ask(client *http.Client, method, path string, form url.Values, headers ...string) answer {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(form.Encode()))
	s.check(err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := client.Do(req)
	s.check(err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	s.check(err)
	return answer{s.t, res.StatusCode, res.Request.URL.RequestURI(), string(body), res.Header}
}

func (s *service) get(path string, headers ...string) answer {
	s.t.Helper()
	return s.ask(s.client, http.MethodGet, path, nil, headers...)
}

// post sends a form, with its fields in pairs.
func (s *service) post(path string, fields ...string) answer {
	s.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return s.ask(s.client, http.MethodPost, path, form)
}

func (a answer) is(status int, parts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%s: status %d, want %d:\n%s", a.path, a.status, status, a.body)
	}
	for _, part := range parts {
		if !strings.Contains(a.body, part) {
			a.t.Errorf("%s: no %q in:\n%s", a.path, part, a.body)
		}
	}
	return a
}

func (a answer) lacks(part string) {
	a.t.Helper()
	if strings.Contains(a.body, part) {
		a.t.Errorf("%s shows %q", a.path, part)
	}
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
