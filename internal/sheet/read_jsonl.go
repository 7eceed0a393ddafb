package sheet

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func readJSONLines(text string, o Options) (*Table, error) {
	b, columns, number := builder{Options: o}, map[string]int{}, 0
	for line := range strings.Lines(text) {
		number++
		if line = trim(line); line == "" {
			continue
		}
		if line[0] != '{' || !json.Valid([]byte(line)) {
			return nil, fmt.Errorf("line %d is not one whole JSON object; JSON Lines has one {...} a line, with no brackets around them or commas between", number)
		}
		row := Row{Number: number}
		for key, value := range gjson.Parse(line).ForEach {
			column, known := columns[key.Str]
			if !known {
				column = len(b.header)
				columns[key.Str], b.header = column, append(b.header, key.Str)
			}
			if column == maxColumns {
				return nil, errTooManyColumns
			}
			for len(row.Cells) <= column {
				row.Cells = append(row.Cells, Cell{})
			}
			row.Cells[column] = cellOf(value)
		}
		if len(row.Cells) == 0 {
			continue
		}
		if err := b.keep(row); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(b.header, o.IsField) {
		return nil, fmt.Errorf("no key names a field (%s); rename one", strings.Join(o.Fields, ", "))
	}
	return b.table()
}

func cellOf(value gjson.Result) Cell {
	switch value.Type {
	case gjson.String:
		return Cell{Text: value.Str}
	case gjson.Number:
		return Cell{value.Raw, Number}
	case gjson.True, gjson.False:
		return Cell{value.Raw, Boolean}
	default:
		return Cell{value.Raw, JSON}
	}
}
