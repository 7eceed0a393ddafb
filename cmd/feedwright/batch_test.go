package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/task"
)

const rowTool = `@sellerfeeds-tool {"name":"row","inputSchema":{"type":"object","required":["id"],"properties":{` +
	`"id":{"type":"string","title":"商品编号"},"count":{"type":"integer"},"day":{"type":"string","format":"date"},"size":{"enum":["S","XL"]}}}}`

// ledger is a site that notes the query of each request to /write, and answers as answer says.
type ledger struct {
	url    string
	mu     sync.Mutex
	writes []string
}

func (w *workspace) ledger(answer func(query string, rw http.ResponseWriter, r *http.Request)) *ledger {
	l := &ledger{}
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/write" {
			l.mu.Lock()
			l.writes = append(l.writes, r.URL.RawQuery)
			l.mu.Unlock()
			answer(r.URL.RawQuery, rw, r)
		}
	}))
	w.t.Cleanup(server.Close)
	l.url = server.URL
	return l
}

func (l *ledger) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.writes, " ")
}

const writingHandler = `async ({ input }) => { if (!(await fetch('/write?' + input.id)).ok) throw new Error('refused'); return { data: input }; }`

// rowsOf returns the reports that a batch printed, and each one's row and outcome.
func rowsOf(c *command) (reports []task.Report, outcomes string) {
	c.t.Helper()
	for line := range strings.Lines(c.stdout.String()) {
		var report task.Report
		if err := json.Unmarshal([]byte(line), &report); err != nil {
			c.t.Fatalf("%v in %q", err, line)
		}
		reports = append(reports, report)
		outcomes += fmt.Sprintf("%d:%s ", report.Row, report.Status)
	}
	return reports, strings.TrimSpace(outcomes)
}

func TestBatchReadsCellsAsPeopleTypeThem(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(200, ""), `({ input }) => ({ data: input, files: [{ name: 'a.txt', content: input.id }] })`, rowTool)
	rows := w.write("rows.csv", "December\n\n商品编号;COUNT;Day;size;note\n 007 ;3;2026/1/5;xl;备注\n;;;;\n6901234567892;;;;x\n")
	reports, outcomes := rowsOf(w.run(exitOK, "batch", file, rows, "--json", "-i", "count=1", "--concurrency", "2", "--out", w.path("out"), "--export", w.path("out.csv")))
	expect(t, "the rows", outcomes, "4:succeeded 6:succeeded")
	expect(t, "the first input", string(reports[0].Data), `{"count":3,"id":"007","day":"2026-01-05","size":"XL"}`)
	expect(t, "the second input", string(reports[1].Data), `{"count":1,"id":"6901234567892"}`)
	expect(t, "the second file", w.read(reports[1].Files[0].Path), "6901234567892")

	w.run(exitOK, "batch", "export", reports[0].BatchID, w.path("again.csv"))
	if export := w.read(w.path("again.csv")); export != w.read(w.path("out.csv")) || !strings.Contains(export, "备注,succeeded") {
		t.Errorf("the second export:\n%s", export)
	}
}

func TestBatchRefusesBeforeItRuns(t *testing.T) {
	w := setup(t)
	site := w.ledger(func(string, http.ResponseWriter, *http.Request) {})
	file := w.script(site.url, writingHandler, rowTool)
	bad := w.write("bad.csv", "id,count,day\nA,1,\nB,many,\n,2,\n6.90123E+12,,\nC,,1/2/2026\n")
	w.run(exitRefused, "batch", file, bad).stderr.has(t, "4 of the rows", "row 3: count", "row 4: ", "row 5: id", "last digits", "row 6: day")
	good := w.write("good.csv", "id\nA\n")
	for words, args := range map[string][]string{
		"both the field":   {w.write("twice.csv", "id,商品编号\nA,B\n")},
		"no field":         {good, "--field", "sku"},
		"no row":           {w.write("empty.csv", "id\n")},
		"the input file":   {good, "--export", good},
		"xlsx":             {good, "--export", w.path("out.pdf")},
		"needs --resume":   {good, "--retry-failed"},
		"from 1 to 64":     {good, "--concurrency", "65"},
		"there is no pres": {good, "--preset", "nope"},
	} {
		w.run(exitRefused, append([]string{"batch", file}, args...)...).stderr.has(t, words)
	}
	w.run(exitOK, "batch", file, good, "--dry-run").stdout.has(t, `{"id":"A"}`)
	expect(t, "what was written", site.String(), "")
	expect(t, "the number of batches", len(decoded[[]runner.Batch](w.run(exitOK, "batch", "list", "--json"))), 0)
}

