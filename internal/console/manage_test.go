package console

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
)

const (
	ok      = http.StatusOK
	refused = http.StatusUnprocessableEntity
)

func TestAnUpdateShowsItsDiffAndSparesEdits(t *testing.T) {
	s := setup(t)
	var source atomic.Value
	source.Store(userscript("Probe", "() => 1", "@version 1"))
	host := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, source.Load().(string)) }))
	defer host.Close()
	review := s.post("/scripts/new", "from", "address", "address", host.URL+"/probe.user.js").is(ok, `<span class="number">1</span>`)
	s.get("/scripts").is(ok, "No scripts yet")
	page := s.post(review.path).is(ok, "Installed Probe.").path
	s.post(page+"/update").is(ok, "This is the latest version.")

	installed, err := s.app.Scripts.Find(t.Context(), "Probe")
	s.check(err)
	edit := func(handler string, metadata ...string) answer {
		return s.post(page+"/edit", "revision", installed.Revision, "source", userscript("Probe", handler, append(metadata, "@version 1")...))
	}
	edit("() => {").is(refused, "line")
	edit("() => 1", "@connect example.com").is(ok, "A new site:")
	edit("() => eval('2')").is(ok, "Edited here", `class="line risky" id="L6"`)
	edit("() => 3").is(http.StatusConflict, "changed in the meantime")

	source.Store(userscript("Probe", "() => 4", "@version 2", "@connect example.com"))
	review = s.post(page+"/update").is(ok, "1 → 2", "A new site:", `line added" >&#43;// @version 2`, "Overwrite the changes")
	s.post(review.path).is(http.StatusConflict, "has been edited here")
	s.post(review.path, "overwrite", "on").is(ok, "Saved Probe.").lacks("Edited here")
	expect(t, "the export", s.get(page+"/source").body, source.Load())
	s.post(page+"/remove").is(ok, "No scripts yet")
	s.get(page).is(http.StatusNotFound)
}

func TestAScriptSaysWhyItsToolIsNotListed(t *testing.T) {
	s := setup(t)
	page := "/scripts/" + s.install(userscript("Probe", "() => 1",
		`@sellerfeeds-tool {"name":"good","description":"d","inputSchema":{"type":"object"}}`, `@sellerfeeds-tool {"name":"bad","inputSchema":{"type":"object"}}`))
	s.get(page).is(ok, "MCP as a whole is switched off.", "This script is not published.", "description").lacks("feedwright mcp enable")
	s.post("/mcp-settings", "on", "yes").is(ok).lacks("switched off")
	s.setPreset("shop", `{}`)
	s.post(page+"/publish", "on", "yes", "profile", "", "preset", "shop", "next", page).is(ok, ">Listed<", ">Not listed<")
	s.post("/presets/remove", "name", "shop")
	s.post(page+"/enable", "next", page).is(ok, "This script is not enabled.", "has been removed").lacks(">Listed<")
	s.post(page+"/run", "mode", "once").is(refused, "disabled")
}

func TestAPresetKeepsTheSecretsThatThePageNeverGets(t *testing.T) {
	s := setup(t)
	const page = "/presets/edit?name=..%2Fshop"
	s.post("/presets/edit", "new-name", "../shop", "json", `{"appSecret":"s3cret-value","url":"https://a.example/?k=s3cret-value","n":1}`).is(ok, "Saved ../shop.")
	s.post("/presets/edit", "new-name", "../shop", "json", `{}`).is(refused, "is taken")
	const shown = `{"appSecret":"***","url":"https://a.example/?k=***","n":1}`
	s.get(page).is(ok, "Leave empty to keep it.").lacks("s3cret")
	fields := []string{"typed", shown, "input/appSecret", "", "input/url", "https://a.example/?k=***", "input/n", "2"}
	s.post("/presets/values?name=..%2Fshop", append(fields, "add-key", "yes", "new-key", "myToken")...).is(ok, `type="password" id="field-3"`).lacks("s3cret")
	s.post(page, fields...).is(ok)
	s.post("/presets/export").is(ok, `"appSecret": "s3cret-value"`, `?k=s3cret-value"`, `"n": 2`)
}

func TestAProfileTakesCookiesAndHidesThem(t *testing.T) {
	s := setup(t)
	s.post("/profiles", "name", " shop ").is(ok, "It holds no login yet.")
	s.post("/profiles", "name", "shop").is(refused, "is taken")
	s.post("/profiles/import?name=shop", "cookies", "sid=s3cret-value").is(refused)
	s.post("/profiles/import?name=shop", "cookies", "sid=s3cret-value", "domain", "shop.example").is(ok, "Cookies imported: 1.", "sid").lacks("s3cret")
	s.post("/profiles/edit?name=shop", "proxy", "http://me:s3cret@proxy.example:8080", "viewport", "800x600").is(ok, "800x600", "me:xxxxx@").lacks("s3cret")
	s.post("/profiles/edit?name=shop", "timezone", "Mars/Olympus").is(refused, "Mars/Olympus")
	s.post("/profiles/export?name=shop").is(ok, "s3cret-value")
	s.post("/profiles/remove", "name", "shop").is(ok, "No profiles yet")
}

