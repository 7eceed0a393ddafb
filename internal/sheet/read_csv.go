package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

var separatorLine = regexp.MustCompile(`^(?i)"?sep=([^"\n])"?[,;\t]*\n`)

var (
	// A number such as 1,299.50 without quotes falls into these two cells.
	beforeComma = regexp.MustCompile(`^[-¥￥$]?\d{1,3}$`)
	afterComma  = regexp.MustCompile(`^\d{3}(\.\d+)?元?$`)
	// oneGroup is 1299 in English, and 1.299 where a semicolon separates cells.
	oneGroup = regexp.MustCompile(`^\D*[1-9]\d{0,2},\d{3}\D*$`)
)

func readDelimited(text string, o *request) (*Table, error) {
	s := splitter{rest: text}
	if hint := separatorLine.FindStringSubmatch(text); hint != nil {
		// Excel hides this line, so it has no row number.
		s.rest, s.separator = text[len(hint[0]):], hint[1]
	} else {
		s.separator = findSeparator(text, o)
	}
	b, widths := builder{request: o}, widthCheck{separator: s.separator}
	for s.rest != "" {
		row, err := s.next()
		if err != nil {
			return nil, err
		}
		rowsBefore := len(b.rows)
		if err := b.add(fileRow{Row: row}); err != nil {
			return nil, err
		}
		switch {
		case o.Field != "" || b.header == nil:
		case len(b.rows) == rowsBefore && rowsBefore == 0 && len(trimEnd(row.Cells)) > 0:
			widths.header = max(widths.header, len(row.Cells))
		case len(b.rows) > rowsBefore:
			if err := cmp.Or(widths.check(row), b.checkDecimalCommas(row, s.separator)); err != nil {
				return nil, err
			}
		}
	}
	if err := widths.finish(len(b.rows)); err != nil {
		return nil, err
	}
	return b.table()
}

// widthCheck finds the rows in which a separator without quotes has pushed values into the wrong columns.
type widthCheck struct {
	separator string
	header    int
	// wider counts the rows whose extra cells are empty. suspect is the first of them that may hold a split number.
	wider, suspect int
}

func (w *widthCheck) check(row Row) error {
	if len(row.Cells) <= w.header {
		return nil
	}
	if len(trimEnd(row.Cells)) > w.header {
		return w.refuse(row.Number)
	}
	w.wider++
	for i := 1; i < w.header && w.suspect == 0 && w.separator == ","; i++ {
		if beforeComma.MatchString(row.Cells[i-1].Text) && afterComma.MatchString(row.Cells[i].Text) {
			w.suspect = row.Number
		}
	}
	return nil
}

// finish accepts a separator at the end of every row, which some programs write.
func (w *widthCheck) finish(rows int) error {
	if w.suspect == 0 || rows > 1 && w.wider == rows {
		return nil
	}
	return w.refuse(w.suspect)
}

func (w *widthCheck) refuse(row int) error {
	if w.header == 1 {
		return refusal.Settingf("field", "row %d has a %q, but the header has one column; put the value in quotes, name the other column, or choose the field", row, w.separator)
	}
	return refusal.Errorf("row %d has more cells than the header, so its values may be in the wrong columns; put quotes around a value that holds a %q, or give every column a heading", row, w.separator)
}

func (b *builder) checkDecimalCommas(row Row, separator string) error {
	if separator != ";" {
		return nil
	}
	for _, column := range b.used {
		if column < len(row.Cells) && b.fields[column].Type == "number" && oneGroup.MatchString(row.Cells[column].Text) {
			return refusal.Errorf("row %d: the comma in the column %q may mark thousands or decimals; write the number like 1299 or 1.299", row.Number, b.header[column])
		}
	}
	return nil
}

// findSeparator picks the separator that shows a header soonest, and then the one that shows most fields in it.
func findSeparator(text string, o *request) string {
	splitters := []*splitter{{rest: text, separator: ","}, {rest: text, separator: ";"}, {rest: text, separator: "\t"}}
	for rows, cells := 0, 0; rows < maxTitleRows && cells < 3*maxTitleCells && len(splitters) > 0; rows++ {
		best, mostFields, mostCells := "", 0, 0
		for _, s := range splitters {
			row, err := s.next()
			if err != nil {
				s.rest = ""
			}
			cells += len(row.Cells)
			if fields := o.countFields(row.Cells); fields > mostFields || fields > 0 && fields == mostFields && len(row.Cells) > mostCells {
				best, mostFields, mostCells = s.separator, fields, len(row.Cells)
			}
		}
		if best != "" {
			return best
		}
		splitters = slices.DeleteFunc(splitters, func(s *splitter) bool { return s.rest == "" })
	}
	if firstLine, _, _ := strings.Cut(text, "\n"); strings.Contains(firstLine, "\t") {
		return "\t"
	} else if strings.Contains(firstLine, ";") {
		return ";"
	}
	return ","
}

// splitter cuts text into rows. encoding/csv cannot serve: it refuses a stray quote (5" screen) or,
// with LazyQuotes, lets one swallow the rows below it; and it does not count empty rows.
type splitter struct {
	rest, separator string
	number          int
	// width is the last row's, and so most likely the next one's.
	width int
}

func (s *splitter) next() (Row, error) {
	s.number++
	row := Row{s.number, make([]Cell, 0, s.width)}
	for more := true; more; {
		if len(row.Cells) == maxColumns {
			return Row{}, errTooManyColumns
		}
		text, err := s.cell()
		if err != nil {
			return Row{}, err
		}
		row.Cells = append(row.Cells, Cell{Text: unguard(text)})
		s.rest, more = strings.CutPrefix(s.rest, s.separator)
	}
	s.rest, s.width = strings.TrimPrefix(s.rest, "\n"), len(row.Cells)
	return row, nil
}

// cell consumes the text up to the next separator or line end that is outside quotes.
func (s *splitter) cell() (string, error) {
	afterQuotes := 0
	if inside, ok := strings.CutPrefix(strings.TrimLeft(s.rest, " "), `"`); ok {
		quoted, after, closed := cutQuoted(inside)
		end := s.cellEnd(after)
		if closed && strings.Trim(after[:end], " ") == "" {
			s.rest = after[end:]
			return strings.ReplaceAll(quoted, `""`, `"`), nil
		}
		if !closed || strings.Contains(quoted, "\n") {
			return "", refusal.Errorf(`row %d has a cell that opens with a quote (") and does not close; remove the quote or close it`, s.number)
		}
		afterQuotes = len(s.rest) - len(after) // the quotes are part of the text: "Big" lamp
	}
	end := afterQuotes + s.cellEnd(s.rest[afterQuotes:])
	text := s.rest[:end]
	s.rest = s.rest[end:]
	return text, nil
}

func (s *splitter) cellEnd(text string) int {
	for i := range len(text) {
		if text[i] == '\n' || text[i] == s.separator[0] && strings.HasPrefix(text[i:], s.separator) {
			return i
		}
	}
	return len(text)
}

// cutQuoted cuts text at its first quote that is not doubled.
func cutQuoted(text string) (quoted, after string, closed bool) {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `""`) {
			i++
		} else if text[i] == '"' {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// unguard undoes the two ways of making Excel take a cell as text: ="007", and guard's apostrophe.
func unguard(text string) string {
	if inside, ok := strings.CutPrefix(text, `="`); ok {
		if quoted, after, closed := cutQuoted(inside); closed && after == "" {
			return strings.ReplaceAll(quoted, `""`, `"`)
		}
	}
	if rest, ok := strings.CutPrefix(text, "'"); ok && looksLikeFormula(rest) {
		return rest
	}
	return text
}
