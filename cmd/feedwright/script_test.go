package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/scripts"
)

// release writes a version of the script Test.
func (w *workspace) release(version string, metadata ...string) (path string) {
	return w.script("https://shop.example", "() => '"+version+"'", append(metadata, "@version "+version)...)
}

// publisher serves the workspace's files over HTTPS, and returns its origin.
func (w *workspace) publisher() string {
	server := httptest.NewTLSServer(http.FileServer(http.Dir(w.dir)))
	w.t.Cleanup(server.Close)
	return server.URL
}

func (w *workspace) installed() scripts.ScriptDetail {
	w.t.Helper()
	return decoded[scripts.ScriptDetail](w.run(exitOK, "script", "show", "Test", "--json"))
}

func TestAScriptFromInstallToRemoval(t *testing.T) {
	w := setup(t)
	file := w.release("1.9", `@sellerfeeds-variable {"title":"Shop","schema":{}}`, "@description \x1b[2J")
	w.run(exitOK, "script", "install", file, "--dry-run").stdout.has(t, "SellerFeeds.onTask", `\u001b[2J`)
	w.run(exitRefused, "script", "install", file).stderr.has(t, "https://shop.example/*", "--yes")
	w.run(exitOK, "script", "install", file, "--yes").stderr.has(t, "preset set NAME --template")
	expect(t, "the export", w.run(exitOK, "script", "export", w.installed().ID).stdout.String(), w.read(file))
	w.run(exitRefused, "script", "export", "Test", "--out", file).stderr.has(t, "--force")

	w.run(exitRefused, "script", "install", w.release("1.8"), "--yes", "--force").stderr.has(t, "1.9", "1.8")
	w.run(exitOK, "script", "install", w.release("1.10")).stderr.has(t, "-SellerFeeds.onTask(() => '1.9')", "+SellerFeeds.onTask(() => '1.10')")
	w.write("lib.js", "const lib = 1;")
	w.run(exitRefused, "script", "install", w.release("2", "@require lib.js")).stderr.has(t, "the library lib.js", "(NEW)")

	w.run(exitOK, "script", "disable", "Test")
	w.run(exitRefused, "run", "Test").stderr.has(t, "disabled")
	w.run(exitOK, "check", "Test").stdout.has(t, "Test: ok")
	w.run(exitOK, "script", "sites").stdout.has(t, "https://shop.example/*", "Test")
	w.run(exitRefused, "script", "remove", "Test").stderr.has(t, "--yes")
	w.run(exitOK, "script", "remove", "Test", "--yes")
	expect(t, "the sites", w.run(exitOK, "script", "sites", "--json").stdout.String(), "[]\n")
}

func TestUpdatesByAddress(t *testing.T) {
	w := setup(t)
	origin := w.publisher()
	update := func(want exitStatus, args ...string) *command {
		t.Helper()
		return w.run(want, append([]string{"script", "update", "--insecure"}, args...)...)
	}
	w.release("1")
	w.run(exitOK, "script", "install", origin+"/test.user.js?from=list", "--insecure", "--yes")
	update(exitOK, "Test").stdout.has(t, "up to date")
	w.release("0.9")
	update(exitRefused, "Test").stderr.has(t, "version 1,", "version 0.9")
	w.release("2", "@namespace other")
	update(exitRefused, "--yes").stderr.has(t, "another script")
	w.release("2", "@require test.user.js")
	update(exitRefused, "--yes").stderr.has(t, "local path")

	w.release("2", "@updateURL "+origin+"/next.meta.js")
	expect(t, "status", decoded[[]scriptUpdate](update(exitOK, "--json", "--dry-run"))[0].Status, "available")
	expect(t, "status", decoded[[]scriptUpdate](update(exitOK, "--json"))[0].Status, "updated")
	w.write("next.meta.js", "// ==UserScript==\n// @version 2.0\n// ==/UserScript==\n")
	update(exitOK).stdout.has(t, "up to date")
	w.write("next.meta.js", "// ==UserScript==\n// @version 3\n// ==/UserScript==\n")
	w.write("next.user.js", w.read(w.release("3", "@connect api.example")))
	update(exitRefused).stderr.has(t, "api.example", "--yes")
	update(exitOK, "--yes")
	expect(t, "version", w.installed().Version, "3")
}

func TestEditsAreProtectedAndKeepTheirLibraries(t *testing.T) {
	w := setup(t)
	lib := w.write("lib.js", "const lib = 1;")
	original := w.read(w.release("1", "@require lib.js"))
	w.run(exitOK, "script", "install", w.path("test.user.js"), "--yes")
	if err := os.Remove(lib); err != nil {
		t.Fatal(err)
	}
	edit := func(want exitStatus, old, replacement string) *command {
		t.Helper()
		return w.run(want, "script", "edit", "Test", "--from", w.write("draft.js", strings.Replace(original, old, replacement, 1)))
	}
	edit(exitRefused, "@name Test", "@name Other").stderr.has(t, "another script")
	edit(exitRefused, "shop.example", "bank.example").stderr.has(t, "bank.example", "--yes")
	edit(exitRefused, "lib.js", "draft.js").stderr.has(t, "local path")
	edit(exitOK, "'1'", "'mine'")
	expect(t, "edited", w.installed().Edited, true)

	w.run(exitRefused, "script", "install", w.release("2"), "--yes").stderr.has(t, "--force")
	w.run(exitOK, "script", "install", w.release("2"), "--force")
	expect(t, "edited", w.installed().Edited, false)
}

func TestCheckReadsLocalLibraries(t *testing.T) {
	w := setup(t)
	file := w.release("1", "@require lib.js#sha256="+strings.Repeat("0", 64))
	w.run(exitOK, "check", file).stdout.has(t, ":4: warning: @require: there is no lib.js")
	w.write("lib.js", "const lib = 1;")
	w.run(exitFailed, "check", file).stdout.has(t, ":4: error: @require: lib.js is not the library")
}

func TestInstalledScriptsAndPresetsComplete(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "script", "install", w.release("1"), "--yes")
	w.run(exitOK, "preset", "set", "店铺一", "shop=1")
	for line, want := range map[string]string{"run T": "Test\t1\n", "script show ": "Test\t1\n", "run Test --preset ": "店铺一\tshop\n"} {
		var offered output
		execute(t.Context(), append([]string{"__complete", "--home", w.path("home")}, strings.Split(line, " ")...), nil, &offered, io.Discard)
		offered.has(t, want)
	}
}

func TestAnAddressOfNoneTurnsUpdatesOff(t *testing.T) {
	w := setup(t)
	w.release("1", "@downloadURL none")
	w.run(exitOK, "script", "install", w.publisher()+"/test.user.js", "--insecure", "--yes")
	w.release("2")
	w.run(exitRefused, "script", "update", "Test", "--insecure").stderr.has(t, "turned updates off")
	expect(t, "status", decoded[[]scriptUpdate](w.run(exitOK, "script", "update", "--insecure", "--json"))[0].Status, "skipped")
}
