package console

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// orderScript fails for an order that begins with "bad", and is blocked for "check".
func orderScript() string {
	return userscript("Orders", `({ input }) => {
		if (input.order.startsWith('bad')) throw 'no such order';
		if (input.order === 'check') throw Object.assign(new Error('a robot check'), { code: 'blocked' });
	}`, "@sellerfeeds-execution-mode offscreen")
}

func (s *service) addBatch(script, name, orders string, params task.Params) string {
	s.t.Helper()
	program, err := s.app.Scripts.Installed(s.t.Context(), script)
	s.check(err)
	batch, err := s.app.Batches.Create(s.t.Context(), runner.BatchRequest{
		Program: program, Params: params, Pace: runner.Pace{Serviced: true},
		File: runner.File{Name: name, Field: "order", Content: strings.NewReader(strings.ReplaceAll(orders, " ", "\n"))},
	})
	s.check(err)
	return batch.ID
}

func (s *service) awaitBatch(id string, tasks int) {
	s.t.Helper()
	s.eventually("the batch's end", func() bool {
		batch, err := s.app.Batches.Get(s.t.Context(), id)
		s.check(err)
		return batch.State == store.BatchFinished && len(s.tasks()) >= tasks
	})
	expect(s.t, "the number of tasks", len(s.tasks()), tasks)
}

// seesRows compares each listed row's label, status and number of attempts.
func (p *person) seesRows(want string) {
	p.t.Helper()
	p.await(`(want) => want === [...document.querySelectorAll('#rows tbody')]
		.map(({ rows }) => [rows[0].cells[0].innerText, rows[0].cells[1].innerText, rows.length - 1].join(' ')).join(', ')`, want)
}

func TestABatchRunsOnlyTheRowsThatWereAskedFor(t *testing.T) {
	s := setup(t)
	id := s.addBatch(s.install(orderScript()), "orders", "unwanted good bad", task.Params{})
	s.post("/profiles", "name", "shop")
	s.check(s.app.Batches.Advance(t.Context(), id))
	_, err := s.app.Runner.Cancel(t.Context(), s.tasks()[0].TaskID)
	s.check(err)
	s.work()
	s.awaitBatch(id, 3)

	p := s.signedIn()
	p.open("/batches/" + id)
	p.seesRows("Row 1 Cancelled 1, Row 2 Succeeded 1, Row 3 Failed 1")
	p.sees("order unwanted")
	p.await(`() => { window.sent = 0; addEventListener('submit', () => window.sent++, true); return true; }`)
	p.field("Pause between rows").MustType(input.Enter)
	expect(t, "the forms that Enter sent", p.tab().MustEval(`() => window.sent`).Int(), 0)

	s.post("/tasks/"+s.tasks()[0].TaskID+"/retry").is(ok, "Row 3") // as from another tab
	s.awaitBatch(id, 4)
	p.press("Retry the failed rows")
	p.sees("the batch has changed since you saw it")

	p.open("/batches/" + id)
	p.choose("Profile", "shop")
	p.press("Retry the failed rows")
	s.awaitBatch(id, 5)
	expect(t, "the retry's profile", s.tasks()[0].Profile, "shop")
	p.seesRows("Row 1 Cancelled 1, Row 2 Succeeded 1, Row 3 Failed 3")
	p.open("/batches/" + id + "?status=failed")
	p.seesRows("Row 3 Failed 3")
	p.photograph("batch-attempts")

	p.open("/batches/" + id)
	p.press("Row 1")
	p.press("Retry")
	s.awaitBatch(id, 6)
	p.open("/batches/" + id)
	p.seesRows("Row 1 Succeeded 2, Row 2 Succeeded 1, Row 3 Failed 3")

	p.open("/tasks")
	p.choose("Cause", "The script reported an error")
	p.press("Filter")
	p.await(`() => document.querySelectorAll('.list tbody tr').length === 3`)
	p.open("/tasks")
	p.field("Search").MustInput("GOOD").MustType(input.Enter)
	p.await(`() => document.querySelectorAll('.list tbody tr').length === 1`)
	p.sees(`"order":"good"`)
}

func TestEnterInTheBatchFormPreviewsAndStartsNothing(t *testing.T) {
	s := setup(t)
	p := s.signedIn()
	p.open("/scripts/" + s.install(orderScript()) + "/run?mode=batch")
	file := filepath.Join(t.TempDir(), "orders.csv")
	s.check(os.WriteFile(file, []byte("order\nA1\n"), 0o600))
	p.find("#file").MustSetFiles(file)
	p.sees("Rows to run: 1.")
	p.await(`() => { window.sent = 0; addEventListener('submit', () => window.sent++, true); return true; }`)
	for _, field := range []string{"#sheet", "#delay"} {
		p.find(field).MustType(input.Enter)
	}
	expect(t, "the forms that Enter sent", p.tab().MustEval(`() => window.sent`).Int(), 0)
}

func TestHomeAndTheListKeepAPausedBatchInView(t *testing.T) {
	s := setup(t)
	script := s.install(orderScript())
	s.post("/profiles", "name", "shop")
	s.addBatch(script, "the old one", "check check check a", task.Params{Profile: "shop"})
	for i := range 11 {
		_, err := s.app.Batches.Stop(t.Context(), s.addBatch(script, fmt.Sprint("newer ", i), "a", task.Params{}))
		s.check(err)
	}
	s.work()
	p := s.signedIn()
	for _, page := range []string{"/", "/batches"} {
		p.open(page)
		p.await(`() => [...document.querySelectorAll('li, tr')].some((e) => e.innerText.includes('the old one') && e.innerText.includes('Paused'))`)
	}
}

func TestAChannelIsFailingUntilItTakesAMessage(t *testing.T) {
	s := setup(t)
	var works atomic.Bool
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !works.Load() {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	t.Cleanup(hook.Close)
	_, err := s.app.Channels.Add(t.Context(), channels.ChannelRequest{Name: "team", Kind: "webhook", URL: hook.URL})
	s.check(err)
	s.work()
	s.post("/scripts/"+s.install(orderScript())+"/run", "mode", "once").is(ok)
	p := s.signedIn()
	p.sees("team did not get its last notification.")
	p.open("/channels")
	p.sees("Failing")
	works.Store(true)
	p.press("Send a test")
	p.sees("team took the test message.")
	s.get("/channels").lacks("Failing")
	s.get("/").lacks("did not get")
}
