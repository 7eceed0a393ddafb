package main

import (
	"net/http"
	"os"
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
		"names no file":       {w.dir + "/"},
	} {
		w.run(exitRefused, append([]string{"new"}, args...)...).stderr.has(t, want)
	}
	expect(t, "the existing file", w.read(mine), "my work")
	entries, _ := os.ReadDir(w.dir)
	expect(t, "the number of files", len(entries), 1)
}
