package term

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// maxColumns is the most keys that a list's objects may have between them and still make a table.
const maxColumns = 20

// Data prints a JSON value for reading: a list of objects as a table, an object as names and values
// followed by the lists in it. Keys keep their order and numbers their digits.
// On a terminal, a table's cells are cut to fit, with a note that says so.
func (p *Printer) Data(data json.RawMessage) {
	switch {
	case hasMembers(data):
		p.object(data)
	case firstItem(data) != nil:
		p.list(data, columnsOf(data))
	default:
		p.paragraph(indent, "", cell{value: data})
	}
}

func hasMembers(value json.RawMessage) bool {
	for range plainjson.Members(value) {
		return true
	}
	return false
}

func firstItem(value json.RawMessage) json.RawMessage {
	for _, item := range plainjson.Items(value) {
		return item
	}
	return nil
}

func isTable(value json.RawMessage) bool { return plainjson.Kind(firstItem(value)) == '{' }

func (p *Printer) object(object json.RawMessage) {
	started := false
	p.printPadded(newTable(nil, func(yield func([]cell) bool) {
		for name, value := range plainjson.Members(object) {
			if isTable(value) {
				continue
			}
			if started = true; !yield([]cell{{text: name}, {value: value}}) {
				return
			}
		}
	}))
	for name, value := range plainjson.Members(object) {
		if !isTable(value) {
			continue
		}
		if started {
			p.Printf("\n")
		}
		started = true
		columns := columnsOf(value)
		p.Printf(indent+"%s\n", Dim(fmt.Sprintf("%s (%d)", Line(name), columns.rows)))
		p.list(value, columns)
	}
}

func (p *Printer) list(items json.RawMessage, columns listColumns) {
	t := newTable(columns.header, func(yield func([]cell) bool) {
		for _, item := range plainjson.Items(items) {
			if !yield(columns.row(item)) {
				return
			}
		}
	})
	if columns.header == nil || p.columns == nil {
		p.printPadded(t)
		return
	}
	t.fit(p.columns())
	if p.printTable(t) {
		p.Printf(indent+"%s\n", Dim("Long values are cut to fit; --json prints them whole."))
	}
}

// listColumns gives each key a column. The header is nil unless all the items are objects.
type listColumns struct {
	header []string
	rows   int
}

func columnsOf(items json.RawMessage) (columns listColumns) {
	tabular := true
	for _, item := range plainjson.Items(items) {
		columns.rows++
		tabular = tabular && plainjson.Kind(item) == '{'
		for name := range plainjson.Members(item) {
			if tabular && !slices.Contains(columns.header, name) {
				columns.header = append(columns.header, name)
				tabular = len(columns.header) <= maxColumns
			}
		}
	}
	if !tabular {
		columns.header = nil
	}
	return columns
}

func (c listColumns) row(item json.RawMessage) []cell {
	if c.header == nil {
		return []cell{{value: item}}
	}
	row := make([]cell, len(c.header))
	for name, value := range plainjson.Members(item) {
		row[slices.Index(c.header, name)].value = value
	}
	return row
}
