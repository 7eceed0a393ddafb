package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

var separatorLine = regexp.MustCompile(`^(?i)"?sep=([^"\n])"?[,;\t]*\n`)

func readDelimited(text string, o Options) (*Table, error) {
	s := splitter{rest: text}
	if hint := separatorLine.FindStringSubmatch(text); hint != nil {
		// Excel hides this line, so it has no row number.
		s.rest, s.separator = text[len(hint[0]):], hint[1]
	} else {
		s.separator = findSeparator(text, o)
	}
	b := builder{Options: o}
	for s.rest != "" {
		row, err := s.next()
		if err != nil {
			return nil, err
		}
		if len(b.header) == 1 && len(row.Cells) > 1 && !blank(row.Cells[1]) {
			return nil, refusal.Settingf("field", "row %d has a %q, but the header has one column; put the value in quotes, name the other column, or choose the field",
				row.Number, s.separator)
		}
		if err := b.add(row); err != nil {
			return nil, err
		}
	}
	return b.table()
}

// findSeparator picks the separator that shows a header soonest, and then the one that shows most fields in it.
func findSeparator(text string, o Options) string {
	splitters := []*splitter{{rest: text, separator: ","}, {rest: text, separator: ";"}, {rest: text, separator: "\t"}}
	for len(splitters) > 0 {
		best, mostFields, mostCells := "", 0, 0
		for _, s := range splitters {
			row, err := s.next()
			if err != nil {
				s.rest = ""
			}
			if fields := o.countFields(row.Cells); fields > mostFields || fields > 0 && fields == mostFields && len(row.Cells) > mostCells {
				best, mostFields, mostCells = s.separator, fields, len(row.Cells)
			}
		}
		if best != "" {
			return best
		}
		splitters = slices.DeleteFunc(splitters, func(s *splitter) bool { return s.rest == "" })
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
			return "", fmt.Errorf(`row %d has a cell that opens with a quote (") and does not close; remove the quote or close it`, s.number)
		}
		afterQuotes = len(s.rest) - len(after) // the quotes are part of the text: "Big" lamp
	}
	end := afterQuotes + s.cellEnd(s.rest[afterQuotes:])
	text := s.rest[:end]
	s.rest = s.rest[end:]
	return text, nil
}

func (s *splitter) cellEnd(text string) int {
	if end := strings.IndexAny(text, s.separator+"\n"); end >= 0 {
		return end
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
