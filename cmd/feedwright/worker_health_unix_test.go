//go:build unix

package main

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// switchedBrowser returns a program that starts the real browser, unless the file "broken" exists.
func (w *workspace) switchedBrowser() string {
	ex, err := executor.New(executor.Config{Browser: os.Getenv("FEEDWRIGHT_BROWSER"), NoSandbox: true})
	if err != nil {
		w.t.Fatal(err)
	}
	defer ex.Close()
	browser, err := ex.Start(w.t.Context())
	if err != nil {
		w.t.Fatal(err)
	}
	path := w.write("browser", "#!/bin/sh\ncat '"+w.path("broken")+"' 2>/dev/null && exit 1\nexec '"+browser.Path+"' \"$@\"\n")
	if err := os.Chmod(path, 0o700); err != nil {
		w.t.Fatal(err)
	}
	return path
}

func (s *served) awaitBrowserGauge(value string) {
	s.t.Helper()
	gauge := regexp.MustCompile(`feedwright_worker_browser_up\{.*\} ` + value)
	eventually(s.t, func() bool { return gauge.MatchString(s.wants(200, "GET", "/metrics", "")) })
}

func TestHealthShowsABrowserThatStopsStartingAndThenStartsAgain(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "script", "install", "--yes", w.script(w.site(http.StatusOK, "<h1>Shop</h1>"), `() => {}`))
	s := w.serve("--browser", w.switchedBrowser())
	s.awaitBrowserGauge("1")
	s.wants(200, "GET", "/readyz", "")

	// The task needs a new start, since an idle service keeps no browser.
	w.write("broken", "No usable <sandbox>!")
	id := s.report(202, "POST", "/api/v1/tasks", `{"script":"Test"}`).TaskID
	report := s.report(200, "GET", "/api/v1/tasks/"+id+"?wait=1m", "")
	if report.Status != task.Failed || report.Error.Code != script.CodeBrowserUnavailable {
		t.Fatalf("got %+v, want a task that found no browser", report)
	}
	s.awaitBrowserGauge("0")
	s.wants(200, "GET", "/healthz", "")
	ready := s.wants(503, "GET", "/readyz", "", "the browser does not start")
	expect(t, "strangers see the browser's words", strings.Contains(ready, "No usable"), false)
	s.wants(200, "GET", "/api/v1/workers", "", `"browser":""`, `"browserError":`, "No usable")
	s.wants(200, "GET", "/", "", "Needs you", "so tasks fail there", "No usable &lt;sandbox&gt;!")
	w.run(exitFailed, "worker", "health").stderr.has(t, "its tasks fail", "No usable")
	w.run(exitOK, "worker", "list").stdout.has(t, "does not start")

	// No task is needed to find that it works again.
	if err := os.Remove(w.path("broken")); err != nil {
		t.Fatal(err)
	}
	s.awaitBrowserGauge("1")
	s.wants(200, "GET", "/readyz", "")
	expect(t, "the error is still listed", strings.Contains(s.wants(200, "GET", "/api/v1/workers", "", "Chrome/"), "browserError"), false)
	w.run(exitOK, "worker", "health")
	s.interrupt()
	expect(t, "errors in the log", strings.Count(s.exits(exitOK).stderr.String(), "until there is a browser"), 1)
}

func TestAServerThatRunsNoTasksIsReadyWithoutABrowserAndSaysWhatItLacks(t *testing.T) {
	w := setup(t)
	s := w.serve("--concurrency", "0", "--browser", w.path("nowhere"))
	s.awaitBrowserGauge("0")
	s.wants(200, "GET", "/readyz", "")
	s.wants(200, "GET", "/", "", "cannot open a live login", "cannot use the browser")
	w.run(exitOK, "worker", "health").stderr.has(t, "cannot open a live login")
	s.interrupt()
	s.exits(exitOK)
}
