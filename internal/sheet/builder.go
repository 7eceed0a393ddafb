package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

const (
	maxColumns = 16_384 // Excel's
	// maxCells bounds memory: every row is as wide as the widest.
	maxCells = 6_000_000
	// maxTitleRows and maxTitleCells bound the search for a header, which is slow for each cell.
	maxTitleRows  = 1000
	maxTitleCells = 100_000
)

var (
	errNoHeader       = errors.New("no header")
	errNoRows         = refusal.New("no rows to run; add at least one below the header")
	errTooManyRows    = refusal.New("more than the limit of 100,000 rows; split it into smaller files")
	errTooManyColumns = refusal.New("more than the limit of 16,384 columns; remove those that are not needed")
	errTooManyCells   = refusal.New("more than the limit of 6,000,000 cells; remove columns or split it into smaller files")
)

// fileRow is a row with what a workbook says about it.
type fileRow struct {
	Row
	hidden bool
	// sumsColumn is set if one of its formulas adds up other rows.
	sumsColumn bool
	// inherited lists the columns whose value comes from a merged cell above.
	inherited []int32
	// spans are the first and last columns of its cells that are merged sideways.
	spans [][2]int32
}

// builder makes a Table of a file's rows, whatever kind of file they came from.
type builder struct {
	*request
	header []string // nil while the rows are still a title
	fields []*Field // of each column of the header
	used   []int    // the columns that have a field
	rows   []Row
	width  int

	titleRows, titleCells int
	skipped               []int
	hidden                int
}

func (b *builder) add(row fileRow) error {
	if row.Cells = trimEnd(row.Cells); len(row.Cells) == 0 {
		return nil
	}
	if b.header == nil && b.Field == "" {
		return b.tryHeader(row.Cells)
	}
	if b.Field != "" {
		if isValue, err := b.narrowToValue(&row); !isValue {
			return err
		}
	} else if isHeading, err := b.takeHeadings(row); isHeading || err != nil {
		return err
	}
	if row.hidden && b.HiddenRows == SkipHidden {
		b.hidden++
		return nil
	}
	if row.hidden && b.HiddenRows != RunHidden {
		return refusal.Settingf("hidden-rows", "row %d is hidden, by a filter or by hand; choose whether to skip hidden rows or to run them", row.Number)
	}
	if err := b.checkIsData(row); err != nil {
		return err
	}
	if err := b.settleCells(row.Row); err != nil {
		return err
	}
	return b.keep(row.Row)
}

func (b *builder) fieldOf(column int) *Field {
	if column < len(b.fields) {
		return b.fields[column]
	}
	return nil
}

// narrowToValue leaves a list's row with its one cell. A first row that names the field is no value.
func (b *builder) narrowToValue(row *fileRow) (isValue bool, err error) {
	last := len(row.Cells) - 1
	if len(trimEnd(row.Cells[:last])) > 0 {
		return false, errSeveralCells(row.Number)
	}
	row.Cells, row.inherited, row.spans = row.Cells[last:], nil, nil
	if b.header != nil {
		return true, nil
	}
	b.header, b.fields, b.used = []string{b.Field}, []*Field{b.listField}, []int{0}
	if !b.match(row.Cells[0].Text).is(b.listField) {
		return true, nil
	}
	b.header[0] = trim(row.Cells[0].Text)
	return false, nil
}

func (b *builder) tryHeader(cells []Cell) error {
	if b.countFields(cells) > 0 {
		header := make([]string, len(cells))
		for i, cell := range cells {
			header[i] = trim(cell.Text)
		}
		return b.setHeader(header)
	}
	b.titleRows, b.titleCells = b.titleRows+1, b.titleCells+len(cells)
	if b.titleRows >= maxTitleRows || b.titleCells >= maxTitleCells {
		return b.missingHeader()
	}
	return nil
}

func (b *builder) setHeader(header []string) (err error) {
	b.header, b.used = header, nil
	b.fields, err = b.fieldsOf(header)
	for i, field := range b.fields {
		if field != nil {
			b.used = append(b.used, i)
		}
	}
	return err
}

