package term

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// maxColumns is the most keys that a list's objects may have between them and still make a table.
const maxColumns = 20

// Data prints a JSON value for reading: a list of objects as a table, an object as names and values
// followed by the lists in it. Keys keep their order and numbers their digits.
// On a terminal, a table's cells are cut to fit, with a note that says so.
func (p *Printer) Data(value json.RawMessage) {
	if fields, ok := members(value); ok && len(fields) > 0 {
		p.object(fields)
	} else if items := elements(value); len(items) > 0 {
		p.list(items)
	} else {
		p.Printf(indent+"%s\n", cell(value))
	}
}

func (p *Printer) object(fields []member) {
	var rows [][]string
	var lists []member
	for _, f := range fields {
		if bytes.HasPrefix(bytes.TrimLeft(f.value, "[ \t\r\n"), []byte("{")) && f.value[0] == '[' {
			lists = append(lists, f)
		} else {
			rows = append(rows, []string{f.name, cell(f.value)})
		}
	}
	p.Table(nil, rows)
	for i, f := range lists {
		if i > 0 || len(rows) > 0 {
			p.Printf("\n")
		}
		items := elements(f.value)
		p.Printf(indent+"%s\n", Dim(fmt.Sprintf("%s (%d)", Line(f.name), len(items))))
		p.list(items)
	}
}

func (p *Printer) list(items []json.RawMessage) {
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
func tabulate(items []json.RawMessage) (header []string, rows [][]string, ok bool) {
	columnOf := map[string]int{}
	for _, item := range items {
		fields, ok := members(item)
		if !ok {
			return nil, nil, false
		}
		row := make([]string, len(header))
		for _, f := range fields {
			if _, seen := columnOf[f.name]; !seen {
				columnOf[f.name] = len(header)
				header, row = append(header, f.name), append(row, "")
			}
			row[columnOf[f.name]] = cell(f.value)
		}
		if len(header) > maxColumns {
			return nil, nil, false
		}
		rows = append(rows, row)
	}
	return header, rows, len(header) > 0
}

type member struct {
	name  string
	value json.RawMessage
}

// members returns an object's members in the order written.
func members(value json.RawMessage) (fields []member, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil, false
	}
	for decoder.More() {
		var f member
		token, err := decoder.Token()
		if err != nil || decoder.Decode(&f.value) != nil {
			return nil, false
		}
		f.name, _ = token.(string)
		fields = append(fields, f)
	}
	return fields, true
}

// elements returns an array's elements, and nothing for any other value.
func elements(value json.RawMessage) (items []json.RawMessage) {
	if json.Unmarshal(value, &items) != nil {
		return nil
	}
	return items
}

// cell is a string without its quotes, or any other value as JSON.
func cell(value json.RawMessage) string {
	text := string(value)
	if bytes.HasPrefix(value, []byte(`"`)) {
		_ = json.Unmarshal(value, &text)
	}
	return text
}
