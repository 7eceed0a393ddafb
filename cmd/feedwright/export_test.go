package main

import (
	"net/http"
	"testing"
)

func TestATasksListIsExportedNowOrLater(t *testing.T) {
	w := setup(t)
	lister := w.script(w.site(http.StatusOK, "<p>shop"), `async () => ({ data: { records: [{ id: '007', price: 1.5 }] } })`)
	w.run(exitRefused, "run", lister, "--export", w.path("now.txt")).stderr.has(t, ".xlsx")
	ran := decoded[struct{ TaskID string }](w.run(exitOK, "run", lister, "--json", "--export", w.path("now.csv")))
	w.run(exitOK, "task", "export", ran.TaskID, w.path("later.csv"))
	w.run(exitOK, "run", lister, "--no-history", "--export", w.path("private.csv"))
	for _, file := range []string{"now.csv", "later.csv", "private.csv"} {
		expect(t, file, w.read(w.path(file)), "\uFEFFid,price\n007,1.5\n")
	}
	w.run(exitRefused, "task", "export", ran.TaskID, w.path("x.csv"), "--language", "fr").stderr.has(t, "en or zh-CN")
}
