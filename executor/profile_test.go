package executor_test

import (
	"strings"
	"testing"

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