func TestBatchStopsAfterFiveFailuresAndRepeatsOnlyWhenAsked(t *testing.T) {
	w := setup(t)
	var refused sync.Map
	site := w.ledger(func(id string, rw http.ResponseWriter, _ *http.Request) {
		if _, again := refused.LoadOrStore(id, true); !again && id != "a" && id != "g" {
			rw.WriteHeader(http.StatusBadGateway)
		}
	})
	w.stdin = "a\nb\nc\nd\ne\nf\ng\n"
	first := w.run(exitFailed, "batch", w.script(site.url, writingHandler, rowTool), "-", "--field", "id", "--json", "--out", w.path("out"))
	first.stderr.has(t, "5 rows failed in a row", "failed: script_error", "--resume")
	reports, _ := rowsOf(first)
	_, outcomes := rowsOf(w.run(exitFailed, "batch", "--resume", reports[0].BatchID, "--json"))
	expect(t, "the resumed rows", outcomes, "1:succeeded 2:failed 3:failed 4:failed 5:failed 6:failed 7:succeeded")
	expect(t, "what was written", site.String(), "a b c d e f g")
	w.run(exitOK, "batch", "--resume", reports[0].BatchID, "--retry-failed")
	expect(t, "what was written in all", site.String(), "a b c d e f g b c d e f")
}

func TestInterruptedBatchKeepsItsRowsAndExportsThem(t *testing.T) {
	w := setup(t)
	site := w.ledger(func(id string, _ http.ResponseWriter, r *http.Request) {
		if id == "b" {
			<-r.Context().Done()
		}
	})
	running := w.start("batch", w.script(site.url, writingHandler, rowTool), w.write("ids.txt", "a\nb\nc"), "--field", "id", "--json", "--export", w.path("out.csv"))
	eventually(t, func() bool { return site.String() == "a b" })
	running.interrupt()
	reports, outcomes := rowsOf(running.exits(exitInterrupted))
	expect(t, "the rows", outcomes, "1:succeeded 2:cancelled")
	expect(t, "the export has the row that did not run", strings.Contains(w.read(w.path("out.csv")), "c,pending"), true)
	w.run(exitFailed, "batch", "--resume", reports[0].BatchID)
	w.run(exitFailed, "batch", "--resume", reports[0].BatchID, "--retry-failed").stderr.has(t, "--retry-cancelled")
	expect(t, "what was written", site.String(), "a b c")
}

func TestBatchWithoutABrowserSpendsNoRow(t *testing.T) {
	w := setup(t)
	w.run(exitMachine, "batch", w.script(w.site(200, ""), `() => {}`, rowTool), w.write("ids.csv", "id\na\nb"), "--browser", w.path("none"))
	batch := decoded[[]runner.Batch](w.run(exitOK, "batch", "list", "--json"))[0]
	_, outcomes := rowsOf(w.run(exitOK, "batch", "--resume", batch.ID, "--json"))
	expect(t, "the rows", outcomes, "2:succeeded 3:succeeded")
}

func TestResumedBatchKeepsItsHostMapAndFolder(t *testing.T) {
	w := setup(t)
	staging := w.ledger(func(string, http.ResponseWriter, *http.Request) {})
	live := w.ledger(func(string, http.ResponseWriter, *http.Request) {})
	file := w.script(strings.Replace(live.url, "127.0.0.1", "localhost", 1),
		`async ({ input }) => { await fetch('/write?' + input.id); return { files: [{ name: 'a.txt', content: input.id }] }; }`, rowTool)
	w.run(exitMachine, "batch", file, w.write("ids.csv", "id\na"), "--browser", w.path("none"),
		"--host-map", "localhost="+strings.TrimPrefix(staging.url, "http://"), "--out", w.path("out"))
	w.run(exitOK, "batch", "--resume", decoded[[]runner.Batch](w.run(exitOK, "batch", "list", "--json"))[0].ID)
	expect(t, "what the staging server got", staging.String(), "a")
	expect(t, "what the live one got", live.String(), "")
	expect(t, "the file", w.read(w.path("out/row-2/a.txt")), "a")
}

func TestBatchHonoursRetryAfter(t *testing.T) {
	w := setup(t)
	site := w.ledger(func(id string, rw http.ResponseWriter, _ *http.Request) {
		if id == "a" {
			rw.Header().Set("Retry-After", "2")
			rw.WriteHeader(http.StatusTooManyRequests)
		}
	})
	file := w.script(site.url, `() => { if (location.search === '?a') throw 'busy'; }`, rowTool, "@sellerfeeds-entry-url "+site.url+"/write?{input.id}")
	reports, outcomes := rowsOf(w.run(exitFailed, "batch", file, w.write("ids.csv", "id\na\nb"), "--json", "--no-history", "--out", w.path("out")))
	expect(t, "the rows", outcomes, "2:failed 3:succeeded")
	if waited := reports[1].StartedAt.Sub(reports[0].StartedAt).Milliseconds() - reports[0].DurationMs; waited < 1990 {
		t.Errorf("the next row began after %d ms", waited)
	}
}
