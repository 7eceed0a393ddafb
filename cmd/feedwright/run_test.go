package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const lookupTool = `@sellerfeeds-tool {"name":"lookup","description":"Looks up.","inputSchema":{"type":"object","properties":{` +
	`"id":{"type":"string","description":"The number."},"pages":{"type":"integer","description":"How many.","default":1},` +
	`"sort":{"type":"string","description":"The order.","enum":["new","cheap"]},"token":{"type":"string","description":"The key."}},"required":["id"]}}`

func TestRunPrintsForPeople(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(http.StatusOK, "<h1>台灯\x1b[2J</h1>"), `() => {
		const title = document.querySelector('h1').textContent;
		SellerFeeds.log('read ' + title, {n: 1});
		return {message: 'Found ' + title, data: {price: 12.5},
			links: [{title: 'Open', url: 'https://shop.example/1'}], files: [{name: '结果.md', format: 'markdown', content: '# 灯'}]};
	}`)
	c := w.run(exitOK, "run", file, "--out", w.path("out"))
	expect(t, "stdout", c.stdout.String(), "Found 台灯\\u001b[2J\n\n  price  12.5\n\nLinks\n  Open  https://shop.example/1\n\nFiles\n  "+w.path("out/结果.md")+"  5 B\n")
	c.stderr.has(t, `read 台灯\u001b[2J {"n":1}`, "Succeeded")
	expect(t, "the file", w.read(w.path("out/结果.md")), "# 灯")
}

func TestRunMergesInputAndMasksSecrets(t *testing.T) {
	w := setup(t)
	origin := w.site(http.StatusOK, "")
	file := w.script("http://shop.example", `({input, variables, source}) => {
		SellerFeeds.log('using ' + input.token);
		return {data: [input.id, input.pages, input.sort, input.token.length, variables.table, source]};
	}`, lookupTool, "@sellerfeeds-entry-url http://shop.example/p/{input.id}")
	w.stdin = `{"sort": "new", "token": "tk-0123456789", "table": "T"}`
	c := w.run(exitOK, "run", file, "--json", "-i", "id=007", "--variables", "-", "--out", w.path("out"),
		"--input", "@"+w.write("in.json", "\ufeff{\"id\": \"1\",\r\n\"sort\": \"cheap\"}\r\n"),
		"--host-map", "shop.example="+strings.TrimPrefix(origin, "http://"))

	report := decoded[task.Report](c)
	expect(t, "data", string(report.Data), `["007",1,"cheap",13,"T","manual"]`)
	expect(t, "page", report.Page.URL, "http://shop.example/p/007")
	expect(t, "the secret's presence", strings.Contains(c.stdout.String()+c.stderr.String(), "0123456789"), false)
	c.stdout.has(t, `"links":[]`, `"files":[]`, `"warnings":[]`, `"status":"succeeded"`)
	_, err := os.Stat(w.path("out"))
	expect(t, "the unused folder's absence", os.IsNotExist(err), true)
}

func TestRunReportsAFailureWithEvidence(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(http.StatusOK, "<p>sold out"), `() => { throw new Error('no price'); }`)
	c := w.run(exitFailed, "run", file, "--out", w.path("out"))
	expect(t, "stdout", c.stdout.String(), "")
	c.stderr.has(t, "error (script_error): ", "no price", "test.user.js:5:", "evidence  "+w.path("out"), "Failed")
}

func TestStrictFailsOnAWarning(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(http.StatusOK, ""), `() => ({links: [{title: 'Plain', url: 'http://shop.example/'}]})`)
	w.run(exitOK, "run", file).stderr.has(t, "warning: links[0] was left out")
	report := decoded[task.Report](w.run(exitFailed, "run", file, "--strict", "--json"))
	expect(t, "status", report.Status, task.Failed)
}

func TestLostFilesAreNoSuccess(t *testing.T) {
	w := setup(t)
	// The folder can be made when the task starts; by its end, a file has taken the name.
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
		_ = os.WriteFile(w.path("out"), nil, 0o600)
		rw.Header().Set("Content-Type", "text/html")
	}))
	defer server.Close()
	file := w.script(server.URL, `() => ({message: 'ordered', files: [{name: 'receipt.txt', content: 'x'}]})`)
	report := decoded[task.Report](w.run(exitFailed, "run", file, "--json", "--out", w.path("out")))
	expect(t, "code", report.Error.Code, task.CodeSaveFailed)
	expect(t, "message", report.Message, "ordered")
}

