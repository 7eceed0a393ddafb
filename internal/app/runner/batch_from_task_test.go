package runner

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestATasksListBecomesRows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		data, field string
		from        TaskList
		want        string
	}{
		{data: `[{"id": "007"}, {"id": 12345678901234567890}]`, want: `{"id":"007"} {"id":12345678901234567890}`},
		{data: `{"tags":["x"],"shop":{"orders":[{"id":1}]}}`, want: `{"id":1}`},
		{data: `{"a":[{"id":1}],"b":[{"id":2}]}`, want: "lists: a, b"},
		{data: `{"a":[{"id":1}],"b":[{"id":2}]}`, from: TaskList{Path: "b"}, want: `{"id":2}`},
		{data: `{"ids":["a\nb",2]}`, field: "id", want: `{"id":"a\nb"} {"id":2}`},
		{data: `["a"]`, want: "choose the field"},
		{data: `[{"sku":"a","n":1}]`, field: "id", from: TaskList{Key: "sku"}, want: `{"id":"a","n":1}`},
		{data: `[{"sku":"a"}]`, field: "id", want: "choose the key"},
		{data: `[{"sku":"a"},{}]`, field: "id", from: TaskList{Key: "sku"}, want: "record 2 has no key"},
		{data: `{"records":[]}`, want: "no list with items"},
	} {
		rows := func() string {
			list, err := c.from.find([]byte(c.data))
			if err != nil {
				return err.Error()
			}
			lines, err := c.from.records(list, c.field)
			if err != nil {
				return err.Error()
			}
			return strings.ReplaceAll(string(lines), "\n", " ")
		}
		if got := rows(); !strings.Contains(got, c.want) {
			t.Errorf("%s gave %s, want %s", c.data, got, c.want)
		}
	}
}

func FuzzATasksListKeepsItsItems(f *testing.F) {
	f.Add(`{"shop":{"orders":[{"no":1,"a":"\n"},{"no":[2]}]}}`, "", "no", "id")
	f.Add(`{"a":[1,"2"],"b":[null]}`, "a", "", "id")
	f.Fuzz(func(t *testing.T, data, path, key, field string) {
		if !json.Valid([]byte(data)) || !utf8.ValidString(field) {
			return
		}
		from := TaskList{Path: path, Key: key}
		list, err := from.find([]byte(data))
		if err != nil {
			return
		}
		lines, err := from.records(list, field)
		if err != nil {
			return
		}
		var items []json.RawMessage
		if err := json.Unmarshal([]byte(list.Raw), &items); err != nil || len(items) == 0 || strings.Count(string(lines), "\n") != len(items) {
			t.Fatalf("%s became %s, %v", list.Raw, lines, err)
		}
		for line := range strings.Lines(string(lines)) {
			var record map[string]json.RawMessage
			if !json.Valid([]byte(line)) || field != "" && (json.Unmarshal([]byte(line), &record) != nil || record[field] == nil) {
				t.Errorf("%s gave the row %s", list.Raw, line)
			}
		}
	})
}
