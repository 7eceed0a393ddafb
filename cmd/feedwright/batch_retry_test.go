package main

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

// refusesOnce makes a ledger refuse its first write.
func refusesOnce() func(string, http.ResponseWriter, *http.Request) {
	var refused atomic.Bool
	return func(_ string, rw http.ResponseWriter, _ *http.Request) {
		if !refused.Swap(true) {
			rw.WriteHeader(http.StatusBadGateway)
		}
	}
}

func TestARowThatIsRetriedByItselfCountsForItsBatch(t *testing.T) {
	w := setup(t)
	site := w.ledger(refusesOnce())
	rows, _ := rowsOf(w.run(exitFailed, "batch", w.script(site.url, writingHandler, rowTool), w.write("ids.csv", "id\na"), "--json", "--out", w.path("out")))
	w.run(exitOK, "profile", "set", "shop")
	again := decoded[task.Report](w.run(exitOK, "task", "retry", rows[0].TaskID, "--profile", "shop", "--json"))
	expect(t, "the retry's profile and batch", again.Profile+again.BatchID, "shop"+rows[0].BatchID)
	w.run(exitRefused, "task", "retry", rows[0].TaskID).stderr.has(t, "row 2 has been run again", again.TaskID)
	w.run(exitOK, "batch", "--resume", rows[0].BatchID, "--retry-failed")
	expect(t, "what was written", site.String(), "a a")
	w.run(exitOK, "task", "list", "--search", again.TaskID).stdout.has(t, `"id":"a"`)
}

func TestAHostMapFromTheSettingsFileIsKept(t *testing.T) {
	w := setup(t)
	staging, live := w.ledger(refusesOnce()), w.ledger(refusesOnce())
	file := w.script(strings.Replace(live.url, "127.0.0.1", "localhost", 1), writingHandler, rowTool)
	settings := w.write("staging.yaml", "host-map:\n  localhost: "+strings.TrimPrefix(staging.url, "http://")+"\n")
	rows, _ := rowsOf(w.run(exitFailed, "batch", file, w.write("ids.csv", "id\na"), "--config", settings, "--json", "--out", w.path("out")))
	w.run(exitOK, "profile", "set", "shop")
	rows, _ = rowsOf(w.run(exitOK, "batch", "--resume", rows[0].BatchID, "--retry-failed", "--profile", "shop", "--json"))
	expect(t, "the profile", rows[0].Profile, "shop")
	w.run(exitOK, "task", "retry", rows[0].TaskID)
	expect(t, "what the staging server got", staging.String(), "a a a")
	expect(t, "what the live one got", live.String(), "")
}

func TestAnExportMasksSecretColumns(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(200, ""), `() => {}`, `@sellerfeeds-tool {"name":"row","inputSchema":{"type":"object","properties":{`+
		`"user":{"type":"string"},"code":{"type":"string","title":"门禁","writeOnly":true},"more":{"type":"object"}}}}`)
	rows := w.write("rows.csv", "user,门禁,密码,more\nann,hidden-1,hidden-2,\"{\"\"token\"\":\"\"hidden-3\"\"}\"\nbob,,,\n")
	w.run(exitOK, "batch", file, rows, "--export", w.path("out.csv"))
	if export := w.read(w.path("out.csv")); !strings.Contains(export, "ann,***,***,***,succeeded") || !strings.Contains(export, "bob,,,,succeeded") {
		t.Errorf("the export:\n%s", export)
	}
	w.run(exitRefused, "batch", file, w.path("out.csv")).stderr.has(t, "row 2 has ***", "门禁")
}

// The database holds a batch that stopped after five bad rows, with one row left.
func TestABatchOfFormat1ResumesWhole(t *testing.T) {
	w := setup(t)
	if err := os.MkdirAll(w.path("home"), 0o700); err != nil {
		t.Fatal(err)
	}
	w.write("home/feedwright.db", w.read("testdata/format-1-batch.db"))
	id := decoded[[]runner.Batch](w.run(exitOK, "batch", "list", "--json"))[0].ID
	_, outcomes := rowsOf(w.run(exitFailed, "batch", "--resume", id, "--retry-failed", "--json", "--export", w.path("out.csv"), "--out", w.path("out")))
	expect(t, "the rows", outcomes, "2:succeeded 3:failed 4:failed 5:failed 6:failed 7:failed 8:succeeded")
	expect(t, "the number of attempts", len(decoded[[]task.Summary](w.run(exitOK, "task", "list", "--json"))), 12)
	if export := w.read(w.path("out.csv")); !strings.Contains(export, "a,甲,succeeded") || !strings.Contains(export, "z,乙,succeeded") {
		t.Errorf("the export:\n%s", export)
	}
	plan, err := storetest.Open(t, store.Config{Home: w.path("home")}).Plan(t.Context(), id)
	if err != nil || plan.Setup.HostMap["shop.example"] != "staging.example:8443" || plan.Setup.Timeout != 77*time.Second {
		t.Errorf("the settings that it keeps: %+v, %v", plan.Setup, err)
	}
}
