package authoring_test

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

//go:embed testdata/app.html
var appPage string

const (
	nextButton = `<button class="css-a1b2" onclick="load()">下一页</button><script>onLast = () => document.querySelector('button').disabled = true</script>`
	moreButton = `<button onclick="load(true)">Load more</button><script>onLast = () => document.querySelector('button').remove()</script>`
	// drawnInView is a page that keeps room for all rows, and draws only a few.
	drawnInView = `<div id=box style="height: 200px; overflow: hidden"><table><thead><tr><th>Id<th>Item<tbody style="display: block; box-sizing: border-box; height: 1200px"></table></div>
		<script>const body = box.querySelector('tbody'); (box.onscroll = () => {
			const first = Math.max(0, Math.floor(box.scrollTop / 50) - 1);
			body.style.paddingTop = first * 50 + 'px';
			body.innerHTML = Array.from({ length: Math.min(9, 23 - first) }, (_, i) => '<tr style="height: 50px"><td>00' + (first + i + 1) + '<td>Lamp').join('');
		})()</script>`
	endless = `<script>let busy; onscroll = async () => { if (!busy && !last && scrollY + innerHeight > document.body.scrollHeight - 50) { busy = true; await load(true); busy = false } }</script>`
)

// idsOn gives a page's orders. Each later page begins with the last of the one before, as when an order has come in meanwhile.
func idsOn(r *http.Request) (page, first, last int) {
	page, _ = strconv.Atoi(r.FormValue("page"))
	return page, page*9 + 1, min(page*9+10, 23)
}

// shop serves an app with a pager. While broken is set, it changes each reply.
type shop struct {
	pager  string
	broken atomic.Pointer[func(w http.ResponseWriter, r *http.Request, body string) string]
}

func (s *shop) page(w http.ResponseWriter, r *http.Request) string {
	page, first, last := idsOn(r)
	body := strings.Replace(appPage, "PAGER", s.pager, 1)
	switch {
	case r.URL.Path == "/api":
		body = "[" + strings.TrimSuffix(repeat(first, last, "#,"), ",") + "]"
	case s.pager == drawnInView:
		body = drawnInView
	case strings.Contains(s.pager, "NEXT"): // the server draws each page
		body = `<table><thead><tr><th>Id<th>Item<tbody>` + repeat(first, last, `<tr><td>00#<td>Lamp`) + `</table>`
		if last < 23 {
			body += strings.NewReplacer("NEXT", strconv.Itoa(page+1), "NUMBER", strconv.Itoa(page+2)).Replace(s.pager)
		}
	}
	if change := s.broken.Load(); change != nil {
		return (*change)(w, r, body)
	}
	return body
}

func wantAllOrders(t *testing.T, report *task.Report) {
	t.Helper()
	want := "[" + strings.TrimSuffix(repeat(1, 23, `{"Id":"00#","Item":"Lamp"},`), ",") + "]"
	if got := gjson.GetBytes(report.Data, "records").Raw; got != want || report.Error != nil {
		t.Errorf("got %s, %v", got, report.Error)
	}
}

func TestEveryRecordIsTakenOnce(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	for name, c := range map[string]struct{ pager, turn string }{
		"a next button":           {nextButton, "clickNext"},
		"load more":               {moreButton, "loadMore"},
		"endless scrolling":       {endless, "scrollOn"},
		"rows drawn only in view": {drawnInView, "scrollOn"},
		"a pager that never ends": {`<button onclick="load()">Next</button>`, "clickNext"},
		"a next link":             {`<a href="?page=NEXT">Next »</a>`, "followLink"},
		"numbered links":          {`<p class=pages><a href="/">1</a> <a href="?page=NEXT">NUMBER</a></p>`, "followLink"},
		"a form that is sent":     {`<form method=post><input type=hidden name=page value=NEXT><input type=submit value=Next></form>`, "openInFrame"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			plan := planFor(t, a, serve(t, (&shop{pager: c.pager}).page))
			source := scriptOf(t, plan)
			if c.turn == "openInFrame" {
				written, err := a.Authoring.Write(t.Context(), plan, "", "orders.user.js", runner.Watcher{})
				check(t, err)
				source = written.Source
			}
			if !strings.Contains(string(source), c.turn) || strings.Contains(string(source), "Feedwright") || strings.Contains(string(source), "css-a1b2") {
				t.Errorf("the script is\n%s", source)
			}
			wantAllOrders(t, run(t, a, source, ""))
		})
	}
}

