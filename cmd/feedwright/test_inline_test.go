package main

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/suite"
)

// spinner turns for ever, in a shadow root.
const spinner = `<p><template shadowrootmode=open><style>@keyframes turn { to { rotate: 1turn } } b { position: fixed; top: 0; animation: turn 3s linear infinite }</style><b>wait</b></template></p>`

// pathSite shows the path that it is asked for, on a background of the colour in the query.
func (w *workspace) pathSite() string {
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprintf(rw, `<link rel=icon href="data:,"><meta name=viewport content="width=device-width"><body style="background:%s"><h1>%s</h1><a href=/next>Next</a>`+spinner,
			r.URL.Query().Get("colour"), r.URL.Path)
	}))
	w.t.Cleanup(server.Close)
	return server.URL
}

func TestInlineCases(t *testing.T) {
	w := setup(t)
	site, other := w.pathSite(), w.pathSite()
	w.script(site, "() => location.pathname")
	file := w.write("a.test.yaml", `url: `+site+`/start
cases:
  - name: fails
    run: |
      await page.getByRole('link').click();

      await expect(page.getByRole('heading')).toHaveText('/never', { timeout: 1 });
  - name: on a phone
    mobile: true
    url: /own
    input: {id: 7}
    variables: {v: 8}
    run: |
      const seen = await page.evaluate(() => [location.pathname, innerWidth, navigator.maxTouchPoints > 0, /Mobile/.test(navigator.userAgent)]);
      return { data: [...seen, '${HOME}'.length, input.id, variables.v] };
    expect: {data: [/own, 390, true, true, 7, 7, 8]}
  - {name: a script, script: test.user.js, expect: {data: /start}}
  - {name: in scope, match: `+other+`/*, run: "await page.goto('`+other+`'); await page.title()"}
  - {name: out of scope, run: "await page.goto('`+other+`'); await page.title()", expect: {status: failed, error: match}}
  - {name: later, skip: not <built> yet, script: absent.user.js}
`)
	report := decoded[suite.Report](w.run(exitFailed, "test", file, "--json", "--junit", w.path("junit.xml"), "--html", w.path("report.html")))
	expect(t, "the summary", report.Summary(), "1 failed, 4 passed, 1 skipped")
	failure := report.Cases[0].Explanation()
	expect(t, "the failure's place", failure.ThrownAt, file+":7")
	expect(t, "the stack's line", strings.Contains(failure.Error.Stack, file+":7"), true)
	expect(t, "the reason in JSON", report.Cases[5].SkipReason, "not <built> yet")
	expect(t, "pictures of steps", strings.Count(w.read(w.path("report.html")), "data:image/jpeg") >= 2, true)
	var junit struct {
		Skipped struct {
			Message string `xml:"message,attr"`
		} `xml:"testsuite>testcase>skipped"`
	}
	expect(t, "the error in reading JUnit", xml.Unmarshal([]byte(w.read(w.path("junit.xml"))), &junit), nil)
	expect(t, "the reason in JUnit", junit.Skipped.Message, "not <built> yet")
	w.run(exitOK, "test", file, "--filter", "later").stdout.has(t, "1 skipped", "not <built> yet")
}

func TestInlineMistakesNameTheSuitesLine(t *testing.T) {
	w := setup(t)
	w.script("https://a.example", "() => 1", `@sellerfeeds-tool {"name":"t","description":"d","inputSchema":{"type":"object"},"outputSchema":{"type":"no"}}`)
	w.run(exitRefused, "test", w.write("a.test.yaml", `url: https://a.example/
cases:
  - name: a
    run: |
      await page.title();
      const = 1;
      await page.title();
  - {name: b, run: "if (input) {"}
  - {name: c, run: f(), match: [a.example]}
  - {name: d, run: f(), url: b.example}
  - {name: e, run: f(), match: "https://b.example/*\n// @connect *"}
  - {name: f, script: test.user.js}
`)).stderr.has(t, "6 mistakes", ":6: syntax error", ":8: syntax error: the script ends too early", ":9: match a.example", ":10: url must be", ":11: a pattern", ":12: line", "outputSchema")
}

func TestScreenshotsAreCompared(t *testing.T) {
	w := setup(t)
	site := w.pathSite()
	write := func(colour string) string {
		return w.write("a.test.yaml", "{url: '"+site+"/?colour="+colour+`', viewport: 200x100, cases: [{name: a, run: "await expect(page).toHaveScreenshot('../../up.png', {timeout: 2000})"}]}`)
	}
	file := write("navy")
	w.run(exitFailed, "test", file).stdout.has(t, "is missing", "--update-snapshots")
	_, err := os.Stat(w.path("a.screenshots"))
	expect(t, "the folder's absence", os.IsNotExist(err), true)
	w.run(exitOK, "test", file, "--update-snapshots").stdout.has(t, "saved")
	saved, _ := filepath.Glob(w.path("a.screenshots/a-*/up-*.png"))
	expect(t, "the pictures in the case's folder", len(saved), 1)
	w.run(exitOK, "test", file)
	w.run(exitFailed, "test", write("gold"), "--html", w.path("report.html")).stdout.has(t, "pixels differ", saved[0])
	for _, name := range []string{"Expected", "Actual", "Difference"} {
		expect(t, "the picture "+name, strings.Contains(w.read(w.path("report.html")), `<img alt="`+name+`" src="data:image/png`), true)
	}
}
