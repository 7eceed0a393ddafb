package sheet

import (
	"path"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// readList reads one value a line. It refuses a table, each of whose rows would become one value.
func readList(text string, o *request) (*Table, error) {
	if jsonStart.MatchString(text) && o.hasFieldKey(text) {
		return nil, refusal.Settingf("field", "a JSON file, and not a list with one value a line; choose no field")
	}
	if extension := strings.ToLower(path.Ext(o.Name)); extension == ".csv" || extension == ".tsv" {
		return readDelimited(text, o)
	}
	b, number := builder{request: o}, 0
	for line := range strings.Lines(text) {
		number++
		line = trim(line)
		if strings.Contains(line, "\t") || number <= maxHeaderLine && o.isHeaderLine(line) {
			return nil, errSeveralCells(number)
		}
		if line == "" {
			continue
		}
		if err := b.add(fileRow{Row: Row{number, []Cell{{Text: line}}}}); err != nil {
			return nil, err
		}
	}
	return b.table()
}

// maxHeaderLine is how far down a list is searched for a table's header.
const maxHeaderLine = 10

// isHeaderLine says whether a line has several cells, of which one names the list's field or two name others.
func (o *request) isHeaderLine(line string) bool {
	for _, separator := range []string{",", ";"} {
		row, err := (&splitter{rest: line, separator: separator}).next()
		if err != nil || len(row.Cells) < 2 {
			continue
		}
		if len(o.Fields) > 0 && o.countFields(row.Cells) > 1 {
			return true
		}
		for _, cell := range row.Cells {
			if o.match(cell.Text).is(o.listField) {
				return true
			}
		}
	}
	return false
}

// hasFieldKey says whether the first object of a JSON file has the list's field as a key.
func (o *request) hasFieldKey(text string) bool {
	for _, first := range jsonItems("[" + strings.TrimLeft(text[:min(len(text), 1<<16)], "[ \t\n")) {
		for key := range first.ForEach {
			if o.match(key.Str).is(o.listField) {
				return true
			}
		}
		break
	}
	return false
}

func errSeveralCells(row int) error {
	return refusal.Settingf("field", "row %d has several cells, but a list for one field has one column; choose no field, and name the fields in a header", row)
}
