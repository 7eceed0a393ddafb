package executor_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

func TestTwoBrowsersShareALoginAndALogoutSticks(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	refused := profiles.Cookie{Name: "__Host-bad", Value: "1", Domain: "127.0.0.1", Path: "/elsewhere"}
	profile := profiles.New(t.Name(), profiles.State{Cookies: []profiles.Cookie{refused}})
	other := newExecutor(t, executor.Config{})
	in := func(ex *executor.Executor, body string) probe {
		return probe{url: s.URL, ex: ex, options: executor.Options{Profile: profile}, body: body}
	}
	const look = "return { data: [document.cookie.split('; ').sort().join(), localStorage.getItem('user')] };"

	in(shared, "document.cookie = 'sid=1'; localStorage.user = '李'; throw 1;").fails(t, script.CodeScriptError, "1")
	in(other, "document.cookie = 'theme=dark'; "+look).gives(t, `["sid=1,theme=dark","李"]`)
	in(shared, "document.cookie = 'sid=; max-age=0'; localStorage.clear(); "+look).gives(t, `["theme=dark",null]`)
	in(other, look).gives(t, `["theme=dark",null]`)
	probe{url: s.URL, body: look, options: executor.Options{Profile: profiles.New(t.Name()+" 2", profiles.State{})}}.gives(t, `["",null]`)

	if state, _ := profile.Store.Load(t.Context()); len(state.Cookies) != 2 || state.Cookies[0] != refused {
		t.Errorf("stored: %+v", state)
	}
	if n := len(s.to("/")); n != 5 {
		t.Errorf("the site saw %d visits for 5 tasks", n)
	}
}

func TestProfileSettings(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	profile := profiles.New(t.Name(), profiles.State{})
	profile.Settings = profiles.Settings{Locale: "de-DE", Timezone: "Asia/Tokyo", Viewport: profiles.Viewport{Width: 900, Height: 600}, Stealth: true}
	p := probe{url: s.URL, options: executor.Options{Profile: profile}, meta: []string{"@inject-into page"},
		body: "await SellerFeeds.fetch('/api'); return { data: [navigator.languages, (1.5).toLocaleString(), new Date(0).getHours(), innerWidth, !!navigator.webdriver] };"}
	p.gives(t, `[["de-DE","de"],"1,5",9,900,false]`)
	page, api := s.to("/")[0].Header, s.to("/api")[0].Header
	for _, name := range []string{"User-Agent", "Accept-Language"} {
		if page.Get(name) != api.Get(name) || strings.Contains(page.Get(name), "Headless") {
			t.Errorf("%s: the page sent %q, fetch %q", name, page.Get(name), api.Get(name))
		}
	}
	p.meta, p.body = []string{offscreen}, "return { data: new Date(0).getHours() };"
	p.gives(t, "9")
}

const openDatabase = `const done = (request) => new Promise((ok) => { request.onsuccess = () => ok(request.result); });
	const opening = indexedDB.open('auth', 3);
	opening.onupgradeneeded = () => {
		opening.result.createObjectStore('free');
		opening.result.createObjectStore('users', { keyPath: 'id' }).createIndex('byName', ['name']);
	};
	const db = await done(opening);
	const store = (name) => db.transaction(name, 'readwrite').objectStore(name);`

// countingStore counts the saves that hold more than cookies.
type countingStore struct {
	profiles.Store
	saves atomic.Int64
}

func (c *countingStore) Save(ctx context.Context, changes profiles.Changes) error {
	if len(changes.Databases)+len(changes.Storage) > 0 {
		c.saves.Add(1)
	}
	return c.Store.Save(ctx, changes)
}

func TestIndexedDBReachesAnotherBrowserWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	profile := profiles.New(t.Name(), profiles.State{})
	counter := &countingStore{Store: profile.Store}
	profile.Store = counter
	other := newExecutor(t, executor.Config{})
	in := func(ex *executor.Executor, body string) probe {
		return probe{url: s.URL, ex: ex, options: executor.Options{Profile: profile}, body: openDatabase + body}
	}
	result := in(shared, `const key = (extractable) => crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, extractable, ['sign']);
		const odd = { when: new Date(5), bytes: new Uint16Array([1, 300]), map: new Map([[1n, new Set([NaN])]]), blob: new Blob(['李']), key: await key(true), none: undefined };
		odd.self = odd;
		const locked = await key(false);
		await done(store('free').put(odd, [1, new Date(0)]));
		await done(store('free').put(locked, 'locked'));
		const users = store('users');
		await Promise.all(Array.from({ length: 1200 }, (_, id) => done(users.put({ id, name: 'n' + id }))));`).succeeds(t)
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "CryptoKey") {
		t.Errorf("warnings: %q", result.Warnings)
	}
	saves := counter.saves.Load()
	in(other, `const odd = await done(store('free').get([1, new Date(0)]));
		return { data: [+odd.when, [...odd.bytes], odd.map.get(1n).has(NaN), await odd.blob.text(), odd.key.algorithm.name, 'none' in odd, odd.self === odd,
			await done(store('users').count()), (await done(store('users').index('byName').get(['n700']))).id] };`).gives(t, `[5,[1,300],true,"李","HMAC",true,true,1200,700]`)
	if counter.saves.Load() != saves {
		t.Error("a task that changed nothing saved its storage")
	}

	in(other, `await done(store('users').clear()); await done(store('users').put({ id: 'new' }));`).succeeds(t)
	in(shared, `return { data: await done(store('users').getAll()) };`).gives(t, `[{"id":"new"}]`)
	in(other, `db.close(); await done(indexedDB.deleteDatabase('auth'));`).succeeds(t)
	in(shared, `return { data: await done(store('users').count()) };`).gives(t, "0")
}

func TestADatabaseOverTheLimitIsNamedAndTheRestIsKept(t *testing.T) {
	t.Parallel()
	s, profile := newSite(t, nil), profiles.New(t.Name(), profiles.State{})
	result := probe{url: s.URL, options: executor.Options{Profile: profile}, body: openDatabase + `await done(store('free').put('buyer', 'user'));
		const cache = indexedDB.open('cache'); cache.onupgradeneeded = () => cache.result.createObjectStore('s').put('x'.repeat(17 << 20), 1); await done(cache);`}.succeeds(t)
	state, _ := profile.Store.Load(t.Context())
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], `"cache"`) || len(state.Databases[s.URL]) != 1 || !strings.Contains(string(state.Databases[s.URL]["auth"]), "buyer") {
		t.Errorf("warnings %q; %d databases", result.Warnings, len(state.Databases[s.URL]))
	}
}

func TestALoginIsSavedAndLoadedWhileTheTaskRuns(t *testing.T) {
	t.Parallel()
	s, profile := newSite(t, nil), profiles.New(t.Name(), profiles.State{})
	call := probe{url: s.URL, body: openDatabase + `document.cookie = 'sid=renewed'; localStorage.token = 'renewed'; await done(store('free').put('renewed', 1));
		while (!document.cookie.includes('from=elsewhere')) await sleep(20);`}.call(t)
	ended := make(chan error, 1)
	go func() {
		_, err := shared.Run(t.Context(), call, executor.Options{Profile: profile, Timeout: time.Minute})
		ended <- err
	}()
	eventually(t, "the login is saved", func() bool {
		state, _ := profile.Store.Load(t.Context())
		return cookieValues(state)["sid"] == "renewed" && state.Storage[s.URL]["token"] == "renewed" && strings.Contains(string(state.Databases[s.URL]["auth"]), "renewed")
	})
	err := profile.Store.Save(t.Context(), profiles.Changes{Set: []profiles.Cookie{{Name: "from", Value: "elsewhere", Domain: "127.0.0.1", Path: "/"}}})
	if err := errors.Join(err, <-ended); err != nil {
		t.Error(err)
	}
}

func TestEachTasksTabStartsWithTheLoginsSessionStorage(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/": `<script>document.title = sessionStorage.token</script>`})
	p := probe{url: s.URL, ex: newExecutor(t, executor.Config{})}
	p.options.Profile = profiles.New(t.Name(), profiles.State{Session: map[string]map[string]string{s.URL: {"token": "李", "__proto__": "1"}}})
	p.body = `const data = [document.title, sessionStorage.getItem('token'), sessionStorage.length]; sessionStorage.token = sessionStorage.more = 'x'; return { data };`
	p.gives(t, `["李","李",2]`)
	inOneTab(t, p.ex, func() { p.gives(t, `["李","李",2]`) })
	p.path = "/no-scripts"
	inOneTab(t, p.ex, func() { p.gives(t, `["","李",2]`) })
	p.ex = newExecutor(t, executor.Config{})
	p.gives(t, `["","李",2]`)
	p.path, p.code = "/", `SellerFeeds.onTask(({ state }) => state ? { data: document.title } : Feedwright.nextPage(1, () => { sessionStorage.clear(); location.reload(); }));`
	p.gives(t, `"undefined"`)
}

