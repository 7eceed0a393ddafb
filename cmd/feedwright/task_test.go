package main

import (
	"os"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/task"
)

func TestHistoryKeepsShowsAndRepeatsATask(t *testing.T) {
	w := setup(t)
	staging := "shop.test=" + strings.TrimPrefix(w.site(200, "<h1>Lamp</h1>"), "http://")
	file := w.script("http://shop.test", `({ input, variables }) => { SellerFeeds.log('began');
		return { data: [input.id, variables.apiToken.length], files: [{ name: 'a.txt', content: '灯' }] }; }`)
	first := decoded[task.Report](w.run(exitOK, "run", file, "--json", "--host-map", staging, "-i", "id=007", "--variables", `{"apiToken":"pt-9f8e7d6c5b4a"}`, "--out", w.path("first")))
	w.write("test.user.js", "changed since")

	shown := decoded[task.Report](w.run(exitOK, "task", "show", first.TaskID, "--json", "--out", w.path("again")))
	expect(t, "the file", w.read(shown.Files[0].Path), "灯")
	expect(t, "the log", shown.Logs[0].Message, "began")
	again := decoded[task.Report](w.run(exitOK, "task", "retry", first.TaskID, "--json", "--out", w.path("retry")))
	expect(t, "the repeated task's data", string(again.Data), `["007",15]`)

	listed := decoded[[]task.Summary](w.run(exitOK, "task", "list", "--json", "--status", "succeeded", "--since", "1d"))
	expect(t, "the number of tasks", len(listed), 2)
	expect(t, "the newest", listed[0].TaskID, again.TaskID)
	w.run(exitRefused, "task", "cancel", first.TaskID).stderr.has(t, "already ended")
	w.run(exitRefused, "task", "show", "nope").stderr.has(t, "task list")
	w.run(exitRefused, "task", "list", "--status", "done").stderr.has(t, "succeeded")
	w.run(exitOK, "task", "prune", "--keep-size", "1B").stdout.has(t, "removed: 2")
}

func TestAnotherCommandSeesAndCancelsARunningTask(t *testing.T) {
	w := setup(t)
	running := w.start("run", w.script(w.site(200, ""), `() => { SellerFeeds.log('began'); return new Promise(() => {}); }`))
	running.stderr.await(t, "began")
	id := decoded[[]task.Summary](w.run(exitOK, "task", "list", "--json", "--status", "running"))[0].TaskID
	var seen task.Report
	eventually(t, func() bool {
		seen = decoded[task.Report](w.run(exitOK, "task", "show", id, "--json"))
		return len(seen.Logs) > 0
	})
	expect(t, "the lines seen while it runs", len(seen.Logs), 1)
	w.run(exitRefused, "task", "retry", id).stderr.has(t, "still running")
	w.run(exitOK, "task", "cancel", id)
	running.exits(exitInterrupted)
}

func TestNoHistoryTouchesNoDataFolder(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "run", w.script(w.site(200, ""), `() => {}`), "--no-history")
	if _, err := os.Stat(w.path("home")); err == nil {
		t.Error("the data folder was made")
	}
}

func TestABrokenDatabaseIsTheMachinesFault(t *testing.T) {
	w := setup(t)
	w.write("home", "a file where the folder should be")
	w.run(exitMachine, "task", "list", "--json").stdout.has(t, "database_unavailable", "--home")
}
