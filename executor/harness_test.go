package executor_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

// shared serves every test that needs no settings of its own. Scripts of different names share nothing in it.
var shared *executor.Executor

// These stand in for 5 and 10 seconds.
const graceTime, leftoverTime = 2500 * time.Millisecond, 4 * time.Second

func TestMain(m *testing.M) {
	executor.ShortenLimits(10, graceTime, leftoverTime)
	var err error
	if shared, err = executor.New(executor.Config{Browser: os.Getenv("FEEDWRIGHT_BROWSER")}); err != nil {
		panic(err)
	}
	status := m.Run()
	if err := errors.Join(shared.Close(), goleak.Find(goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock"))); err != nil && status == 0 {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func newExecutor(t *testing.T, config executor.Config) *executor.Executor {
	t.Helper()
	if config.Browser == "" {
		config.Browser = os.Getenv("FEEDWRIGHT_BROWSER")
	}
	ex, err := executor.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ex.Close() })
	return ex
}

// routes maps a path to HTML or to a handler. Any other path is a small page.
type routes map[string]any

// site is a loopback server that remembers its requests.
type site struct {
	*httptest.Server
	mu   sync.Mutex
	hits []*http.Request
}

func newSite(t *testing.T, r routes) *site {
	t.Helper()
	s := unstartedSite(t, r)
	s.Start()
	return s
}

func unstartedSite(t *testing.T, r routes) *site {
	t.Helper()
	s := &site{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		s.mu.Lock()
		s.hits = append(s.hits, request.Clone(request.Context()))
		s.mu.Unlock()
		switch route := r[request.URL.Path].(type) {
		case http.HandlerFunc:
			route(w, request)
		case string:
			reply(200, route)(w, request)
		default:
			reply(200, "<h1>Home</h1>")(w, request)
		}
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

func (s *site) to(path string) (hits []*http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, hit := range s.hits {
		if hit.URL.Path == path {
			hits = append(hits, hit)
		}
	}
	return hits
}

// reply takes headers as names and values in turn.
func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var silence http.HandlerFunc = func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// probe describes a script for a site, and how to run it.
type probe struct {
	// name, by default the test's, lets scripts share their tabs.
	name      string
	url, path string
	meta      []string
	// body is the handler's; code, if set, is the whole script.
	body, code string
	variables  string
	ex         *executor.Executor
	options    executor.Options
}

const offscreen = "@sellerfeeds-execution-mode offscreen"

func (p probe) call(t *testing.T) *script.Call {
	t.Helper()
	meta := append([]string{"@name " + cmp.Or(p.name, t.Name()), "@match " + p.url + "/*", "@sellerfeeds-entry-url " + p.url + "/" + strings.TrimPrefix(p.path, "/")}, p.meta...)
	if p.code == "" {
		p.code = "SellerFeeds.onTask(async ({ input, variables }) => { " + p.body + "\n});"
	}
	prelude := "const sleep = (ms) => new Promise((done) => setTimeout(done, ms));\n"
	s, err := script.Parse([]byte("// ==UserScript==\n// " + strings.Join(meta, "\n// ") + "\n// ==/UserScript==\n" + prelude + p.code))
	if err != nil {
		t.Fatal(err)
	}
	call, err := s.Bind("", nil, json.RawMessage(p.variables))
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func (p probe) run(t *testing.T) (*executor.Result, error) {
	t.Helper()
	if p.ex == nil {
		p.ex = shared
	}
	if p.options.Timeout == 0 {
		p.options.Timeout = time.Minute
	}
	return p.ex.Run(t.Context(), p.call(t), p.options)
}

func (p probe) succeeds(t *testing.T) *executor.Result {
	t.Helper()
	result, err := p.run(t)
	if err != nil {
		t.Fatalf("the task failed: %v\nlogs: %s", err, result.Logs)
	}
	return result
}

// gives checks the data of a task that must succeed.
func (p probe) gives(t *testing.T, want string) *executor.Result {
	t.Helper()
	result := p.succeeds(t)
	var gotValue, wantValue any
	if err := errors.Join(json.Unmarshal(result.Data, &gotValue), json.Unmarshal([]byte(want), &wantValue)); err != nil {
		t.Fatalf("data %s: %v", result.Data, err)
	}
	if diff := gocmp.Diff(wantValue, gotValue); diff != "" {
		t.Errorf("data (-want +got):\n%s", diff)
	}
	return result
}

func (p probe) fails(t *testing.T, code script.Code, words string) (*executor.Result, script.Error) {
	t.Helper()
	result, err := p.run(t)
	return result, wantFailure(t, err, code, words)
}

func wantFailure(t *testing.T, err error, code script.Code, words string) script.Error {
	t.Helper()
	failed, ok := errors.AsType[*script.Error](err)
	if !ok || failed.Code != code || !strings.Contains(failed.Message, words) {
		t.Fatalf("got %#v, want %s with %q", err, code, words)
	}
	return *failed
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// otherSite turns a loopback server's address into that of another site, which gets a process of its own.
func otherSite(address string) string { return strings.Replace(address, "127.0.0.1", "localhost", 1) }

// inOneTab repeats a task until it has run in the tab of the task before: a new tab would prove nothing about the wipe.
func inOneTab(t *testing.T, ex *executor.Executor, run func()) {
	t.Helper()
	eventually(t, "a tab is used again", func() bool {
		before, _ := ex.WaitingTabs()
		run()
		after, _ := ex.WaitingTabs()
		return len(before) > 0 && slices.Equal(before, after)
	})
}
