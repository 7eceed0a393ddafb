package console

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/task"
)

var (
	axeFile   = flag.String("axe", "", "axe-core's script, with which to check every page in each language, width and theme")
	photosDir = flag.String("photos", "", "a folder for screenshots of every page in each language and width")
)

// hostile would add an element, or an attribute that htmx obeys, wherever it were taken for HTML.
const hostile = `"'></textarea></title><img id=x src=x><b hx-get=/x hx-trigger=load>{{.}}%s`

// hostileScript has that text in every field that a script supplies.
func hostileScript(version string, more ...string) string {
	text, _ := json.Marshal(hostile)
	fill := strings.NewReplacer("TEXT", string(text)).Replace
	schema := fill(`{"type":"object","properties":{TEXT:{"type":"string","title":TEXT,"description":TEXT,"default":TEXT},` +
		`"choice":{"title":TEXT,"enum":[TEXT,1]},"several":{"type":"array","items":{"enum":[TEXT,"b"]}},"lines":{"type":"array","items":{"type":"string"},"default":[TEXT]},` +
		`"list":{"type":"array","items":{"type":"object","properties":{TEXT:{"type":"number"}}},"default":[{}]},"fail":{"type":"boolean","description":TEXT}}}`)
	handler := fill(`({ input }) => {
  SellerFeeds.log(TEXT, { TEXT: TEXT });
  if (input.fail) throw Object.assign(new Error(TEXT + document.cookie), { code: 'blocked' });
  return { message: TEXT, data: { TEXT: TEXT, rows: [{ TEXT: TEXT, n: 1 }] }, files: [{ name: TEXT, format: 'html', content: TEXT }],
    links: [{ title: TEXT, url: 'https://shop.example/?' + TEXT }, { title: TEXT, url: 'javascript:' + TEXT }] };
}`)
	return userscript(hostile, handler, append(more, "@namespace "+hostile, "@version "+version+hostile, "@description "+hostile, "@grant "+hostile,
		fill(`@sellerfeeds-tool {"name":TEXT,"title":TEXT,"description":TEXT,"inputSchema":`)+schema+`}`,
		fill(`@sellerfeeds-variable {"title":TEXT,"description":TEXT,"schema":`)+schema+`}`)...)
}

// furnish fills the service with hostile things, and returns a page of each kind by its name.
func (s *service) furnish() [][2]string {
	ctx, id, named := s.t.Context(), s.install(hostileScript("1")), "?name="+url.QueryEscape(hostile)
	text, _ := json.Marshal(hostile)
	s.setPreset(hostile, fmt.Sprintf(`{%s:%[1]s,"apiKey":"s3cret-value"}`, text))
	_, err := s.app.Logins.Import(ctx, hostile, []byte("sid=<img>"), "shop.example")
	s.check(err)
	program, err := s.app.Scripts.Installed(ctx, id)
	s.check(err)
	succeeded, err := s.app.Runner.Run(ctx, runner.Request{Program: program, Source: task.Manual, Params: task.Params{Preset: hostile}}, runner.Watcher{})
	s.check(err)
	batch, err := s.app.Batches.Create(ctx, runner.BatchRequest{
		Program: program, Params: task.Params{Profile: hostile}, File: runner.File{Name: hostile, Field: "fail", Content: strings.NewReader("true\ntrue\ntrue")},
	})
	s.check(err)
	var failed *task.Report
	_, err = s.app.Batches.Drive(ctx, batch.ID, runner.BatchWatcher{
		OnRow: func(*task.Report) error { return nil }, OnEnd: func(r *task.Report) { failed = r }, OnWait: func(time.Time) {},
	})
	s.check(err)
	queued, err := s.app.Runner.Submit(ctx, runner.Submission{Script: id, Source: task.Manual, Params: task.Params{Profile: hostile}})
	s.check(err)
	_, err = s.app.Schedules.Add(ctx, schedules.ScheduleRequest{Script: id, Name: hostile, Cron: "30 9 * * *", Params: task.Params{Preset: hostile}})
	s.check(err)
	_, err = s.app.Channels.Add(ctx, channels.ChannelRequest{Name: hostile, Kind: "webhook", URL: s.url + "/hook", Scripts: []string{id}})
	s.check(err)
	s.post("/scripts/"+id+"/publish", "on", "yes").is(http.StatusOK)
	draft := s.saveDraft(hostileScript("3"))
	return [][2]string{
		{"review-draft", s.post("/drafts/" + draft + "/review").is(http.StatusOK).path},
		{"home", "/"}, {"scripts", "/scripts"}, {"script", "/scripts/" + id}, {"editor", "/scripts/" + id + "/edit"},
		{"review", s.post("/scripts/new", "source", hostileScript("2", "@connect example.com")).is(http.StatusOK).path},
		{"run", "/scripts/" + id + "/run?preset=" + url.QueryEscape(hostile)}, {"run-batch", "/scripts/" + id + "/run?mode=batch"},
		{"run-schedule", "/scripts/" + id + "/run?mode=schedule"}, {"tasks", "/tasks"}, {"task", "/tasks/" + succeeded.TaskID},
		{"task-failed", "/tasks/" + failed.TaskID}, {"task-queued", "/tasks/" + queued.TaskID}, {"batches", "/batches"}, {"batch", "/batches/" + batch.ID},
		{"schedules", "/schedules"}, {"presets", "/presets"}, {"preset", "/presets/edit" + named}, {"template", "/presets/edit?offer=1&template=0&script=" + id},
		{"profiles", "/profiles"}, {"profile", "/profiles/edit" + named}, {"login", "/profiles/login" + named}, {"channels", "/channels"},
		{"pointing", "/scripts/from-page"}, {"mcp", "/mcp-settings"}, {"missing", "/tasks/" + url.PathEscape(hostile)},
	}
}

