package executor_test

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

const (
	driverMode = "@sellerfeeds-execution-mode driver"
	// withPage begins a handler's body. why gives a call's error, or "done".
	withPage = `const { page, expect } = Feedwright, soon = { timeout: 200 }, why = (call) => call.then(() => 'done', (error) => error.message);`
)

// inBothModes runs a test of what page mode and driver mode have in common.
func inBothModes(t *testing.T, run func(t *testing.T, mode string)) {
	t.Helper()
	each(t, map[string]string{"page": "@grant none", "driver": driverMode}, func(t *testing.T, _, mode string) { run(t, mode) })
}

func TestADriverOutlivesItsPagesAndKeepsTheLogin(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/":      `<form action=/enter><label>Name <input name=user></label><button>Log in</button></form>`,
		"/enter": after(200*time.Millisecond, reply(302, "", "Location", "/home", "Set-Cookie", "user=li")),
	})
	profile := profiles.New(t.Name(), profiles.State{})
	probe{url: s.URL, meta: []string{driverMode}, options: executor.Options{Profile: profile}, code: withPage + `
		const heard = []; page.on('response', (response) => response.url().includes('favicon') || heard.push(response.status()));
		SellerFeeds.onTask(async () => {
			await page.getByLabel('Name').fill('li'); await page.getByRole('button').click();
			return { data: [new URL(page.url()).pathname, await page.locator('h1').innerText(), heard] }; });`,
	}.gives(t, `["/home","Home",[200,302,200]]`)
	probe{url: s.URL, options: executor.Options{Profile: profile}, body: "return { data: document.cookie };"}.gives(t, `"user=li"`)
}

func TestNothingOutsideTheScopeIsReadOrTouched(t *testing.T) {
	t.Parallel()
	other := newSite(t, routes{"/": `<input autofocus oninput="fetch('/typed')"><button style="position:fixed;inset:0;width:100%" onclick="fetch('/clicked')">Pay</button>`})
	foreign := otherSite(other.URL)
	s := newSite(t, routes{"/": `<div><iframe src="` + foreign + `"></iframe></div><a target=_blank href="` + foreign + `/?code=secret">Open</a>`})
	inBothModes(t, func(t *testing.T, mode string) {
		t.Helper()
		probe{url: s.URL, meta: []string{mode}, body: withPage + `const pay = page.frameLocator('iframe').getByText('Pay'), refused = [];
			await expect(page.locator('iframe')).toBeVisible(); await page.waitForTimeout(500);
			const opened = page.waitForEvent('popup'); await page.getByText('Open').click(); const popup = await opened; await popup.waitForLoadState();
			for (const call of [pay.textContent(soon), pay.click(soon), pay.evaluate(() => 1, 0, soon), popup.locator('button').click(soon)]) refused.push(why(call));
			return { data: [(await Promise.all(refused)).map((text) => /no @match/.test(text) || text), popup.url().includes('secret'),
				/is a frame/.test(await why(page.locator('div').click({ ...soon, force: true, position: { x: 50, y: 50 } }))), /add a @match/.test(await why(popup.goto('` + foreign + `')))] };`,
		}.gives(t, `[[true,true,true,true],false,true,true]`)
		if len(other.to("/clicked")) > 0 {
			t.Error("a click reached the other site")
		}
	})
}

func TestADriverIsHeldToTheRulesOfAPage(t *testing.T) {
	t.Parallel()
	other := newSite(t, nil)
	s := newSite(t, routes{
		"/gone": reply(404, "No"), "/away": redirect(otherSite(other.URL)),
		"/": `<button onclick="confirm('Delete?')">Delete</button><a href="#" onclick="for (;;);">Freeze</a>`,
	})
	type breach struct {
		path, body string
		code       script.Code
		words      string
	}
	each(t, map[string]breach{
		"an error page":        {"/gone", "return { data: 1 };", script.CodeHTTPError, "404"},
		"a redirect elsewhere": {"/away", "", script.CodeOutOfScope, "localhost"},
		"a frozen page":        {"/", "await page.getByText('Freeze').click();", script.CodeTimeout, "limit"},
		"a script's loop":      {"/", "for (;;);", script.CodeTimeout, "limit"},
		"an unanswered dialog": {"/", "await page.getByText('Delete').click();", script.CodeDialog, "Delete?"},
	}, func(t *testing.T, _ string, c breach) {
		p := probe{url: s.URL, path: c.path, meta: []string{driverMode}, body: withPage + c.body}
		if c.code == script.CodeTimeout {
			p.ex, p.options.Timeout = newExecutor(t, executor.Config{}), 8*time.Second
		}
		p.fails(t, c.code, c.words)
		p.path, p.body, p.options.Timeout = "/", "return { data: await Feedwright.page.getByRole('link').innerText() };", 0
		p.gives(t, `"Freeze"`)
	})
}

