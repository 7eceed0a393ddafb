package console

import (
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"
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