// settleCells trims the fields' values, and refuses those that are not real ones. Other columns are only copied.
func (b *builder) settleCells(row Row) error {
	for i := range row.Cells {
		cell := &row.Cells[i]
		if b.fieldOf(i) == nil {
			if cell.Kind > JSON {
				cell.Kind = Text
			}
			continue
		}
		cell.Text = trim(cell.Text)
		switch {
		case cell.Kind == errorValue || strings.HasPrefix(cell.Text, "#") && errorText.MatchString(cell.Text):
			return refusal.Errorf("row %d: the column %q holds the error %s; fix it or clear it", row.Number, b.header[i], cell.Text)
		case cell.Kind == unsavedFormula:
			return refusal.Errorf("row %d: the formula in the column %q has no saved result; open the file in Excel and save it", row.Number, b.header[i])
		case cell.Kind == roundedNumber:
			return refusal.Errorf("row %d: the column %q holds a number of more than 15 digits, whose last digits Excel has dropped; format the column as text and enter it again", row.Number, b.header[i])
		}
	}
	return nil
}

func (b *builder) keep(row Row) error {
	b.width = max(b.width, len(b.header), len(row.Cells))
	switch {
	case len(b.rows) == MaxRows:
		return errTooManyRows
	case b.width > maxColumns:
		return errTooManyColumns
	case (len(b.rows)+1)*b.width > maxCells:
		return errTooManyCells
	}
	if cap(row.Cells) > 2*b.width { // or it keeps the thousands of empty cells that Excel can write after it
		row.Cells = slices.Clone(row.Cells)
	}
	b.rows = append(b.rows, row)
	return nil
}

func (b *builder) table() (*Table, error) {
	if b.header == nil {
		return nil, b.missingHeader()
	}
	if err := b.checkFooter(); err != nil {
		return nil, err
	}
	return b.squareOff()
}

// squareOff makes the rows equally wide. A column with no name gets one if it holds anything, and is dropped if not.
func (b *builder) squareOff() (*Table, error) {
	if len(b.rows) == 0 && b.hidden > 0 {
		return nil, refusal.Settingf("hidden-rows", "every row is hidden; show those that are to run")
	}
	if len(b.rows) == 0 {
		return nil, errNoRows
	}
	table := &Table{Rows: b.rows, SkippedRows: b.skipped, HiddenRows: b.hidden}
	var kept []int
	for i := range b.width {
		heading, field := fmt.Sprintf("column %d", i+1), ""
		if i < len(b.header) && b.header[i] != "" {
			heading = b.header[i]
		} else if !slices.ContainsFunc(b.rows, func(r Row) bool { return !blank(r.cell(i)) }) {
			continue
		}
		if f := b.fieldOf(i); f != nil {
			field = f.Name
		}
		table.Header, table.Fields, kept = append(table.Header, heading), append(table.Fields, field), append(kept, i)
	}
	for r, row := range table.Rows {
		cells := row.Cells[:0] // a cell only moves left, so the row's own room will do
		if cap(cells) < len(kept) {
			cells = make([]Cell, 0, len(kept))
		}
		for _, from := range kept {
			cells = append(cells, row.cell(from))
		}
		table.Rows[r].Cells = cells
	}
	return table, nil
}

func (o *request) missingHeader() error {
	if o.Field != "" {
		return refusal.Errorf("%w and no values", errNoHeader)
	}
	return refusal.Settingf("field", "%w: no row names a field (%s); add one, or choose the field if this is a list with one value a line", errNoHeader, o.names())
}

// cell is empty past the row's end.
func (r Row) cell(column int) Cell {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return Cell{}
}

// trim also removes the invisible characters that come along when text is copied from a page.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r > unicode.MaxASCII && strings.ContainsRune("\uFEFF\u200B\u200E\u200F\u202A\u202C\u202D\u2060", r)
	})
}

// Trim gives a cell's text as a field would get it.
func Trim(text string) string { return trim(text) }

func blank(c Cell) bool { return c.Kind != unsavedFormula && trim(c.Text) == "" }

func trimEnd(cells []Cell) []Cell {
	for len(cells) > 0 && blank(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}
