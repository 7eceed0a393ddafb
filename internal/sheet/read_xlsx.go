package sheet

import (
	"errors"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

func readWorkbook(content []byte, o *request) (*Table, error) {
	book, err := openWorkbook(content)
	if err != nil {
		return nil, err
	}
	if len(book.sheets) == 0 {
		return nil, errNotTable
	}
	if o.Sheet == "" {
		return book.readOnlyFitting(o)
	}
	names := make([]string, len(book.sheets))
	for i, entry := range book.sheets {
		names[i] = entry.name
	}
	i := slices.Index(names, o.Sheet)
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(trim(name), trim(o.Sheet)) })
	}
	if i < 0 {
		return nil, refusal.Settingf("sheet", "no sheet is named %q; choose one of %q", o.Sheet, names)
	}
	rows, err := book.readRows(book.sheets[i].part)
	if err != nil {
		return nil, err
	}
	return tableOf(rows, names[i], o)
}

// readOnlyFitting reads the one visible sheet that has a header and rows. A sheet with a bad row fits too.
func (w *sourceBook) readOnlyFitting(o *request) (*Table, error) {
	var fitting []string
	var table *Table
	err := o.missingHeader()
	isExport := false
	for _, entry := range w.sheets {
		if entry.hidden {
			continue
		}
		rows, readErr := w.readRows(entry.part)
		if readErr != nil {
			return nil, readErr
		}
		if len(rows) == 0 || isExport && rows[0].cell(0).Text == "row" {
			continue // an export's list repeats the first column of its results
		}
		isExport = isExport || entry.name == resultsSheet && slices.ContainsFunc(rows[0].Cells, func(c Cell) bool { return c.Text == outcomeColumns[0] })
		found, foundErr := tableOf(rows, entry.name, o)
		switch {
		case errors.Is(foundErr, errNoHeader):
		case errors.Is(foundErr, errNoRows):
			if fitting == nil {
				err = foundErr
			}
		default:
			fitting, table, err = append(fitting, entry.name), found, foundErr
		}
	}
	if len(fitting) > 1 {
		return nil, refusal.Settingf("sheet", "several sheets have rows that could run; choose one of %q", fitting)
	}
	return table, err
}

func tableOf(rows []fileRow, sheet string, o *request) (*Table, error) {
	b := builder{request: o}
	for i, row := range rows {
		rows[i] = fileRow{} // so that a row which the builder copies is not held twice
		if err := b.add(row); err != nil {
			return nil, err
		}
	}
	table, err := b.table()
	if err != nil {
		return nil, err
	}
	table.Sheet = sheet
	return table, nil
}