func TestAProfilesSettingsHoldEverywhere(t *testing.T) {
	t.Parallel()
	const report = `fetch('/seen?' + new URLSearchParams({ name: NAME, facts: [navigator.userAgent, navigator.language, new Date(0).getHours(), (1.5).toLocaleString()] }));`
	as := func(name string) string { return strings.Replace(report, "NAME", "'"+name+"'", 1) }
	worker := func(name string) http.HandlerFunc { return reply(200, as(name), "Content-Type", "text/javascript") }
	s := newSite(t, routes{
		"/frame": `<script>` + as("frame") + `</script>`, "/popup": `<script>` + as("popup") + `</script>`, "/noopener": `<script>` + as("noopener") + `</script>`,
		"/worker": worker("worker"), "/shared": worker("shared"), "/service": worker("service"),
	})
	profile := profiles.New(t.Name(), profiles.State{})
	profile.Settings = profiles.Settings{UserAgent: "Watch/1", Locale: "de-DE", Timezone: "Asia/Tokyo"}
	ctx, end := context.WithCancel(t.Context())
	call := probe{url: s.URL, meta: []string{mainWorld}, body: `document.body.innerHTML = '<iframe src="` + otherSite(s.URL) + `/frame"></iframe>';
		await navigator.serviceWorker.register('/service'); // first, since Chrome drops a process's locale for a moment while a pop-up there changes its page
		open('` + otherSite(s.URL) + `/popup'); open('/noopener', '', 'noopener');
		window.kept = [new Worker('/worker'), new SharedWorker('/shared')]; await sleep(60000);`}.call(t)
	var running sync.WaitGroup
	running.Go(func() { _, _ = shared.Run(ctx, call, executor.Options{Profile: profile}) })
	defer running.Wait()
	defer end()
	eventually(t, "all six have reported", func() bool { return len(s.to("/seen")) >= 6 })
	for _, hit := range s.to("/seen") {
		if facts := hit.URL.Query().Get("facts"); facts != "Watch/1,de-DE,9,1,5" {
			t.Errorf("%s has %s", hit.URL.Query().Get("name"), facts)
		}
	}
	// Chrome lets no override reach the request for a service worker's own script.
	for _, path := range []string{"/frame", "/popup", "/noopener", "/worker", "/shared", "/seen"} {
		for _, hit := range s.to(path) {
			if hit.UserAgent() != "Watch/1" || !strings.HasPrefix(hit.Header.Get("Accept-Language"), "de-DE") {
				t.Errorf("%s %s was sent as %q in %q", path, hit.URL.Query().Get("name"), hit.UserAgent(), hit.Header.Get("Accept-Language"))
			}
		}
	}
}

func TestClientHintsAgreeWithTheUserAgent(t *testing.T) {
	t.Parallel()
	each(t, map[string]profiles.Settings{
		"locale": {Locale: "zh-CN"}, "stealth": {Stealth: true},
		"agent": {UserAgent: "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36"},
	}, func(t *testing.T, name string, settings profiles.Settings) {
		s, profile := newSite(t, nil), profiles.New(t.Name(), profiles.State{})
		profile.Settings = settings
		probe{url: s.URL, options: executor.Options{Profile: profile}}.succeeds(t)
		sent := s.to("/")[0].Header
		brands, platform := sent.Get("Sec-CH-UA"), sent.Get("Sec-CH-UA-Platform")
		if !strings.Contains(brands, "Chromium") || (name != "locale" && strings.Contains(brands, "Headless")) || (name == "agent" && (!strings.Contains(brands, `"120"`) || platform != `"Windows"`)) {
			t.Errorf("brands %s on %s", brands, platform)
		}
	})
}

func TestAFailuresScreenshotShowsNoSecret(t *testing.T) {
	t.Parallel()
	shot := func(token string) []byte {
		page := `<p>Token: ` + token + `</p><input value="` + token + `"><textarea>` + token + `</textarea><div><template shadowrootmode="open">` + token + `</template></div>`
		frame := newSite(t, routes{"/": page})
		s := newSite(t, routes{"/": page + `<iframe src="` + otherSite(frame.URL) + `"></iframe>`})
		result, _ := probe{url: s.URL, variables: `{"token":"` + token + `"}`, body: `while (document.readyState !== 'complete') await sleep(10); await sleep(300); throw new Error('no');`}.fails(t, script.CodeScriptError, "no")
		if len(result.Evidence) != 4 {
			t.Fatalf("%d pieces of evidence", len(result.Evidence))
		}
		return result.Evidence[0].Content
	}
	if !bytes.Equal(shot("first-secret"), shot("WWWW-another-one")) {
		t.Error("the pictures of two secrets differ")
	}
}
