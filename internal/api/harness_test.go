package api

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	token  = "the-right-token"
	secret = "s3cr3t-value"
	source = `// ==UserScript==
// @name Probe
// @version 1
// @match https://shop.example/*
// @sellerfeeds-tool {"name":"probe","inputSchema":{"type":"object","properties":{"id":{"type":"string","minLength":2},"n":{"type":"integer"}}}}
// ==/UserScript==
SellerFeeds.onTask(() => 1);
`
)

// service is the API over a real database. Nothing works the queue, so tasks stay in it.
type service struct {
	t       *testing.T
	api     *API
	store   *store.Store
	mux     *http.ServeMux
	server  *httptest.Server
	logFile string
}

func setup(t *testing.T) *service {
	t.Parallel()
	return start(t)
}

func start(t *testing.T) *service {
	home := t.TempDir()
	db, err := store.Open(t.Context(), store.Config{Home: home})
	check(t, err)
	log, err := os.Create(filepath.Join(home, "log"))
	check(t, err)
	a := app.New(app.Config{Store: db, Settings: runner.Settings{QueueLimit: 3}})
	metrics := NewMetrics()
	s := &service{t: t, store: db, mux: http.NewServeMux(), server: httptest.NewUnstartedServer(nil), logFile: log.Name()}
	s.api = New(Config{App: a, Token: token, Version: "test", Ready: func() error { return nil }, Metrics: metrics})
	s.api.Mount(s.mux)
	s.server.Config = NewServer(s.mux, slog.New(slog.NewTextHandler(log, nil)), metrics)
	s.server.Start()
	t.Cleanup(func() {
		s.server.Close()
		a.Close()
		_, _ = db.Close(), log.Close()
	})
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open sends a request, with headers in pairs. at is a method and a path, below the prefix unless it begins with two slashes.
func (s *service) open(at string, body io.Reader, headers ...string) *http.Response {
	s.t.Helper()
	method, path, _ := strings.Cut(at, " ")
	if strings.HasPrefix(path, "//") {
		path = path[1:]
	} else {
		path = prefix + path
	}
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.server.URL+path, body)
	check(s.t, err)
	req.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := s.server.Client().Do(req)
	check(s.t, err)
	return res
}

type answer struct {
	t      *testing.T
	header http.Header
	body   string
}

func (s *service) call(want int, at, body string, headers ...string) answer {
	s.t.Helper()
	res := s.open(at, strings.NewReader(body), headers...)
	defer res.Body.Close()
	content, err := io.ReadAll(res.Body)
	check(s.t, err)
	if res.StatusCode != want {
		s.t.Fatalf("%s: status %d, want %d\n%.500s", at, res.StatusCode, want, content)
	}
	return answer{s.t, res.Header, string(content)}
}

func (a answer) has(parts ...string) answer {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(a.body, part) {
			a.t.Errorf("no %s in %.2000s", part, a.body)
		}
	}
	return a
}

func (a answer) lacks(part string) answer {
	a.t.Helper()
	if strings.Contains(a.body, part) {
		a.t.Errorf("%s is in %.2000s", part, a.body)
	}
	return a
}

// text returns a top-level string.
func (a answer) text(key string) string {
	a.t.Helper()
	var fields map[string]any
	check(a.t, json.Unmarshal([]byte(a.body), &fields))
	value, _ := fields[key].(string)
	return value
}

// object writes keys and strings, in pairs, as JSON.
func object(pairs ...string) string {
	fields := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		fields[pairs[i]] = pairs[i+1]
	}
	encoded, _ := json.Marshal(fields)
	return string(encoded)
}

func (s *service) install() answer {
	s.t.Helper()
	hash := s.call(200, "POST /scripts/review", object("source", source)).text("hash")
	return s.call(201, "POST /scripts", object("source", source, "approved", hash))
}

func (s *service) submit() (id string) {
	s.t.Helper()
	return s.call(202, "POST /tasks", `{"script":"Probe"}`).text("taskId")
}

// log stops the server first, since a request is logged after its answer.
func (s *service) log() answer {
	s.server.Close()
	content, err := os.ReadFile(s.logFile)
	check(s.t, err)
	return answer{t: s.t, body: string(content)}
}