func TestAFailureExplainsItself(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/frame": `<button>Inner</button>`,
		"/": `<b>One</b><b>Two</b><iframe src=/frame></iframe><a href=/ target=_blank>Tab</a><div><template shadowrootmode=open>In the shadow</template></div>
			<x-button disabled>Publish</x-button><input maxlength=2>`,
	})
	inBothModes(t, func(t *testing.T, mode string) {
		t.Helper()
		result, failed := probe{url: s.URL, meta: []string{mode}, body: withPage + `await page.frameLocator('iframe').getByText('Inner').waitFor();
			for (const call of [() => page.locator('b').click(), () => page.getByText('Publish').click(soon), () => page.locator('input').fill('abc'),
				async () => page.locator('b').tap(), async () => expect.soft(1), async () => expect(page.title()).toBeTruthy(), async () => expect('b').toBeVisible(), () => page.locator('a').click({ trial: true })]) SellerFeeds.log(await why(call()));
			await Promise.all([page.waitForEvent('popup'), page.getByText('Tab').click()]);
			await page.getByText('Inner').click(soon);`,
		}.fails(t, script.CodeScriptError, `page.getByText("Inner").click(`)
		told := fmt.Sprintf("%s %s %s %s %s", failed.Message, failed.Stack, result.Logs, result.Evidence[1].Content, result.Evidence[2].Content)
		for _, want := range []string{
			"2 elements match", "<x-button> is disabled", "maxlength is 2", "locator.tap is not implemented", "option trial is not implemented",
			"expect.soft is not implemented", "await the call that reads it", "does not fit this subject",
			"inside the frame " + s.URL + "/frame", "A new tab has opened", "In the shadow", "<button>Inner", ":12:",
		} {
			if !strings.Contains(told, want) {
				t.Errorf("%q is missing from: %s", want, told)
			}
		}
	})
}

func TestAPopupIsMockedLikeItsPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	pages := map[string]string{"/": `<a href=/label target=_blank>Print</a>`, "/label": `<script>fetch('/data').then((r) => r.text()).then((text) => document.title = text)</script>`, "/data": "Mocked"}
	tap := &executor.Tap{Answer: func(_ context.Context, request executor.Request) (*executor.Response, error) {
		return &executor.Response{Status: 200, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(pages[strings.TrimPrefix(request.URL, s.URL)])}, nil
	}}
	inBothModes(t, func(t *testing.T, mode string) {
		t.Helper()
		probe{url: s.URL, meta: []string{mode}, options: executor.Options{Tap: tap}, body: withPage + `
			const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByText('Print').click()]); await expect(popup).toHaveTitle('Mocked');`,
		}.succeeds(t)
		if hits := len(s.to("/label")) + len(s.to("/data")); hits > 0 {
			t.Errorf("%d requests reached the site", hits)
		}
	})
}

func TestAButtonPartlyUnderABubbleIsClicked(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<button style="position:fixed;right:0;bottom:0;width:200px;height:40px" onclick="document.title = event.isTrusted">Buy</button>
		<div style="position:fixed;right:0;bottom:0;width:130px;height:60px">Chat</div>`})
	probe{url: s.URL, body: withPage + `await page.getByText('Buy').click(); return { data: document.title };`}.gives(t, `"true"`)
}

func TestAFullPageScreenshotHasItsLazyImages(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{
		"/":    `<body style="margin:0"><div style="height:9000px"></div><img loading=lazy src=/red width=50 height=50 style="display:block">`,
		"/red": after(200*time.Millisecond, reply(200, `<svg xmlns="http://www.w3.org/2000/svg"><rect width="50" height="50" fill="red"/></svg>`, "Content-Type", "image/svg+xml")),
	})
	result := probe{url: s.URL, meta: []string{driverMode}, body: "await Feedwright.screenshot('all', { fullPage: true });"}.succeeds(t)
	picture, err := png.Decode(bytes.NewReader(result.Files[0].Content))
	if err != nil {
		t.Fatal(err)
	}
	if red, green, _, _ := picture.At(25, 9025).RGBA(); red != 0xffff || green != 0 {
		t.Errorf("the image's place has the colour %v", picture.At(25, 9025))
	}
}

func TestADriversLastClickIsSeenThrough(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/data": after(300*time.Millisecond, reply(200, "a,b")), "/": `
		<button onclick="fetch('/data').then(() => fetch('/saved', { method: 'POST' }))">Save</button>
		<button onclick="fetch('/data').then((r) => r.blob()).then((b) => Object.assign(document.createElement('a'), { download: 'a.csv', href: window.URL.createObjectURL(b) }).click())">Export</button>`})
	probe{url: s.URL, meta: []string{driverMode}, body: withPage + "page.getByText('Save').click();"}.succeeds(t)
	if len(s.to("/saved")) != 1 {
		t.Errorf("%d writes arrived", len(s.to("/saved")))
	}
	if result := (probe{url: s.URL, meta: []string{driverMode}, body: withPage + "await page.getByText('Export').click();"}).succeeds(t); len(result.Files) != 1 {
		t.Errorf("%d files; warnings %q", len(result.Files), result.Warnings)
	}
}
