package term

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

// maxColumns is the most keys that a list's objects may have between them and still make a table.
const maxColumns = 20

// Data prints a JSON value for reading: a list of objects as a table, an object as names and values
// followed by the lists in it. Keys keep their order and numbers their digits.
// On a terminal, a table's cells are cut to fit, with a note that says so.
func (p *Printer) Data(data json.RawMessage) {
	switch value := gjson.ParseBytes(data); {
	case value.IsObject() && value.Get("*").Exists():
		p.object(value)
	case value.IsArray() && value.Get("0").Exists():
		p.list(value.Array())
	default:
		p.Printf(indent+"%s\n", cell(value))
	}
}

func (p *Printer) object(object gjson.Result) {
	var rows [][]string
	var names []string
	var lists [][]gjson.Result
	for key, value := range object.ForEach {
		if value.IsArray() && value.Get("0").IsObject() {
			names, lists = append(names, key.Str), append(lists, value.Array())
		} else {
			rows = append(rows, []string{key.Str, cell(value)})
		}
	}
	p.Table(nil, rows)
	for i, items := range lists {
		if i > 0 || len(rows) > 0 {
			p.Printf("\n")
		}
		p.Printf(indent+"%s\n", Dim(fmt.Sprintf("%s (%d)", Line(names[i]), len(items))))
		p.list(items)
	}
}

func (p *Printer) list(items []gjson.Result) {
	header, rows, ok := tabulate(items)
	if !ok {
		rows = nil
		for _, item := range items {
			rows = append(rows, []string{cell(item)})
		}
		p.Table(nil, rows)
		return
	}
	t := newTable(header, rows)
	cut := p.columns != nil && t.fit(p.columns())
	if p.columns == nil {
		t.padUpTo(maxPadding)
	}
	p.printTable(t)
	if cut {
		p.Printf(indent+"%s\n", Dim("Long values are cut to fit; --json prints them whole."))
	}
}

// tabulate gives each key a column, if all the items are objects.
func tabulate(items []gjson.Result) (header []string, rows [][]string, ok bool) {
	columnOf := map[string]int{}
	for _, item := range items {
		if !item.IsObject() {
			return nil, nil, false
		}
		row := make([]string, len(header))
		for key, value := range item.ForEach {
			if _, seen := columnOf[key.Str]; !seen {
				columnOf[key.Str] = len(header)
				header, row = append(header, key.Str), append(row, "")
			}
			row[columnOf[key.Str]] = cell(value)
		}
		if len(header) > maxColumns {
			return nil, nil, false
		}
		rows = append(rows, row)
	}
	return header, rows, len(header) > 0
}

// cell is a string without its quotes, or any other value as JSON.
func cell(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}
