package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// asProgram makes the test binary act as feedwright, for the tests that need a real process.
const asProgram = "TEST_AS_FEEDWRIGHT"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	// Of the developer's settings, only the choice of browser applies.
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "FEEDWRIGHT_") && name != "FEEDWRIGHT_BROWSER" && name != "FEEDWRIGHT_NO_SANDBOX" {
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0") // or each process that a test starts lingers for a second
	// The clock of regular expressions runs on for two seconds after the last match.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock"))
}

// workspace is one user's files and data folder.
type workspace struct {
	t     *testing.T
	dir   string
	stdin string
}

func setup(t *testing.T) *workspace {
	t.Parallel()
	return &workspace{t: t, dir: t.TempDir()}
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) write(name, content string) (path string) {
	w.t.Helper()
	if err := os.WriteFile(w.path(name), []byte(content), 0o600); err != nil {
		w.t.Fatal(err)
	}
	return w.path(name)
}

func (w *workspace) read(path string) string {
	w.t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		w.t.Fatal(err)
	}
	return string(content)
}

// site serves one page at every path, and returns its origin.
func (w *workspace) site(status int, html string) string {
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Content-Type", "text/html; charset=utf-8")
		rw.WriteHeader(status)
		_, _ = io.WriteString(rw, html)
	}))
	w.t.Cleanup(server.Close)
	return server.URL
}

// script writes test.user.js for origin. Without metadata, its handler is on line 5.
func (w *workspace) script(origin, handler string, metadata ...string) (path string) {
	lines := append([]string{"==UserScript==", "@name Test", "@match " + origin + "/*"}, metadata...)
	return w.write("test.user.js", "// "+strings.Join(lines, "\n// ")+"\n// ==/UserScript==\nSellerFeeds.onTask("+handler+");\n")
}

// command is a running or finished command line.
type command struct {
	t              *testing.T
	stdout, stderr output
	interrupt      func()
	done           chan struct{}
	status         int
}

// start begins a command in this process.
func (w *workspace) start(args ...string) *command {
	ctx, cancel := context.WithCancel(w.t.Context())
	c := &command{t: w.t, interrupt: cancel, done: make(chan struct{})}
	args = append([]string{args[0], "--home", w.path("home")}, args[1:]...)
	stdin := strings.NewReader(w.stdin)
	go func() {
		defer close(c.done)
		c.status = execute(ctx, args, stdin, &c.stdout, &c.stderr)
	}()
	w.t.Cleanup(func() { <-c.done })
	return c
}

// run runs a command to its end, which must be the given status.
func (w *workspace) run(want exitStatus, args ...string) *command {
	w.t.Helper()
	return w.start(args...).exits(want)
}

func (c *command) exits(want exitStatus) *command {
	c.t.Helper()
	<-c.done
	if c.status != int(want) {
		c.t.Fatalf("exit status %d, want %d\nstdout:\n%s\nstderr:\n%s", c.status, int(want), &c.stdout, &c.stderr)
	}
	return c
}

// decoded returns stdout, which must be one JSON value and nothing else.
func decoded[T any](c *command) (value T) {
	c.t.Helper()
	if err := json.Unmarshal([]byte(c.stdout.String()), &value); err != nil {
		c.t.Fatalf("%v in stdout:\n%s", err, &c.stdout)
	}
	return value
}

// output can be read while a command writes it.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (o *output) has(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(o.String(), part) {
			t.Errorf("no %q in:\n%s", part, o)
		}
	}
}

func (o *output) await(t *testing.T, part string) {
	t.Helper()
	eventually(t, func() bool { return strings.Contains(o.String(), part) })
	o.has(t, part)
}

// eventually waits for a condition, but not for ever: the caller then says what is missing.
func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition() && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
