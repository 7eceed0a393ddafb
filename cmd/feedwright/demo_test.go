package main

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/task"
)

func TestDemoShowsAResultAndWhatToTry(t *testing.T) {
	w := setup(t)
	c := w.run(exitOK, "demo", "--out", w.path("out"))
	c.stdout.has(t, "costs ¥", "A1")
	c.stderr.has(t, "Succeeded", "feedwright demo search -i keyword=lamp")
}

func TestDemoRunsAnotherExample(t *testing.T) {
	w := setup(t)
	report := decoded[task.Report](w.run(exitOK, "demo", "search", "-i", "keyword=lamp", "--json", "--out", w.path("out")))
	expect(t, "the file's mention of lamps", strings.Contains(strings.ToLower(w.read(report.Files[0].Path)), "lamp"), true)

	w.run(exitRefused, "demo", "search.user.js").stderr.has(t, "-i keyword=STRING")
	w.run(exitRefused, "demo", "serch").stderr.has(t, "the examples are ", "search")
}

func TestDemoServesUntilInterrupted(t *testing.T) {
	w := setup(t)
	shop := w.start("demo", "--serve", "--json")
	shop.stdout.await(t, "\n")
	hostMap := decoded[map[string]string](shop)["hostMap"]

	file := w.script("http://"+demoshop.Host, `() => ({data: !!document.querySelector('a[href*="/product/"]')})`)
	expect(t, "data", string(decoded[task.Report](w.run(exitOK, "run", file, "--json", "--host-map", hostMap, "--out", w.path("out"))).Data), "true")
	w.run(exitRefused, "demo", "--serve", "--listen", strings.TrimPrefix(hostMap, demoshop.Host+"=")).stderr.has(t, "--listen")

	shop.interrupt()
	shop.exits(exitInterrupted)
}