// look is a language, a width and a theme.
type look struct {
	language, theme string
	width           int
}

// looks covers each pair of the three. The first alone is quick enough for every run.
func looks() []look {
	all := []look{{"zh-CN", "light", 375}, {"en", "light", 1280}, {"zh-CN", "dark", 1280}, {"en", "dark", 375}}
	if *axeFile+*photosDir == "" {
		return all[:1]
	}
	return all
}

func (p *person) adopt(l look) {
	p.resize(l.width, 800)
	p.page.MustSetCookies(
		&proto.NetworkCookieParam{URL: p.url, Name: languageCookie, Value: l.language}, &proto.NetworkCookieParam{URL: p.url, Name: themeCookie, Value: l.theme},
	)
}

func TestEveryPage(t *testing.T) {
	s := setup(t)
	p := s.person()
	p.page.MustSetCookies(&proto.NetworkCookieParam{URL: s.url, Name: s.cookie().Name, Value: s.cookie().Value})
	tour := func(pages [][2]string, showsHostile bool) {
		for _, l := range looks() {
			p.adopt(l)
			for _, page := range pages {
				p.open(page[1])
				p.inspect(fmt.Sprintf("%s-%s-%d", page[0], l.language, l.width), showsHostile)
			}
		}
	}
	empty := [][2]string{{"sign-in", "/sign-in"}, {"install", "/scripts/new"}, {"from-page", "/scripts/from-page"}, {"empty-home", "/"}}
	for _, section := range []string{"scripts", "tasks", "batches", "schedules", "presets", "profiles", "channels", "mcp-settings"} {
		if s.get("/"+section).is(http.StatusOK, `class="card empty"`); len(looks()) > 1 {
			empty = append(empty, [2]string{"empty-" + section, "/" + section})
		}
	}
	tour(empty, false)
	tour(s.furnish(), true)
}

func (s *service) cookie() *http.Cookie {
	address, _ := url.Parse(s.url)
	return s.client.Jar.Cookies(address)[0]
}

func (p *person) inspect(name string, showsHostile bool) {
	faults := p.tab().MustEval(`(hostile, showsHostile) => [
		document.querySelector('#x, b, [href^=javascript]') && 'hostile text became markup',
		showsHostile && !document.body.innerText.includes(hostile) && 'the hostile text is not shown as it is',
		document.documentElement.outerHTML.includes('s3cret-value') && 'a secret is in the page',
		/%!|ZgotmplZ/.test(document.documentElement.outerHTML) && 'a template went wrong',
		document.documentElement.scrollWidth > innerWidth && 'the page is wider than the screen',
		[...document.images].some((image) => !image.naturalWidth) && 'an image is broken',
		performance.getEntriesByType('resource').some(({ name }) => !name.startsWith(location.origin)) && 'something came from outside',
	].filter(Boolean).join('; ')`, hostile, showsHostile).Str()
	if faults != "" {
		p.t.Errorf("%s: %s\n%s", name, faults, p.text())
	}
	p.save("page-" + name)
	if *axeFile == "" {
		return
	}
	axe, err := os.ReadFile(*axeFile)
	p.check(err)
	_, err = proto.RuntimeEvaluate{Expression: string(axe)}.Call(p.tab())
	p.check(err)
	violations := p.tab().MustEval(`async () => (await axe.run({ preload: false })).violations
		.map((v) => v.impact + ' ' + v.id + ': ' + v.nodes.map((node) => node.target + ' ' + node.failureSummary).slice(0, 3)).join('\n')`).Str()
	if violations != "" {
		p.t.Errorf("%s: axe-core finds:\n%s", name, violations)
	}
}

func (p *person) save(name string) {
	if *photosDir != "" {
		p.check(os.WriteFile(filepath.Join(*photosDir, name+".png"), p.tab().MustScreenshotFullPage(), 0o600))
	}
}

// photograph saves the page as it is and, if it can be loaded again, in Chinese too.
func (p *person) photograph(name string) {
	p.save(name + "-en")
	if *photosDir == "" || p.page.MustHas("#start, #picture") {
		return
	}
	for _, language := range []string{"zh-CN", "en"} {
		p.adopt(look{language, "light", 1280})
		p.tab().MustReload().MustWaitLoad()
		p.save(name + "-" + language)
	}
}
