package authoring_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/script"
)

func inspected(t *testing.T, seen *authoring.Inspection, err error) string {
	t.Helper()
	check(t, err)
	encoded, err := json.Marshal(seen)
	check(t, err)
	return string(encoded)
}

func TestAnInspectionReachesFramesAndHidesSecrets(t *testing.T) {
	t.Parallel()
	const token, session = "eyJhbGciOi9f8e7d6c5b4a", "s3ss10n9f8e7d6c5b4a3"
	a := newApp(t)
	_, err := a.Logins.Set(t.Context(), "shop", logins.ProfileChange{})
	check(t, err)
	other := strings.Replace(serveOne(t, `<button id=pay>Pay</button>`), "127.0.0.1", "localhost", 1)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) string {
		if r.URL.Path == "/api" {
			return `{"accessToken":"` + token + `","password":"hunter2","list":[{"id":7615917337495251231},{"id":2},{"id":3}]}`
		}
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: session})
		return `<title>Shop</title><label>Name <input name=user value=typed-secret></label><x-bar><template shadowrootmode=open><a href=/a class=help>Help</a></template></x-bar>
			<iframe src="` + other + `"></iframe><p>` + session + `</p><script>
			setTimeout(async () => document.body.append((await (await fetch('/api?token=` + token + `', { method: 'POST', body: '{"page":1}' })).json()).accessToken + ' came'), 200)</script>`
	})
	seen, err := a.Authoring.Inspect(t.Context(), authoring.Page{URL: address, Profile: "shop"})
	all := inspected(t, seen, err)
	for _, want := range []string{`textbox "Name" → input[name="user"]`, `link "Help" → x-bar >> a.help`, `button "Pay" → #pay`, `*** came`} {
		if !strings.Contains(seen.Outline, want) {
			t.Errorf("the outline lacks %s:\n%s", want, seen.Outline)
		}
	}
	if len(seen.Responses) != 1 || seen.Responses[0].Method != http.MethodPost || !strings.Contains(seen.Responses[0].Sample, `[{"id":7615917337495251231},"… 2 more"]`) {
		t.Errorf("the responses are %+v", seen.Responses)
	}
	for _, secret := range []string{token, session, "hunter2", "typed-secret"} {
		if strings.Contains(all, secret) {
			t.Errorf("%s is in %s", secret, all)
		}
	}
	if profile, err := a.Logins.Get(t.Context(), "shop"); err != nil || len(profile.Cookies) != 1 {
		t.Errorf("the profile is %+v, %v", profile, err)
	}
}

func TestAnInspectionIsShortAndSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	address := serve(t, func(w http.ResponseWriter, r *http.Request) string {
		if r.URL.Path == "/api" {
			return `{` + repeat(1, 200, `"key#":"`+strings.Repeat("text ", 50)+`",`) + `"last":1}`
		}
		w.WriteHeader(http.StatusNotFound)
		return repeat(1, 30, `<nav class="menu-#">`+strings.Repeat(`<a href=/a>A long name for link #</a>`, 50)+`</nav>`) +
			`<table><tr><th>Id` + repeat(1, 2000, `<tr><td>#`) + `</table><button id=next>Next</button><script>` + repeat(1, 40, `fetch('/api?n=#');`) + `</script>`
	})
	seen, err := newApp(t).Authoring.Inspect(t.Context(), authoring.Page{URL: address})
	if size := len(inspected(t, seen, err)); size > 34_000 || !strings.Contains(seen.Outline, `button "Next" → #next`) || seen.Lists[0].Count != 2000 {
		t.Errorf("it takes %d bytes:\n%s", size, seen.Outline)
	}
	if seen.Status != http.StatusNotFound || seen.Problem == nil || seen.Problem.Code != script.CodeHTTPError {
		t.Errorf("the status is %d, and the problem %v", seen.Status, seen.Problem)
	}
}
