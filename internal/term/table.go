package term

import (
	"iter"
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
	p.printPadded(newTable(header, func(yield func([]cell) bool) {
		for _, row := range rows {
			if !yield(textCells(row)) {
				return
			}
		}
	}))
}

func (p *Printer) printPadded(t *table) {
	t.padUpTo(maxPadding)
	p.printTable(t)
}

// A table reads its rows twice, to measure and to print them, and keeps none.
type table struct {
	header []cell
	rows   iter.Seq[[]cell]
	widths []int
	// cuts says that no cell may be wider than its column.
	cuts bool
}

func newTable(header []string, rows iter.Seq[[]cell]) *table {
	t := &table{rows: rows}
	if header != nil {
		t.header = textCells(header)
		t.measure(t.header)
	}
	for row := range rows {
		t.measure(row)
	}
	return t
}

func (t *table) measure(row []cell) {
	for i, c := range row {
		if i == len(t.widths) {
			t.widths = append(t.widths, 0)
		}
		text, _ := c.start()
		t.widths[i] = max(t.widths[i], uniseg.StringWidth(text))
	}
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

// fit narrows the widest columns until the table fits, if it can.
func (t *table) fit(columns int) {
	t.cuts = t.width() > columns
	for limit := columns; limit >= minColumn && t.width() > columns; limit-- {
		t.padUpTo(limit)
	}
}

// printTable reports whether it cut any cell.
func (p *Printer) printTable(t *table) (cut bool) {
	out := p.gather()
	defer out.end()
	if t.header != nil {
		var line strings.Builder
		cut = t.writeRow(t.header, func(text string) { line.WriteString(text) })
		out.add(indent + p.render(Bold(line.String())) + "\n")
	}
	for row := range t.rows {
		out.add(indent)
		cut = t.writeRow(row, out.add) || cut
		out.add("\n")
	}
	return cut
}

func (t *table) writeRow(row []cell, write func(string)) (cut bool) {
	padding := 0 // written only if a text follows it
	for i, c := range row {
		text, whole := c.start()
		if t.cuts {
			shown := truncate(text, t.widths[i])
			cut = cut || shown != text || !whole
			text, whole = shown, true
		}
		if text != "" {
			write(strings.Repeat(" ", padding))
			padding = 0
		}
		if whole {
			write(text)
		} else {
			for piece := range c.line() {
				write(piece)
			}
		}
		padding += max(t.widths[i]-uniseg.StringWidth(text), 0) + len(gap)
	}
	return cut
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
