package authoring_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// newApp has one browser for all of a test's cases.
func newApp(t *testing.T) *app.App {
	browser, err := executor.New(executor.Config{})
	check(t, err)
	t.Cleanup(func() { _ = browser.Close() })
	a := app.New(app.Config{Store: storetest.Open(t, store.Config{Home: t.TempDir()}), Executor: browser})
	t.Cleanup(a.Close)
	return a
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve answers each request with what page gives: JSON, or else the body of an HTML page.
func serve(t *testing.T, page func(w http.ResponseWriter, r *http.Request) string) (address string) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		body := page(w, r)
		if !json.Valid([]byte(body)) {
			body = "<!doctype html>" + body
		}
		fmt.Fprint(w, body)
	}))
	t.Cleanup(site.Close)
	return site.URL + "/"
}

func serveOne(t *testing.T, html string) (address string) {
	return serve(t, func(http.ResponseWriter, *http.Request) string { return html })
}

// repeat writes a piece of HTML for each number from first to last, which takes the place of each "#".
func repeat(first, last int, html string) string {
	var all strings.Builder
	for i := first; i <= last; i++ {
		all.WriteString(strings.ReplaceAll(html, "#", fmt.Sprint(i)))
	}
	return all.String()
}

func planFor(t *testing.T, a *app.App, address string) authoring.Plan {
	t.Helper()
	plan, err := a.Authoring.PlanList(t.Context(), "Orders", authoring.Page{URL: address})
	check(t, err)
	return plan
}

// run runs a written script with short waits, since some cases sit through one.
func run(t *testing.T, a *app.App, source []byte, input string) *task.Report {
	t.Helper()
	hurried := strings.NewReplacer("PATIENCE_MS = 15000", "PATIENCE_MS = 6000", "4000 : 9000", "3000 : 3000").Replace(string(source))
	s, err := script.Parse([]byte(hurried))
	check(t, err)
	program, err := a.Scripts.Local(t.Context(), s, "orders.user.js")
	check(t, err)
	report, err := a.Runner.Run(t.Context(), runner.Request{Program: program, Source: task.Manual, Params: task.Params{Input: json.RawMessage(input), Strict: true}}, runner.Watcher{})
	check(t, err)
	return report
}

func scriptOf(t *testing.T, plan authoring.Plan) []byte {
	t.Helper()
	source, err := plan.Script()
	check(t, err)
	return source
}
