package main

import (
	"slices"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestCheckDescribesAScript(t *testing.T) {
	w := setup(t)
	file := w.script("https://shop.example", `() => document.cookie`, lookupTool, "@connect api.example")
	urls := []string{"--url", "https://shop.example/1", "--url", "https://api.example/", "--url", "https://other.example/"}

	entry := decoded[[]checkEntry](w.run(exitOK, append([]string{"check", file, "--json"}, urls...)...))[0]
	want := []checkedURL{{urls[1], true, true}, {urls[3], false, true}, {urls[5], false, false}}
	if !slices.Equal(entry.URLs, want) {
		t.Errorf("urls are %v, want %v", entry.URLs, want)
	}
	expect(t, "publishable", entry.Tools[0].Publishable, true)
	w.run(exitOK, "check", file).stdout.has(t, file+": ok", "cookie, at "+file+":7", "lookup (can be published")
}

func TestCheckShowsWhatAScriptAllowsAndWhereItSends(t *testing.T) {
	w := setup(t)
	file := w.script("http://*.shop.tld", `() => [1].forEach(async () => navigator.sendBeacon('https://other.example/'))`,
		"@feedwright-accept 404 login", "@feedwright-dialogs accept")
	w.run(exitOK, "check", file).stdout.has(t, "404, login (a task may", "accept (the answer", "undeclared-host, at "+file+":7",
		file+":3: warning: @match http://*.shop.tld/* covers no real site", file+":7: warning: forEach does not wait")
	w.run(exitOK, "script", "install", file, "--yes")
	w.run(exitOK, "script", "show", "Test").stdout.has(t, "an address outside its sites")
}

func TestCheckGoesThroughEveryFile(t *testing.T) {
	w := setup(t)
	broken := w.script("https://shop.example", `() => {`)
	good, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		"// ==UserScript==\r\n// @name 台灯\r\n// @match https://shop.example/*\r\n// ==/UserScript==\r\n")
	if err != nil {
		t.Fatal(err)
	}
	w.write("utf16.user.js", good)
	w.run(exitFailed, "check", w.path("absent.js"), w.path("*.user.js")).stdout.has(t,
		"absent.js: cannot run", broken+":5: error: ", "utf16.user.js: ok", "台灯")
}