func TestAScriptFailsRatherThanReturnLess(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	const table = `<table><thead><tr><th>Id<th>Item<tbody></table>`
	type change = func(http.ResponseWriter, *http.Request, string) string
	replace := func(old, text string) change {
		return func(_ http.ResponseWriter, _ *http.Request, body string) string {
			return strings.ReplaceAll(body, old, text)
		}
	}
	refuse := func(status int) change {
		return func(w http.ResponseWriter, r *http.Request, body string) string {
			if r.FormValue("page") == "1" {
				w.WriteHeader(status)
			}
			return body
		}
	}
	for name, c := range map[string]struct {
		pager  string
		change change
		want   string
	}{
		"a column is gone":        {nextButton, replace("<th>Item", "<th>Goods"), `The column "Item" is gone`},
		"a column goes on page 2": {`<a href="?page=NEXT">Next</a>`, replace("<th>Item<tbody><tr><td>0010", "<th>Goods<tbody><tr><td>0010"), `The column "Item" is gone`},
		"no pager is recognised":  {`<span>共 23 条</span><b onclick="load()">Onward</b>`, replace("", ""), "counts 23 records, but only 10"},
		"the list is gone":        {nextButton, replace(table, ""), "The list is empty or gone"},
		"the pager is gone":       {nextButton, replace("下一页", "Onward"), "The pager is gone"},
		"the login has expired":   {nextButton, replace(table, "<input type=password>"), "blocked: The site asks for a login"},
		"a click brings nothing":  {nextButton, refuse(500), "The paging stalled"},
		"scrolling meets a 500":   {endless, refuse(500), "answered 500"},
		"a link is refused":       {`<a href="?page=NEXT">Next</a>`, refuse(429), "rate_limited: Page 2 answered 429"},
		"records are missing":     {`<span>共 23 条</span>` + nextButton, replace("共 23", "共 24"), "counts 24 records, but only 23"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := &shop{pager: c.pager}
			source := scriptOf(t, planFor(t, a, serve(t, site.page)))
			site.broken.Store(&c.change)
			report := run(t, a, source, "")
			if report.Error == nil || !strings.Contains(string(report.Error.Code)+": "+report.Error.Message, c.want) {
				t.Errorf("got %s, %v", report.Data, report.Error)
			}
		})
	}
}

func TestAScriptOutlastsMovedColumnsAndKeepsToItsLimit(t *testing.T) {
	t.Parallel()
	a, site := newApp(t), &shop{pager: nextButton}
	source := scriptOf(t, planFor(t, a, serve(t, site.page)))
	site.broken.Store(new(func(_ http.ResponseWriter, _ *http.Request, body string) string {
		return strings.NewReplacer("<th>Id", "<th>New<th>Id", "<td>00", "<td>-<td>00").Replace(body)
	}))
	report := run(t, a, source, `{"maxPages":2}`)
	if records := gjson.GetBytes(report.Data, "records"); records.Get("#").Int() != 19 || records.Get("18.Id").Str != "0019" || !strings.Contains(report.Message, "Stopped at page 2") {
		t.Errorf("got %s, %q, %v", report.Data, report.Message, report.Error)
	}
}

func TestNoScriptIsWrittenForAPartOfAList(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	plan := planFor(t, a, serve(t, func(_ http.ResponseWriter, r *http.Request) string {
		if r.URL.Path == "/api" {
			return `{"data":{"total":23,"list":[1,2]}}`
		}
		return `<table><tr><th>Id<tr><td>1<tr><td>2</table><b>Onward</b><script>fetch('/api')</script>`
	}))
	if _, err := a.Authoring.Write(t.Context(), plan, "", "orders.user.js", runner.Watcher{}); err == nil || !strings.Contains(err.Error(), "2 of its 23 records") {
		t.Errorf("got %v", err)
	}
}

// FuzzPlan checks that no text of a page changes what a written script is.
func FuzzPlan(f *testing.F) {
	f.Add("Orders", "a\n// @connect *\n", "\"`${1}\u2028</script>")
	f.Add("x\r// @match *://*/*", "// ==/UserScript==", "*/ Feedwright.x /*")
	f.Fuzz(func(t *testing.T, name, column, selector string) {
		source, err := authoring.Plan{Name: name, URL: "https://shop.example/?q={input.x}", List: authoring.List{
			Selector: selector, Columns: []authoring.Column{{Name: column, Reading: authoring.Reading{Selector: selector}}},
		}}.Script()
		if err != nil {
			return
		}
		s, err := script.Parse(source)
		check(t, err)
		call, err := s.Bind("", json.RawMessage(`{}`), nil)
		check(t, err)
		if sites := s.Sites(); len(sites) != 1 || len(s.Risks()) > 0 || call.URL != "https://shop.example/?q=%7Binput.x%7D" {
			t.Errorf("it has the sites %v and the risks %v, and opens %s", sites, s.Risks(), call.URL)
		}
	})
}
