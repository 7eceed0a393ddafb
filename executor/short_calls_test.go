package executor_test

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

func TestActionsWaitAndSendRealInput(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<div id=veil style="position:fixed;inset:0"></div><input id=q value=old disabled><input id=day type=date>
		<select><option>a<option value=b>Big</select><p contenteditable>old</p><div id=host></div><div style="height:3000px"></div><button hidden>Go</button><button id=go>Go</button>
		<script>const heard = []; host.attachShadow({ mode: 'open' }).innerHTML = '<a href="#a">deep</a>';
		for (const type of ['click', 'keydown']) addEventListener(type, (e) => { heard.push(e.isTrusted && (e.key ?? e.target.id)); document.title = heard.join(); });
		setTimeout(() => { q.disabled = false; }, 200); setTimeout(() => veil.remove(), 600);</script>`})
	for _, world := range []string{"@grant none", "@inject-into page"} {
		probe{url: s.URL, meta: []string{world}, body: `const { click, fill, press, waitFor } = Feedwright;
			await fill('#q', '台灯'); await press('x'); await press('Backspace'); await press('Shift+a');
			await click('button'); await click('a');
			await fill('#day', '2026-01-05'); await fill('select', 'Big'); await fill('p', '');
			const value = async (selector) => (await waitFor(selector)).value;
			return { data: [document.title, await value('#q'), await value('#day'), await value('select'), document.querySelector('p').textContent, location.hash] };`,
		}.gives(t, `["x,Backspace,Shift,A,go,host,Delete","台灯A","2026-01-05","b","","#a"]`)
	}
}

func TestATimeOutSaysWhatWasWrong(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<b hidden>b</b><button disabled>no</button><input readonly><iframe></iframe>
		<p style="position:relative"><a href="#">a</a><i id=veil style="position:absolute;inset:0"></i>`})
	probe{url: s.URL, meta: []string{"@run-at document-end"}, body: `const why = (call) => call.then(() => 'done', (error) => error.message.replace('gave up after 0 ms: ', '')), now = { timeout: 0 }, F = Feedwright;
		return { data: [await why(F.waitFor('#x', now)), await why(F.waitFor('b', now)), await why(F.click('button', now)), await why(F.click('a', now)),
			await why(F.fill('input', 'x', now)), await why(F.fill('a', 'x', now)), (await why(F.click('iframe', now))).includes('is a frame'),
			(await why(F.press('Entre'))).includes('is no key'), (await why(F.waitFor('##'))).includes('selector')] };`,
	}.gives(t, `["Feedwright.waitFor(\"#x\"): no element matches", "Feedwright.waitFor(\"b\"): <b> is not visible", "Feedwright.click(\"button\"): <button> is disabled",
		"Feedwright.click(\"a\"): <a> is covered by <i#veil>", "Feedwright.fill(\"input\"): <input> is read-only", "Feedwright.fill(\"a\"): <a> takes no text: it is no input, text area or editable element", true, true, true]`)
	probe{url: s.URL, meta: []string{offscreen}, body: "return { data: typeof Feedwright };"}.gives(t, `"undefined"`)
}

func TestNextPageCarriesStateAndChecksEveryPage(t *testing.T) {
	t.Parallel()
	other := newSite(t, nil)
	s := newSite(t, routes{"/": `<form action="/hop"><input name=q></form>`, "/hop": `<script>location = '/list' + location.search</script>`, "/list": `<div style="height:2000px"><h1>List</h1></div>`})
	const code = `SellerFeeds.onTask(async ({ state }) => {
		if (!state) { await Feedwright.fill('input', '灯'); return Feedwright.nextPage({ pages: 1 }, () => Feedwright.press('Enter')); }
		if (state.pages < 3) return Feedwright.nextPage({ pages: state.pages + 1 }, () => location.reload());
		await Feedwright.screenshot('all', { fullPage: true }); await Feedwright.screenshot('all.png', { selector: 'h1' });
		return { data: [state.pages, decodeURI(location.search)] }; });`
	for _, runAt := range []string{"document-idle", "document-end"} {
		files := probe{url: s.URL, meta: []string{"@run-at " + runAt}, code: code}.gives(t, `[3,"?q=灯"]`).Files
		page, pageErr := png.DecodeConfig(bytes.NewReader(files[0].Content))
		heading, headingErr := png.DecodeConfig(bytes.NewReader(files[1].Content))
		if pageErr != nil || headingErr != nil || page.Height < 2000 || heading.Height > 100 || files[0].Name != "all.png" || files[1].Name == "all.png" {
			t.Errorf("%s is %d high (%v), and %s is %d (%v)", files[0].Name, page.Height, pageErr, files[1].Name, heading.Height, headingErr)
		}
	}
	probe{url: s.URL, body: "fetch('/ran'); return Feedwright.nextPage(1, () => { location = '" + other.URL + "'; });"}.fails(t, script.CodeOutOfScope, "the next page led to")
	probe{url: s.URL, body: "return Feedwright.nextPage(1, () => Feedwright.click('#none', { timeout: 0 }));"}.fails(t, script.CodeScriptError, "#none")
	probe{url: s.URL, body: "Feedwright.nextPage(1, () => {});"}.fails(t, script.CodeScriptError, "did not return it")
	if len(other.to("/ran")) > 0 {
		t.Error("the script ran out of scope")
	}
}

func TestEndlessPagingMeetsItsLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	p := probe{url: s.URL, body: "return Feedwright.nextPage(1, () => location.reload());"}
	if p.fails(t, script.CodeScriptError, "limit of 10 pages"); len(s.to("/")) != 10 {
		t.Errorf("%d pages were loaded", len(s.to("/")))
	}
}

func TestDownloadsBecomeFiles(t *testing.T) {
	t.Parallel()
	attachment := func(name string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(100 * time.Millisecond)
			reply(200, "a,b", "Content-Disposition", "attachment; filename*=UTF-8''"+name)(w, r)
		}
	}
	s := newSite(t, routes{"/": `<a href="/orders">Export</a>`, "/orders": attachment("%E8%AE%A2%E5%8D%95.csv"), "/framed": attachment("framed.csv"),
		"/cut": reply(200, "a", "Content-Disposition", "attachment", "Content-Length", "999"),
	})
	for body, want := range map[string]string{
		"document.links[0].target = '_blank'; await Feedwright.click('a');":                                                   "订单.csv a,b",
		"document.onclick = (e) => { e.preventDefault(); open('/orders'); open(); open('/'); }; await Feedwright.click('a');": "订单.csv a,b",
		"document.links[0].target = '_blank'; document.links[0].click();":                                                     "订单.csv a,b",
		"await Feedwright.click('a');": "订单.csv a,b",
		"Object.assign(document.createElement('a'), { download: '../own.txt', href: URL.createObjectURL(new Blob(['x'])) }).click();": "own.txt x",
		"document.body.innerHTML = '<iframe src=/framed></iframe>'; await sleep(2000);":                                               "framed.csv a,b",
	} {
		result := probe{url: s.URL, body: body}.succeeds(t)
		if len(result.Files) != 1 || !bytes.HasSuffix(fmt.Appendf(nil, "%s %s", result.Files[0].Name, result.Files[0].Content), []byte(want)) || len(result.Warnings) > 0 {
			t.Errorf("%s: files %s, warnings %q", body, result.Files, result.Warnings)
		}
	}
	probe{url: s.URL, body: "location = '/cut';"}.fails(t, script.CodeNetworkError, "download")
}

func TestFillRefusesWhatIsNoNumber(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<input type=number value=1>`})
	probe{url: s.URL, body: `const typed = (text) => Feedwright.fill('input', text).then(() => document.querySelector('input').value, () => 'refused');
		return { data: [await typed('abc'), await typed('12 or 3'), await typed(-1.5), await typed('')] };`,
	}.gives(t, `["refused","refused","-1.5",""]`)
}

func TestAnOffscreenTaskDoesNotSilenceDownloads(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/file": reply(200, "a,b", "Content-Disposition", "attachment")})
	ex := newExecutor(t, executor.Config{})
	probe{url: s.URL, ex: ex, meta: []string{offscreen}}.succeeds(t)
	if result := (probe{url: s.URL, ex: ex, body: "location = '/file';"}).succeeds(t); len(result.Files) != 1 {
		t.Errorf("%d files; warnings %q", len(result.Files), result.Warnings)
	}
}
