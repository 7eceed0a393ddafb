package term

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	indent = "  "
	gap    = "  "
	// maxPadding keeps one long cell from widening every row.
	maxPadding = 60
	// minColumn is the least to which a column is cut to fit a terminal.
	minColumn = 12
)

// Table prints rows in columns aligned by display width. The header may be nil. Nothing is cut.
func (p *Printer) Table(header []string, rows [][]string) {
	t := newTable(header, rows)
	t.padUpTo(maxPadding)
	p.printTable(t)
}

type table struct {
	rows      [][]string
	hasHeader bool
	widths    []int
}

func newTable(header []string, rows [][]string) *table {
	t := &table{hasHeader: header != nil}
	if t.hasHeader {
		rows = slices.Concat([][]string{header}, rows)
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			if i == len(t.widths) {
				t.widths = append(t.widths, 0)
			}
			cells[i] = Line(text)
			t.widths[i] = max(t.widths[i], uniseg.StringWidth(cells[i]))
		}
		t.rows = append(t.rows, cells)
	}
	return t
}

func (t *table) padUpTo(limit int) {
	for i := range t.widths {
		t.widths[i] = min(t.widths[i], limit)
	}
}

func (t *table) width() int {
	width := len(indent) + len(gap)*(len(t.widths)-1)
	for _, w := range t.widths {
		width += w
	}
	return width
}

// fit cuts the widest columns until the table fits, if it can, and reports whether it cut any.
func (t *table) fit(columns int) (cut bool) {
	if t.width() <= columns {
		return false
	}
	for limit := columns; limit >= minColumn && t.width() > columns; limit-- {
		t.padUpTo(limit)
	}
	for _, row := range t.rows {
		for i, text := range row {
			row[i] = truncate(text, t.widths[i])
			cut = cut || row[i] != text
		}
	}
	return cut
}

func (p *Printer) printTable(t *table) {
	var b strings.Builder
	for n, row := range t.rows {
		var line strings.Builder
		for i, text := range row {
			line.WriteString(text + strings.Repeat(" ", max(t.widths[i]-uniseg.StringWidth(text), 0)) + gap)
		}
		styled := Styled{text: strings.TrimRight(line.String(), " ")}
		if n == 0 && t.hasHeader {
			styled = Bold(styled.text)
		}
		b.WriteString(indent + p.render(styled) + "\n")
	}
	p.write(b.String())
}

// truncate cuts text to a display width, between whole characters.
func truncate(text string, width int) string {
	const ellipsis = "..."
	used, kept := 0, 0
	for g := uniseg.NewGraphemes(text); g.Next(); {
		if used += g.Width(); used > width {
			return text[:kept] + ellipsis
		}
		if used <= width-len(ellipsis) {
			_, kept = g.Positions()
		}
	}
	return text
}