func TestThePickersMakeRules(t *testing.T) {
	s := setup(t)
	run := "/scripts/" + s.install(userscript("Probe", "() => 1")) + "/run"
	add := func(fields ...string) answer {
		return s.post(run, append(fields, "mode", "schedule", "timezone", "Asia/Shanghai")...)
	}
	add("repeat", "daily", "time", "07:05").is(ok, "Every day at 07:05")
	add("repeat", "interval", "every", "2", "unit", "h").is(ok, "Every 2h")
	add("repeat", "once", "at", "2999-01-02T03:04").is(ok, "Once, at 2999-01-02 03:04")
	add("repeat", "cron", "cron", "0 9 1 * *").is(ok, "0 9 1 * *")
	add("repeat", "weekly", "time", "07:05").is(refused, "at least one day")
	s.post("/schedules/preview", "repeat", "cron", "cron", "61 * * * *").is(ok, "alert warn")

	schedules, err := s.app.Schedules.List(t.Context())
	s.check(err)
	page := "/schedules/" + schedules[0].ID
	s.post(page+"/pause").is(ok, "Paused")
	s.post(page + "/resume").is(ok).lacks("Paused")
	s.post(page+"/run").is(ok, "Queued")
	s.post(page + "/remove").is(ok).lacks("Every day")
}

func TestPastedLinesMakeOneBatchThatStopsAndResumes(t *testing.T) {
	s := setup(t)
	run := "/scripts/" + s.install(formScript) + "/run"
	lines := func(text string) []string {
		return []string{"mode", "batch", "key", "k", "input/id", "1", "rows", "lines", "field", "count", "lines", text, "delay", "1.5"}
	}
	s.post(run+"/preview", lines("1\r\nmany\r\n0")...).is(refused, "Rows to fix or remove: 2", "Row 2:", "Row 3:")
	s.post(run+"/preview", lines("1\r\n\r\n2")...).is(ok, "Rows to run: 2.")
	page := s.post(run, lines("1\r\n2")...).is(ok, "Running").path
	expect(t, "the page after a second click", s.post(run, lines("1\r\n2")...).path, page)
	s.post(page+"/stop").is(ok, "Run the remaining rows", `value="1.5"`)
	s.post(page+"/go-on", "concurrency", "65").is(refused, "from 1 to 64")
	s.post(page+"/go-on", "concurrency", "2").is(ok, "Running")
	s.get(page+"/export?format=csv").is(ok, "count,status")
	s.get(page + "/export?format=pdf").is(refused)
}

func TestAnExportThatCutsAValueSaysSoFirst(t *testing.T) {
	s := setup(t)
	program, err := s.app.Scripts.Installed(t.Context(), s.install(formScript))
	s.check(err)
	batch, err := s.app.Batches.Create(t.Context(), runner.BatchRequest{
		Program: program, File: runner.File{Name: "rows.csv", Content: strings.NewReader("id,agree,note\n1,true," + strings.Repeat("x", 40000))},
	})
	s.check(err)
	s.get("/batches/"+batch.ID+"/export").is(ok, "Some values do not fit", "32,767")
	expect(t, "the file", s.get("/batches/"+batch.ID+"/export?anyway=yes").header.Get("Content-Disposition"), "attachment; filename=rows-results.xlsx")
}

func TestTasksAreFilteredAndPaged(t *testing.T) {
	s := setup(t)
	run := "/scripts/" + s.install(userscript("Probe", "() => 1")) + "/run"
	for i := range pageSize + 1 {
		s.post(run, "mode", "once", "key", fmt.Sprint(i)).is(ok)
	}
	newest := s.tasks()
	oldest, err := s.app.Runner.Tasks(t.Context(), store.TaskFilter{Before: newest[pageSize-1].TaskID})
	s.check(err)
	older := "/tasks?before=" + newest[pageSize-1].TaskID
	s.get("/tasks?days=7").is(ok, older+"&amp;days=7").lacks(oldest[0].TaskID)
	s.get(older).is(ok, oldest[0].TaskID).lacks("Show older")
	s.post("/tasks/" + oldest[0].TaskID + "/cancel").is(ok)
	s.get("/tasks?status=cancelled&source=manual").is(ok, oldest[0].TaskID).lacks(newest[0].TaskID)
	s.get("/tasks?source=mcp").is(ok, "No task matches")
	s.get("/tasks/" + oldest[0].TaskID + "/files/0").is(http.StatusNotFound)
}

func TestARetryThatIsSentTwiceQueuesOneTask(t *testing.T) {
	s := setup(t)
	first := s.post("/scripts/"+s.install(userscript("Probe", "() => 1"))+"/run", "mode", "once").is(ok).path
	page := s.post(first+"/cancel").is(ok, `name="key"`)
	key := regexp.MustCompile(`name="key" value="(\w*)"`).FindStringSubmatch(page.body)[1]
	again := s.post(first+"/retry", "key", key).is(ok).path
	expect(t, "the second click's page", s.post(first+"/retry", "key", key).is(ok).path, again)
	expect(t, "the number of tasks", len(s.tasks()), 2)
}
