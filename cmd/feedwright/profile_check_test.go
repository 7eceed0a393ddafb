package main

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/profiles"
)

func TestProfileCheckKnowsEachKindOfLoginPage(t *testing.T) {
	w := setup(t)
	site := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		reply.Header().Set("Content-Type", "text/html")
		io.WriteString(reply, map[string]string{
			"/app": `<script>setTimeout(() => location = '/gate', 800)</script>`, "/gate": `<input type=password>`,
			"/scan": `<script>location = '/login'</script>`, "/login": `Scan the code`,
		}[r.URL.Path])
	}))
	defer site.Close()
	w.run(exitRefused, "profile", "set", "shop", "--check", "shop.example").stderr.has(t, "web address")
	w.run(exitOK, "profile", "set", "shop")
	w.run(exitRefused, "profile", "check", "shop").stderr.has(t, "no check page")
	for _, path := range []string{"/app", "/scan"} {
		w.run(exitOK, "profile", "set", "shop", "--check", site.URL+path)
		p := decoded[logins.Profile](w.run(exitFailed, "profile", "check", "shop", "--json"))
		expect(t, path, p.Check.State, logins.CheckExpired)
		expect(t, "the pause", p.Paused, p.Check.Problem)
	}
	site.Close()
	w.run(exitOK, "profile", "set", "shop", "--check", site.URL)
	w.run(exitFailed, "profile", "check", "shop").stdout.has(t, "could not be checked")
	w.run(exitOK, "profile", "list").stdout.has(t, "ready", "not yet")
}

func TestEditingAProxyKeepsItsHiddenPassword(t *testing.T) {
	w := setup(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("li:hunter2")) {
			reply.Header().Set("Proxy-Authenticate", "Basic")
			reply.WriteHeader(http.StatusProxyAuthRequired)
		}
		io.WriteString(reply, "<p>Hello")
	}))
	defer proxy.Close()
	masked := strings.Replace(proxy.URL, "//", "//li:xxxxx@", 1)
	w.run(exitRefused, "profile", "set", "shop", "--proxy", masked).stderr.has(t, "real password")
	w.run(exitOK, "profile", "set", "shop", "--proxy", "http://li:hunter2@old.example:8080")
	w.run(exitOK, "profile", "set", "shop", "--proxy", masked)
	w.run(exitOK, "run", w.script("http://shop.example", "() => {}"), "--profile", "shop")
}

func TestProfileImportTakesOnlyDatabasesThatTasksCanLoad(t *testing.T) {
	w := setup(t)
	file := func(store string) string {
		return w.write("state.json", `{"origins":[{"origin":"https://shop.example","sessionStorage":[{"name":"a","value":"1"}],
			"indexedDB":[{"name":"auth","version":1,"stores":[{"name":"s",`+store+`}]}]}]}`)
	}
	for store, want := range map[string]string{
		`"records":[{"value":"it has no key"}]`: `rejects the database "auth"`,
		`"keyPath":"no path"`:                   `rejects the database "auth"`,
		`"records":[{"key":1,"value":"` + strings.Repeat("x", profiles.MaxOriginSize) + `"}]`: "16 MiB",
	} {
		w.run(exitRefused, "profile", "import", "shop", file(store)).stderr.has(t, want)
	}
	w.run(exitRefused, "profile", "show", "shop")
	w.run(exitOK, "profile", "import", "shop", file(`"records":[{"key":1,"value":"t"}]`)).stdout.has(t, "Databases: 1")
	w.run(exitOK, "profile", "show", "shop").stdout.has(t, "INDEXEDDB", "SESSION STORAGE")
	w.run(exitOK, "profile", "export", "shop", "--format", "netscape").stderr.has(t, "IndexedDB", "session storage")
}
