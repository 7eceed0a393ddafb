package sheet

import (
	"encoding/json"
	"io"
	"iter"

	"github.com/tidwall/gjson"
)

const summarySheet = "Summary"

// ExportResult writes one task's result. If it succeeded with a list of records, that list is the table.
// Any other result is one row, as in [Export].
func ExportResult(w io.Writer, format Format, result Record, wording Wording) (notes []string, err error) {
	l := newLayout(format, nil, wording)
	data := gjson.ParseBytes(result.Data)
	path, items, found := mainList(data, l.schema)
	if !found || result.Status != "succeeded" {
		result.Number = 1
		return l.export(w, format, func(yield func(Record, error) bool) { yield(result, nil) })
	}
	l.summarize(data, path)
	listSchema, _ := l.schema.at(path)
	l.schema, l.onlyData = listSchema.keyword("items"), true
	if isEmptyList(items) {
		for name := range l.schema.keyword("properties").part.ForEach {
			l.main.learn([]value{dataValue([]string{name.Str}, Cell{})})
		}
	}
	notes, err = l.export(w, format, recordsIn(items))
	if len(l.summary) > 0 && !l.hasSheets {
		notes = append(notes, "the values beside the list are left out; an export to .xlsx keeps them")
	}
	return notes, err
}

// mainList finds the list that data is, or the only one among its members.
func mainList(data gjson.Result, schema schemaPart) (path []string, items gjson.Result, found bool) {
	if !data.IsObject() {
		return nil, data, countRecords(data) > 0 || isEmptyList(data)
	}
	var full, empty []string
	members := data.Map()
	for name, member := range members {
		if countRecords(member) > 0 {
			full = append(full, name)
		} else if isEmptyList(member) && (len(members) == 1 || declaresRecords(schema, name)) {
			empty = append(empty, name)
		}
	}
	if len(full) == 0 {
		full = empty
	}
	if len(full) != 1 {
		return nil, data, false
	}
	return full, members[full[0]], true
}

func isEmptyList(data gjson.Result) bool { return data.IsArray() && !data.Get("0").Exists() }

func declaresRecords(schema schemaPart, name string) bool {
	list, _ := schema.at([]string{name})
	return list.keyword("items").keyword("properties").part.Exists()
}

func recordsIn(items gjson.Result) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		row := Row{Number: 1} // the header
		for _, item := range items.ForEach {
			if row.Number++; !yield(Record{Row: row, Data: json.RawMessage(item.Raw)}, nil) {
				return
			}
		}
	}
}

// summarize keeps the values that stand beside the list at path, for a sheet of their own.
func (l *layout) summarize(data gjson.Result, path []string) {
	if len(path) == 0 {
		return
	}
	for name, member := range data.ForEach {
		if name.Str != path[0] {
			flatten(member, []string{name.Str}, func(v value, _ gjson.Result) { l.summary = append(l.summary, v) })
		}
	}
	l.summaryGrid = &grid{index: map[key]int{}}
	l.summaryGrid.learn(l.summary)
	l.summaryGrid.settle(l.schema)
}

func (b *workbook) writeSummary() error {
	l := b.layout
	if len(l.summary) == 0 {
		return nil
	}
	sheet, err := b.addSheet(l.word(summarySheet), l.summaryGrid)
	if err != nil {
		return err
	}
	if err := sheet.write(l.summary, 0); err != nil {
		return err
	}
	return sheet.stream.Flush()
}
