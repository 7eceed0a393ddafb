package console

import (
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/task"
)

func TestThePreviewAsksAboutHiddenRowsAndSaysWhatItRead(t *testing.T) {
	s := setup(t)
	book, file := excelize.NewFile(), filepath.Join(t.TempDir(), "orders.xlsx")
	for ref, row := range map[string][]string{"A1": {"order"}, "A2": {"A1", "x"}, "A3": {"A2"}} {
		s.check(book.SetSheetRow("Sheet1", ref, &row))
	}
	s.check(book.SetRowVisible("Sheet1", 3, false))
	s.check(book.SaveAs(file))

	p := s.signedIn()
	p.open("/scripts/" + s.install(orderScript()) + "/run?mode=batch")
	p.find("#file").MustSetFiles(file)
	p.sees("row 3 is hidden")
	p.find("#hidden-rows").MustSelect("Skip them")
	for _, text := range []string{"Rows to run: 1.", "Worksheet read: Sheet1", "Hidden rows skipped: 1", "column 2 (not used"} {
		p.sees(text)
	}
}

func TestATasksListRunsAsABatchForSeveralShops(t *testing.T) {
	s := setup(t)
	s.work()
	for _, name := range []string{"us", "jp"} {
		_, err := s.app.Logins.Set(t.Context(), name, logins.ProfileChange{})
		s.check(err)
	}
	s.install(orderScript())
	lister := s.install(userscript("Lister", `() => ({ data: { records: [{ no: 'A1', shop: 'us' }, { no: 'A2', shop: 'jp' }] } })`, "@sellerfeeds-execution-mode offscreen"))
	report, err := s.app.Runner.Submit(t.Context(), runner.Submission{Script: lister, Source: task.Manual})
	s.check(err)

	p := s.signedIn()
	p.open("/tasks/" + report.TaskID)
	p.find("#run-list").MustClick()
	p.press("Orders")
	p.fill("Another field to fill", "order")
	p.fill("The key that fills it", "no")
	p.fill("Profile column", "shop")
	p.press("Preview the rows")
	p.sees("Rows to run: 2.")
	p.press("Start the batch")
	s.eventually("both rows have run", func() bool {
		tasks := s.tasks()
		return len(tasks) == 3 && tasks[0].Status.Ended()
	})
	if tasks := s.tasks(); len(tasks) != 3 || tasks[0].Profile != "jp" || tasks[1].Profile != "us" || tasks[0].Status != task.Succeeded {
		t.Errorf("the tasks are %+v", tasks)
	}
}
