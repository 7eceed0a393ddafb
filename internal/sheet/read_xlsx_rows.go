package sheet

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

var (
	errBadReference = errors.New("a cell is out of place, or refers to text that is missing")
	// columnSum finds the two columns of a formula such as SUM(B2:B9).
	columnSum = regexp.MustCompile(`^(?:SUM\(|SUBTOTAL\(\d+, ?)\$?([A-Z]+)\$?\d+:\$?([A-Z]+)\$?\d+\)$`)
)

// sheetReader collects the rows of one sheet that hold anything.
type sheetReader struct {
	*sourceBook
	rows []fileRow
	// number is that of the last row, and cells is room for the next.
	number int
	cells  []Cell
}

func (w *sourceBook) readRows(part string) ([]fileRow, error) {
	s := sheetReader{sourceBook: w}
	err := w.walk(part, func(x *xmlReader, element string) error {
		read := map[string]func(*xmlReader) error{"sheetData": s.readRow, "mergeCells": s.readMerge}[element]
		if read == nil {
			return nil
		}
		for range x.children {
			if err := read(x); err != nil {
				return err
			}
		}
		return nil
	})
	return s.rows, err
}

// readRow follows the rule that a row or a cell without a reference comes after the one before.
func (s *sheetReader) readRow(x *xmlReader) error {
	row := fileRow{hidden: x.flag("hidden") || x.attribute("ht") == "0"}
	if row.Number = x.number("r", s.number+1); row.Number <= s.number || row.Number > excelize.TotalRows {
		return damaged(errBadReference)
	}
	s.number, s.cells = row.Number, s.cells[:0]
	column := 0
	for name := range x.children {
		if string(name) != "c" {
			continue
		}
		column++
		if ref := x.attribute("r"); ref != "" {
			column, _ = excelize.ColumnNameToNumber(strings.TrimRight(ref, "0123456789")) // it is below 1 on an error
		}
		cell, formula, err := s.readCell(x)
		switch {
		case err != nil:
			return err
		case cell == Cell{}:
			continue
		case column < 1 || column <= len(s.cells) && s.cells[column-1] != Cell{}:
			return damaged(errBadReference)
		}
		if s.cells, err = s.place(s.cells, column-1, cell); err != nil {
			return err
		}
		if strings.HasPrefix(formula, "SU") {
			sum := columnSum.FindStringSubmatch(formula)
			row.sumsColumn = row.sumsColumn || sum != nil && sum[1] == sum[2]
		}
	}
	if row.Cells = slices.Clone(trimEnd(s.cells)); len(row.Cells) > 0 {
		s.rows = append(s.rows, row)
	}
	return nil
}

// place puts a cell in a row, and counts what that adds: a short reference can stand for a long text or a wide row.
func (s *sheetReader) place(cells []Cell, column int, cell Cell) ([]Cell, error) {
	added := max(column+1-len(cells), 0)
	s.cellsLeft -= added
	s.textLeft -= len(cell.Text)
	switch {
	case column >= maxColumns:
		return nil, errTooManyColumns
	case s.cellsLeft < 0:
		return nil, errTooManyCells
	case s.textLeft < 0:
		return nil, errTooLarge
	}
	cells = append(cells, make([]Cell, added)...)
	cells[column] = cell
	return cells, nil
}

func (s *sheetReader) readCell(x *xmlReader) (_ Cell, formula string, err error) {
	cellType, style := x.attribute("t"), x.number("s", 0)
	var raw string
	hasFormula := false
	for name := range x.children {
		switch string(name) {
		case "v":
			raw = cmp.Or(unescapeCell(x.text()), raw)
		case "is":
			raw, cellType = x.richText(), "inlineStr"
		case "f":
			formula, hasFormula = x.text(), true
		}
	}
	switch {
	case raw == "" && hasFormula && (cellType == "" || cellType == "n"):
		return Cell{Kind: unsavedFormula}, formula, nil
	case raw == "":
		return Cell{}, formula, nil
	case cellType == "s":
		index, err := strconv.Atoi(strings.TrimSpace(raw))
		text, found := s.strings.at(index)
		if err != nil || !found {
			return Cell{}, "", damaged(errBadReference)
		}
		return Cell{Text: text}, formula, nil
	}
	cell, err := s.formats.cell(raw, cellType, style)
	if err != nil && !refusal.Is(err) {
		err = damaged(err)
	}
	return cell, formula, err
}

// readMerge gives a merged cell's value to each of its rows that holds anything else. Other rows only make it taller.
func (s *sheetReader) readMerge(x *xmlReader) error {
	from, to, _ := strings.Cut(x.attribute("ref"), ":")
	left, top, fromErr := excelize.CellNameToCoordinates(from)
	right, bottom, toErr := excelize.CellNameToCoordinates(cmp.Or(to, from))
	if fromErr != nil || toErr != nil {
		return damaged(errBadReference)
	}
	left, right, top, bottom = min(left, right)-1, max(left, right)-1, min(top, bottom), max(top, bottom)
	first, found := slices.BinarySearchFunc(s.rows, top, func(r fileRow, number int) int { return r.Number - number })
	var value Cell
	if found {
		value = s.rows[first].cell(left)
	}
	for i := first; i < len(s.rows) && s.rows[i].Number <= bottom; i++ {
		row := &s.rows[i]
		// Some programs keep values in the covered cells, where nobody sees them.
		covered := row.Cells[min(left, len(row.Cells)):min(right+1, len(row.Cells))]
		if s.cellsLeft -= right - left + 1; s.cellsLeft < 0 {
			return errTooManyCells
		}
		clear(covered)
		if value == (Cell{}) || row.Number > top && len(trimEnd(row.Cells)) == 0 {
			continue
		}
		var err error
		if row.Cells, err = s.place(row.Cells, left, value); err != nil {
			return err
		}
		if row.Number > top {
			row.inherited = append(row.inherited, int32(left)) //nolint:gosec // A column is below 16,384.
		}
		if right > left {
			row.spans = append(row.spans, [2]int32{int32(left), int32(right)}) //nolint:gosec // The same.
		}
	}
	return nil
}
