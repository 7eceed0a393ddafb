package main

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/suite"
	"github.com/feedwright/feedwright/internal/task"
)

func (w *workspace) suite(cases ...string) (path string) {
	return w.write("a.test.yaml", "script: test.user.js\ncases:\n  - "+strings.Join(cases, "\n  - ")+"\n")
}

// countingSite sets a cookie, and shows the one that it got and the number of the request.
func (w *workspace) countingSite() *httptest.Server {
	var visits atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "text/html")
		rw.Header().Set("Set-Cookie", "sid=s3ss10n-c00k13")
		_, _ = fmt.Fprintf(rw, `<link rel=icon href="data:,"><title>%s</title><h1>%d</h1>`, r.Header.Get("Cookie"), visits.Add(1))
	}))
	w.t.Cleanup(server.Close)
	return server
}

func (w *workspace) holdsNone(pattern string, secrets ...string) {
	w.t.Helper()
	files, _ := filepath.Glob(w.path(pattern))
	expect(w.t, "a file like "+pattern, len(files) > 0, true)
	for _, file := range files {
		for _, secret := range secrets {
			expect(w.t, secret+" in "+file, strings.Contains(w.read(file), secret), false)
		}
	}
}

func TestExampleSuitesPass(t *testing.T) {
	w := setup(t)
	shop, err := demoshop.Start(demoshop.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer shop.Close()
	report := decoded[suite.Report](w.run(exitOK, "test", "../../examples", "--json", "--block", "image", "--host-map", demoshop.Host+"="+shop.Addr,
		"--host-map", "open.feishu.cn="+shop.Addr)) // so that a mistyped mock cannot reach it
	files := map[string]bool{}
	for _, c := range report.Cases {
		files[c.File] = true
	}
	expect(t, "the number of suites", len(files), len(exampleNames()))
	_, err = os.Stat(w.path("home"))
	expect(t, "the data folder's absence", os.IsNotExist(err), true)
}

func TestSuiteReportsEachKindOfDifference(t *testing.T) {
	w := setup(t)
	w.script(w.countingSite().URL, `async ({ input }) => {
		if (input.noisy) { console.error('boom'); await fetch('/gone').catch(() => {}); }
		return { message: 'hello', data: { visit: input.odd ?? Number(document.querySelector('h1').textContent), cookie: document.title } }; }`,
		`@sellerfeeds-tool {"name":"t","description":"d","inputSchema":{"type":"object"},"outputSchema":{"properties":{"visit":{"type":"number"}}}}`)
	file := w.suite(
		"{name: flaky, retries: 1, expect: {data: {visit: 2, cookie: ''}}}",
		"{name: contract, input: {odd: x}}",
		`{name: "<b>\0\u202e</b>", input: {noisy: true}, mock: [{url: /gone, fail: true}, {url: /idle}], expect: {message: bye, files: [a.csv],`+
			` schema: {required: [price]}, pageStatus: 404, consoleErrors: 0, failedRequests: 0}}`)
	c := w.run(exitFailed, "test", file, "--concurrency", "1", "--junit", w.path("out/junit.xml"), "--html", w.path("out/report.html"))
	c.stdout.has(t, "2 failed, 1 flaky", "outputSchema", `one with "bye"`, "a.csv", "price", "200, at", "boom", "/gone (a mock failed", "no request fitted the mock at line 5")

	var junit struct {
		Failures []string `xml:"testsuite>testcase>failure"`
		Flaky    []string `xml:"testsuite>testcase>flakyFailure"`
	}
	expect(t, "the error in reading JUnit", xml.Unmarshal([]byte(w.read(w.path("out/junit.xml"))), &junit), nil)
	expect(t, "failures and flakes", [2]int{len(junit.Failures), len(junit.Flaky)}, [2]int{2, 1})
	w.holdsNone("out/*", "<b>\x00", "</b>\"", "s3ss10n")
	w.holdsNone("out/*.html", "\u202e")
}

func TestSuiteIsRefusedOrBroken(t *testing.T) {
	w := setup(t)
	w.script(w.site(http.StatusOK, ""), "() => 1")
	w.run(exitRefused, "test", w.dir).stderr.has(t, "no *.test.yaml")
	w.run(exitRefused, "test", w.suite("{name: a, expcet: {}}", "{name: b, timeout: 1}")).stderr.has(t, "a.test.yaml:3", "a.test.yaml:4")
	w.run(exitRefused, "test", w.suite("{name: a, profile: nobody}")).stderr.has(t, "a.test.yaml:3", "nobody")
	file := w.suite("{name: a, expect: {status: failed}}")
	w.run(exitRefused, "test", file, "--filter", "zz").stderr.has(t, `no case has "zz"`)
	w.run(exitRefused, "test", file, "--replay").stderr.has(t, "--record")
	w.run(exitMachine, "test", file, "--record", "--browser", w.path("absent")).stdout.has(t, "1 broken")
	w.run(exitRefused, "test", file, "--replay")
}

func TestReplayNeedsNoSiteAndNamesWhatItLacks(t *testing.T) {
	w := setup(t)
	site := w.countingSite()
	w.script(site.URL, `async ({ input }) => { const texts = [];
		for (const path of input.paths) texts.push(await SellerFeeds.fetch(location.origin + path).then((r) => r.text(), () => ''));
		return texts.map((text) => text.match(/<h1>(\d+)/)?.[1]); }`)
	file := w.suite("{name: a, input: {paths: [/n, /n]}, expect: {data: ['2', '3']}}")
	w.run(exitOK, "test", file, "--record")
	w.holdsNone("a.recordings/*", "s3ss10n")
	site.Close()
	w.run(exitFailed, "test", file, "--record").stdout.has(t, "the earlier recording was kept")

	w.suite("{name: a, input: {paths: [/n, /n, /n, /new]}, mock: [{url: /n, times: 1, body: <h1>9}], expect: {data: ['9', '2', '3', null]}}")
	differences := decoded[suite.Report](w.run(exitFailed, "test", file, "--replay", "--json")).Cases[0].Explanation().Differences
	expect(t, "the number of differences", len(differences), 1)
	expect(t, "the missing request", differences[0].Actual, "GET "+site.URL+"/new")
}

func TestCaseGetsACopyOfItsProfile(t *testing.T) {
	w := setup(t)
	w.script(w.countingSite().URL, "() => document.title")
	w.run(exitOK, "profile", "import", "me", w.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tmine\n"))
	w.run(exitOK, "test", "--concurrency", "1", w.suite("{name: a, profile: me, expect: {data: sid=mine}}", "{name: b, profile: me, expect: {data: sid=mine}}"))
}

func TestTracedTaskBecomesATest(t *testing.T) {
	w := setup(t)
	site := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(rw, "<html><link rel=icon href='data:,'><script>console.warn('old')</script><h1>"+r.URL.Path)
	}))
	defer site.Close()
	script := w.script(site.URL, `async ({ input, variables }) => { if (input.id !== '007' || input.note !== '${x}') throw new Error('input');
		await SellerFeeds.fetch(location.origin + '/api?t=' + variables.apiToken); return document.querySelector('h2').textContent; }`)
	report := decoded[task.Report](w.run(exitFailed, "run", script, "--trace", "--json", "--out", w.path("out"),
		"--input", `{"id":"007","note":"${x}"}`, "--variables", `{"apiToken":"t0p/s3cr3t"}`))
	expect(t, "the console's line", strings.Contains(w.read(w.path("out/console.log")), "warning old"), true)
	site.Close()

	made := decoded[suite.Exported](w.run(exitOK, "task", "to-test", report.TaskID, w.path("fix"), "--json"))
	expect(t, "the secret's stand-in", strings.Contains(w.read(made.Suite), "${API_TOKEN}"), true)
	for _, pattern := range []string{"out/*", "fix/*.yaml", "fix/*/*.har"} {
		w.holdsNone(pattern, "s3cr3t")
	}
	w.run(exitRefused, "task", "to-test", report.TaskID, w.path("fix")).stderr.has(t, "already there")
	w.run(exitFailed, "test", made.Suite, "--replay").stdout.has(t, "textContent")
	w.write("fix/test.user.js", strings.Replace(w.read(made.Script), "'h2'", "'h1'", 1))
	w.run(exitOK, "test", made.Suite, "--replay")
}

func TestMocksOfAnotherOriginAnswerItsPreflights(t *testing.T) {
	w := setup(t)
	api := w.ledger(func(string, http.ResponseWriter, *http.Request) {})
	w.script(w.site(http.StatusOK, ""), `async () => { const statuses = [];
for (const query of ['a', 'b', 'c']) statuses.push(await fetch('`+api.url+`/write?' + query, { method: 'PUT' }).then((r) => r.status, () => 0));
return statuses; }`)
	w.run(exitOK, "test", w.suite("{name: a, expect: {data: [201, 202, 429]}, mock: ["+
		"{url: '/write?a', method: PUT, status: 201}, {url: '/write?b', times: 1, status: 202}, {url: '/write?c', status: 429}]}"))
	expect(t, "what the real site got", api.String(), "")
}
