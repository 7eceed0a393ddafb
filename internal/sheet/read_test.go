package sheet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

var shopFields = Options{Name: "rows", Fields: []Field{{Name: "id", Title: "商品编号"}, {Name: "shop"}}}

func with(change func(*Options)) Options {
	o := shopFields
	change(&o)
	return o
}

var idList = with(func(o *Options) { o.Field = "id" })

// show prints a table as "id|shop 2:007|us", with a kind other than text in angle brackets.
func show(table *Table) string {
	lines := []string{strings.Join(table.Header, "|")}
	for _, row := range table.Rows {
		var cells []string
		for _, c := range row.Cells {
			cells = append(cells, strings.TrimSuffix(fmt.Sprintf("%s<%s>", c.Text, c.Kind), "<>"))
		}
		lines = append(lines, fmt.Sprintf("%d:%s", row.Number, strings.Join(cells, "|")))
	}
	return strings.Join(lines, " ")
}

func wantTable(t *testing.T, file string, o Options, want string) {
	t.Helper()
	table, err := Read(strings.NewReader(file), o)
	if err != nil {
		t.Fatal(err)
	}
	if got := show(table); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func wantRefusal(t *testing.T, file string, o Options, want string) {
	t.Helper()
	if _, err := Read(strings.NewReader(file), o); !refusal.Is(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want a refusal with %q", err, want)
	}
}

var textFiles = []struct{ name, file, want string }{
	{"clean", "id,shop\n007,us\n", "id|shop 2:007|us"},
	{"European Excel", "\uFEFFID;Shop\r\n007;us\r\n;\r\n1,5;jp", "ID|Shop 2:007|us 4:1,5|jp"},
	{"title, tabs and CR", "May, June\r\r商品编号\tnote\r007\tx\r", "商品编号|note 4:007|x"},
	{"sep line", "sep=|\r\nid|shop\r\n007|us", "id|shop 2:007|us"},
	{"UTF-16", "\xFF\xFEi\x00d\x00\n\x007\x00", "id 2:7"},
	{"quoted line break", "id,note\r\n1,\"a\r\n\"\"b\"\"\"\r\n2,c", "id|note 2:1|a\n\"b\" 3:2|c"},
	{"stray quotes", "id,note\n1,5\" screen\n2,\"Big\" lamp\n3,x", `id|note 2:1|5" screen 3:2|"Big" lamp 4:3|x`},
	{"text formula", "id,shop\n=\"007\",\"=\"\"08\"\"\"", "id|shop 2:007|08"},
	{"ragged", ",id,shop,,\n,1\n,2,us,,extra", "id|shop|column 5 2:1|| 3:2|us|extra"},
	{"spaces", "id , shop,note\n 1\u00A0, \"a,b\", c", "id|shop|note 2:1|a,b| c"},
	{"joined files", "id,shop\n1,us\n\uFEFFid,shop\n2,jp", "id|shop 2:1|us 4:2|jp"},
	{"JSON Lines", "{\"id\":12345678901234567890}\n\n{\"a\":[1],\"id\":\"007\",\"b\":true}",
		"id|a|b 1:12345678901234567890<number>|| 3:007|[1]<json>|true<boolean>"},
}

func TestReadText(t *testing.T) {
	for _, c := range textFiles {
		t.Run(c.name, func(t *testing.T) { wantTable(t, c.file, shopFields, c.want) })
	}
	wantTable(t, "id\n\xb1\xb8\xd7\xa2", with(func(o *Options) { o.Encoding = "gb18030" }), "id 2:备注")
}

func TestReadList(t *testing.T) {
	wantTable(t, "a, b\r\n\r\n \"c\" \r\nid\r\n", idList, `id 1:a, b 3:"c" 4:id`)
	wantTable(t, "商品编号\n007", idList, "商品编号 2:007")
	wantTable(t, "shop\n007", idList, "id 1:shop 2:007")
}

func TestReadRefuses(t *testing.T) {
	for want, file := range map[string]string{
		"rows: the file is empty":  "\uFEFF\r\n",
		"no rows to run":           "id,shop\n,\n",
		"(id, shop)":               "A1\nA2",
		"such as gb18030":          "id\n\xb1\xb8\xd7\xa2",
		"without a password":       "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1",
		"not a table":              "\x89PNG\x00",
		"not a readable workbook":  "PK\x03\x04 cut short",
		"row 2 has a cell":         "id,note\n1,\"open\n2,\"b\"\n",
		"header has one column":    "id\nlamp, red",
		"row 3 looks like a total": "id,n\nA,2\n合计,2",
		"both the field":           "id,ID\n1,2",
		"row 2 is not":             "{\"id\":1}\n{\"id\":",
		"whole JSON array":         `[{"id":1},]`,
		"no key names":             `{"sku":1}`,
		"100,000 rows":             "id\n" + strings.Repeat("1\n", MaxRows+1),
		"16,384 columns":           "id,shop\n" + strings.Repeat(",", maxColumns),
		"6,000,000 cells":          "id" + strings.Repeat(",x", 9999) + strings.Repeat("\n1", 1001),
	} {
		t.Run(want, func(t *testing.T) { wantRefusal(t, file, shopFields, want) })
	}
	wantRefusal(t, "id\n1", with(func(o *Options) { o.Encoding = "chinese-ish" }), "unknown encoding")
}

func FuzzRead(f *testing.F) {
	for _, c := range textFiles {
		f.Add(c.file, false)
	}
	f.Add("a\nb", true)
	f.Add(workbookOf(f, `<row r="1">`+textCell("id")+`</row><row r="2"><c><v>1</v></c></row>`), false)
	f.Fuzz(func(t *testing.T, file string, isList bool) {
		o := shopFields
		if isList {
			o = idList
		}
		table, err := Read(strings.NewReader(file), o)
		if err != nil {
			return
		}
		requireTable(t, table)
	})
}

func TestEmptyCellsAtTheEndOfARowAreNotKept(t *testing.T) {
	commas := strings.Repeat(",", 10_000) + "\n"
	table, err := Read(strings.NewReader("id"+commas+"a"+commas), shopFields)
	if err != nil {
		t.Fatal(err)
	}
	if room := cap(table.Rows[0].Cells); room > 2 {
		t.Errorf("a row of one cell has room for %d", room)
	}
}

// requireTable checks that each row is as wide as the header, and that the rows are in order.
func requireTable(t *testing.T, table *Table) {
	t.Helper()
	last := 0
	for _, row := range table.Rows {
		if len(row.Cells) != len(table.Header) || row.Number <= last {
			t.Fatalf("not a table: %s", show(table))
		}
		last = row.Number
	}
}
