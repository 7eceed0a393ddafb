package sheet

import (
	"encoding/json"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// readJSON reads an array of objects, or one object a line.
func readJSON(text string, o *request) (*Table, error) {
	objects := jsonLines(text)
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		if !json.Valid([]byte(text)) {
			return nil, refusal.New("not one whole JSON array; close every bracket, and put commas between the rows but not after the last")
		}
		objects = jsonItems(text)
	}
	b, columns := builder{request: o}, map[string]int{}
	for number, object := range objects {
		if !object.IsObject() {
			return nil, refusal.Errorf("row %d is not one whole JSON object; write one {...} a line, or an array of them", number)
		}
		row := Row{number, make([]Cell, len(b.header))}
		isEmpty := true
		for key, value := range object.ForEach {
			column, known := columns[key.Str]
			if !known {
				column = len(b.header)
				columns[key.Str], b.header, row.Cells = column, append(b.header, key.Str), append(row.Cells, Cell{})
			}
			if column == maxColumns {
				return nil, errTooManyColumns
			}
			if row.Cells[column] != (Cell{}) {
				return nil, refusal.Errorf("row %d has two columns named %q; rename one", number, key.Str)
			}
			row.Cells[column], isEmpty = cellOf(value), false
		}
		if isEmpty {
			continue
		}
		if err := b.keep(row); err != nil {
			return nil, err
		}
	}
	if err := b.setHeader(b.header); err != nil {
		return nil, err
	}
	if len(b.used) == 0 {
		return nil, refusal.Errorf("no key names a field (%s); rename one", o.names())
	}
	return b.squareOff()
}

// jsonLines yields each line that is not blank, by its number. One that is not JSON has no value.
func jsonLines(text string) iter.Seq2[int, gjson.Result] {
	return func(yield func(int, gjson.Result) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = trim(line); line == "" {
				continue
			}
			var value gjson.Result
			if json.Valid([]byte(line)) {
				value = gjson.Parse(line)
			}
			if !yield(number, value) {
				return
			}
		}
	}
}

func jsonItems(text string) iter.Seq2[int, gjson.Result] {
	return func(yield func(int, gjson.Result) bool) {
		number := 0
		for _, item := range gjson.Parse(text).ForEach {
			if number++; !yield(number, item) {
				return
			}
		}
	}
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