func TestRunRefusesBeforeItNeedsABrowser(t *testing.T) {
	w := setup(t)
	file := w.script("https://shop.example", `() => {}`, lookupTool)
	for want, args := range map[string][]string{
		"-i id=STRING":                    {file},
		"pages":                           {file, "-i", "id=1", "-i", "pages=many"},
		"write -i id=VALUE":               {file, "id=1"},
		"-i takes FIELD=VALUE":            {file, "-i", "id"},
		"lookup":                          {file, "--tool", "other"},
		"unknown flag: --colour":          {"--colour", file},
		"an argument is missing":          {},
		"cannot read":                     {w.path("absent.user.js")},
		"==UserScript==":                  {w.write("plain.js", "alert(1)")},
		"2 MiB":                           {w.write("big.user.js", w.read(file)+strings.Repeat(" ", script.MaxSourceSize))},
		"limit of 1 MiB":                  {file, "--input", "@" + w.write("big.json", "{}"+strings.Repeat(" ", script.MaxInputSize))},
		"line 2, column 8":                {file, "--input", "@" + w.write("bad.json", "{\n\"id\": 1“}")},
		"not UTF-8":                       {file, "--input", "@" + w.write("gbk.json", "{\"id\":\"\xb5\xc6\"}")},
		"write '@in.json'":                {file, "--input", "in.json"},
		"shell removed the double quotes": {file, "--input", "{id:A1}"},
		"cannot both read stdin":          {file, "--input", "-", "--variables", "-"},
		"is a file, not a folder":         {file, "-i", "id=1", "--out", file},
		`did you mean "timeout"`:          {file, "--config", w.write("c.yaml", "timeot: 1s")},
		"--watch needs a script's file":   {w.dir, "--watch"},
	} {
		c := w.run(exitRefused, append(append([]string{"run"}, args...), "--json", "--browser", w.path("no-browser"))...)
		c.stderr.has(t, want)
		refused := decoded[map[string]any](c)
		if len(refused) != 2 || refused["status"] != "failed" || refused["error"] == nil {
			t.Errorf("%s: the refusal is %v", want, refused)
		}
	}
}

func TestAScriptIsNoCommand(t *testing.T) {
	setup(t).run(exitRefused, "my shop.user.js").stderr.has(t, "To run that script: feedwright run ")
}

func TestNoBrowserIsTheMachinesFault(t *testing.T) {
	w := setup(t)
	c := w.run(exitMachine, "run", w.script(w.site(http.StatusOK, ""), `() => {}`), "--json", "--browser", w.path("no-browser"))
	expect(t, "code", decoded[task.Report](c).Error.Code, script.CodeBrowserUnavailable)
	c.stderr.has(t, "--browser")
}

func TestHelpAndCompletionKnowAScriptsFields(t *testing.T) {
	w := setup(t)
	file := w.script("https://shop.example", `() => {}`, lookupTool)
	w.run(exitOK, "run", file, "--help").stdout.has(t, "-i id=STRING", "required", "default 1", "-i sort=new|cheap", "The order.")
	w.run(exitOK, "__complete", "run", file, "-i", "").stdout.has(t, "id=\tThe number.")
	w.run(exitOK, "__complete", "run", file, "-i", "sort=").stdout.has(t, "sort=cheap")
	w.run(exitOK, "__complete", "run", file, "--tool", "").stdout.has(t, "lookup")
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		w.run(exitOK, "completion", shell).stdout.has(t, "__complete")
	}
}

func TestJSONMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\": 1,\n}":    "line 2, column 1: remove the comma before }",
		`{"a": "C:\shop"}`: "each backslash twice",
		"// note\n{}":      "no comments",
		"```json\n{}\n```": "remove the ```",
		`{'a': 1}`:         "use double quotes",
		`{"灯"：1}`:          "column 5: '：' is out of place",
		`{"a": [1`:         "ends too soon",
	} {
		if _, err := parseJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{`{"a":1}`, "{\n\"a\":“", "[", "\xff", ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if value, err := parseJSON(text); err == nil && string(value) != strings.TrimSpace(string(text)) {
			t.Errorf("%q became %q", text, value)
		}
	})
}
