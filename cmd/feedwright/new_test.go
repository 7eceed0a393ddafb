package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func TestNewScriptsAreCleanAndRun(t *testing.T) {
	for _, mode := range []script.Mode{script.ModePage, script.ModeOffscreen, script.ModeDriver} {
		t.Run(string(mode), func(t *testing.T) {
			w := setup(t)
			site := w.site(http.StatusOK, "<title>店</title><h1>Lamps</h1>") + `/a'b?q="\`
			file := w.path("sub/我的 script.user.js")
			w.run(exitOK, "new", w.path("sub/我的 script"), "--mode", string(mode), "--url", site).stdout.has(t, file)

			entry := decoded[[]checkEntry](w.run(exitOK, "check", file, "--json"))[0]
			expect(t, "name", entry.Name, "我的 script")
			expect(t, "mode", entry.Mode, mode)
			expect(t, "publishable", entry.Tools[0].Publishable, true)
			if len(entry.Problems)+len(entry.Risks) > 0 {
				t.Errorf("check found %v and %v", entry.Problems, entry.Risks)
			}
			report := decoded[task.Report](w.run(exitOK, "run", file, "--json", "--strict", "--out", w.path("out")))
			expect(t, "data", string(report.Data), `{"title":"店","texts":["Lamps"]}`)
		})
	}
}

func TestNewRefusesAndWritesNothing(t *testing.T) {
	w := setup(t)
	mine, fresh := w.write("mine.user.js", "my work"), w.path("fresh.user.js")
	for want, args := range map[string][]string{
		"already exists":      {mine},
		"offscreen or driver": {fresh, "--mode", "popup"},
		"a whole web address": {fresh, "--url", "shop.example"},
		"no login in it":      {fresh, "--url", "https://me:pw@shop.example/"},
		"needs --url":         {fresh, "--collect"},
		"is for --collect":    {fresh, "--profile", "shop"},
		"names no file":       {w.dir + "/"},
	} {
		w.run(exitRefused, append([]string{"new"}, args...)...).stderr.has(t, want)
	}
	expect(t, "the existing file", w.read(mine), "my work")
	entries, _ := os.ReadDir(w.dir)
	expect(t, "the number of files", len(entries), 1)
}

func TestInspectAndCollectShowAPagesRows(t *testing.T) {
	w := setup(t)
	site := w.site(http.StatusOK, "<meta charset=utf-8><table><tr><th>单号<th>Note<tr><td>007<td>\x1b[2Jred</table><a>Next</a>")
	seen := w.run(exitOK, "inspect", site)
	seen.stdout.has(t, `columnheader "单号"`)
	file := w.path("orders.user.js")
	written := w.run(exitFailed, "new", file, "--collect", "--url", w.site(http.StatusNotFound, "<h1>Gone</h1>"))
	written.stderr.has(t, "404")
	written = w.run(exitOK, "new", file, "--collect", "--url", w.site(http.StatusOK, "<table><tr><th>Id<tr><td>007</table><button disabled>Next</button>"))
	written.stdout.has(t, "007")
	if strings.Contains(seen.stdout.text.String(), "\x1b") {
		t.Errorf("the page's text reached the terminal as it is: %q", seen.stdout.text.String())
	}
	if entry := decoded[[]checkEntry](w.run(exitOK, "check", file, "--json"))[0]; len(entry.Problems)+len(entry.Risks) > 0 {
		t.Errorf("check found %v and %v", entry.Problems, entry.Risks)
	}
}
