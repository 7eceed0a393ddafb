package main

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

func TestAnExportThatFailsForNoFaultOfTheUsersExitsWith3(t *testing.T) {
	w := setup(t)
	db, _ := storetest.Open(t, store.Config{Home: w.path("home")}).Connection()
	site := w.ledger(func(string, http.ResponseWriter, *http.Request) { // only the export reads the plan after this
		if _, err := db.ExecContext(t.Context(), `UPDATE batch_plans SET plan = x'00'`); err != nil {
			t.Error(err)
		}
	})
	ran := w.run(exitMachine, "batch", w.script(site.url, writingHandler, rowTool), w.write("ids.csv", "id\na"), "--export", w.path("out.csv"))
	ran.stderr.has(t, "succeeded", "cannot export the batch")
	left, _ := filepath.Glob(w.path("out.csv*"))
	expect(t, "the number of files", len(left), 0)
}
