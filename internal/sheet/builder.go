package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

const (
	maxColumns = 16_384 // Excel's
	// maxCells bounds memory: every row is as wide as the widest.
	maxCells = 10_000_000
)

var (
	errNoHeader       = errors.New("no header")
	errNoRows         = errors.New("no rows to run; add at least one below the header")
	errTooManyRows    = errors.New("more than the limit of 100,000 rows; split it into smaller files")
	errTooManyColumns = errors.New("more than the limit of 16,384 columns; remove those that are not needed")
	errTooManyCells   = errors.New("more than the limit of 10,000,000 cells; remove columns or split it into smaller files")
)

var totalLabel = regexp.MustCompile(`^((Grand )?Total|TOTAL|合计|总计|合計|總計)[:：]?$`)

// builder makes a Table of a file's rows, whatever kind of file they came from.
type builder struct {
	Options
	header []string // nil while the rows are still a title
	feeds  []bool   // whether each of the header's columns feeds a field
	rows   []Row
	width  int
}

func (b *builder) add(row Row) error {
	for len(row.Cells) > 0 && blank(row.Cells[len(row.Cells)-1]) {
		row.Cells = row.Cells[:len(row.Cells)-1]
	}
	switch {
	case len(row.Cells) == 0:
		return nil
	case b.Field != "":
		return b.addValue(row)
	case b.header == nil:
		return b.tryHeader(row)
	case len(b.header) > 1 && slices.EqualFunc(row.Cells, b.header, func(c Cell, name string) bool { return trim(c.Text) == name }):
		return nil // the header again, where files were joined
	}
	for i := range row.Cells {
		if b.feedsField(i) {
			row.Cells[i].Text = trim(row.Cells[i].Text)
		}
	}
	return b.keep(row)
}

func (b *builder) feedsField(column int) bool {
	return b.Field != "" || column < len(b.feeds) && b.feeds[column]
}

// addValue adds a row of a list.
func (b *builder) addValue(row Row) error {
	last := len(row.Cells) - 1
	if slices.ContainsFunc(row.Cells[:last], func(c Cell) bool { return !blank(c) }) {
		return refusal.Settingf("field", "row %d has several cells, but a list for one field has one column; choose no field, and name the fields in a header", row.Number)
	}
	value := row.Cells[last]
	value.Text = trim(value.Text)
	if b.header == nil {
		b.header = []string{b.Field}
		named := func(field string) bool { return strings.EqualFold(value.Text, field) }
		// Another field's name is a value like any other.
		if named(b.Field) || b.IsField(value.Text) && !slices.ContainsFunc(b.Fields, named) {
			return nil
		}
	}
	return b.keep(Row{row.Number, []Cell{value}})
}

func (b *builder) tryHeader(row Row) error {
	if b.countFields(row.Cells) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, cell := range row.Cells {
		name := trim(cell.Text)
		feeds := name != "" && b.IsField(name)
		if feeds && seen[strings.ToLower(name)] {
			return fmt.Errorf("row %d has two columns named %q; rename one", row.Number, name)
		}
		seen[strings.ToLower(name)] = true
		b.header, b.feeds = append(b.header, name), append(b.feeds, feeds)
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
	if cap(row.Cells) > 2*len(row.Cells) { // or it keeps the thousands of empty cells that Excel can write after it
		row.Cells = slices.Clone(row.Cells)
	}
	b.rows = append(b.rows, row)
	return nil
}

// table squares the rows off. A column with no name gets one if it holds anything, and is dropped if not.
func (b *builder) table() (*Table, error) {
	if b.header == nil {
		return nil, b.missingHeader()
	}
	if len(b.rows) == 0 {
		return nil, errNoRows
	}
	if last := b.rows[len(b.rows)-1]; isTotal(last) {
		return nil, fmt.Errorf("row %d looks like a total; remove it or, if it is a row to run, move it up", last.Number)
	}
	table := &Table{Rows: b.rows}
	var kept []int
	for i := range b.width {
		if i < len(b.header) && b.header[i] != "" {
			table.Header, kept = append(table.Header, b.header[i]), append(kept, i)
		} else if slices.ContainsFunc(b.rows, func(r Row) bool { return i < len(r.Cells) && !blank(r.Cells[i]) }) {
			table.Header, kept = append(table.Header, fmt.Sprintf("column %d", i+1)), append(kept, i)
		}
	}
	for r, row := range table.Rows {
		if len(kept) == b.width && len(row.Cells) == b.width {
			continue
		}
		cells := make([]Cell, len(kept))
		for to, from := range kept {
			if from < len(row.Cells) {
				cells[to] = row.Cells[from]
			}
		}
		table.Rows[r].Cells = cells
	}
	return table, nil
}

// isTotal says whether a row is a word for "total" and then only figures. It would run as a task.
func isTotal(row Row) bool {
	cells := slices.DeleteFunc(slices.Clone(row.Cells), blank)
	return len(cells) > 1 && totalLabel.MatchString(cells[0].Text) &&
		!slices.ContainsFunc(cells[1:], func(c Cell) bool { return !numeral.MatchString(trim(c.Text)) })
}

func (o Options) countFields(cells []Cell) (count int) {
	for _, cell := range cells {
		if name := trim(cell.Text); name != "" && o.IsField(name) {
			count++
		}
	}
	return count
}

func (o Options) missingHeader() error {
	if o.Field != "" {
		return fmt.Errorf("%w and no values", errNoHeader)
	}
	return refusal.Settingf("field", "%w: no row names a field (%s); add one, or choose the field if this is a list with one value a line",
		errNoHeader, strings.Join(o.Fields, ", "))
}

// trim also removes the invisible characters that come along when text is copied from a page.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' })
}

func blank(c Cell) bool { return trim(c.Text) == "" }
