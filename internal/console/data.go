package console

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/clip"
)

// A result may be 64 MiB. A page shows this much of it, and says so.
const (
	maxRows    = 200
	maxColumns = 30
	maxTables  = 10
	maxCell    = 500
)

// dataView is JSON for people: its lists as tables, and the rest as named values.
type dataView struct {
	Values []namedValue
	Tables []table
	// Cut is set if something was left out.
	Cut bool
}

type namedValue struct{ Name, Text string }

type table struct {
	Name string
	// Columns has "" for items that are no objects.
	Columns []string
	Rows    [][]string
	Total   int
	cut     bool
}

func viewOf(data json.RawMessage) (v dataView) {
	parsed := gjson.ParseBytes(data)
	add := func(name string, value gjson.Result) {
		switch first := value.Get("0"); {
		case value.IsArray() && (first.IsObject() || name == "") && len(v.Tables) < maxTables:
			t := tableOf(name, value.Array())
			v.Tables, v.Cut = append(v.Tables, t), v.Cut || t.cut
		case len(v.Values) < maxRows:
			v.Values = append(v.Values, namedValue{cell(name, &v.Cut), cell(scalarText(value), &v.Cut)})
		default:
			v.Cut = true
		}
	}
	if parsed.IsObject() {
		for key, value := range parsed.ForEach {
			add(key.Str, value)
		}
	} else if parsed.Exists() {
		add("", parsed)
	}
	return v
}

func tableOf(name string, items []gjson.Result) table {
	t := table{Total: len(items), cut: len(items) > maxRows}
	t.Name = cell(name, &t.cut)
	for _, item := range items[:min(len(items), maxRows)] {
		row := make([]string, maxColumns)
		set := func(key, value gjson.Result) bool {
			column := cell(key.Str, &t.cut)
			if !slices.Contains(t.Columns, column) && len(t.Columns) < maxColumns {
				t.Columns = append(t.Columns, column)
			}
			if i := slices.Index(t.Columns, column); i >= 0 {
				row[i] = cell(scalarText(value), &t.cut)
			} else {
				t.cut = true
			}
			return true
		}
		if item.IsObject() {
			item.ForEach(set)
		} else {
			set(gjson.Result{}, item)
		}
		t.Rows = append(t.Rows, row)
	}
	for i := range t.Rows {
		t.Rows[i] = t.Rows[i][:len(t.Columns)]
	}
	return t
}

func cell(text string, cut *bool) string {
	shown := clip.Ellipsis(text, maxCell)
	*cut = *cut || shown != text
	return shown
}

func parseAll(values []json.RawMessage) (parsed []gjson.Result) {
	for _, value := range values {
		parsed = append(parsed, gjson.ParseBytes(value))
	}
	return parsed
}
