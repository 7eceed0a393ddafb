package sheet

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/feedwright/feedwright/internal/kit/language"
)

const titledSchema = `{"properties": {"total": {"title": "Found"}, "items": {"items": {"$ref": "#/$defs/item"}}},
	"$defs": {"item": {"properties": {"id": {"title": "Number"}, "a.b": {"title": "=Price"}}}}}`

func TestAResultBecomesATable(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		format             Format
		status, data, want string
		notes              int
	}{
		{CSV, "succeeded", `[{"id":"007"},{"x":{"y":1}}]`, "id,x.y\n007,\n,1\n", 0},
		{CSV, "succeeded", `{"items":[{"id":"A1","a.b":1.5,"more":true}]}`, "Number,'=Price,more\nA1,1.5,true\n", 0},
		{CSV, "succeeded", `{"total":0,"items":[]}`, "Number,'=Price\n", 1},
		{CSV, "succeeded", `{"total":2,"tags":[]}`, "status,message,error,Found,tags\nsucceeded,,,2,[]\n", 0},
		{CSV, "succeeded", `{"a":[{}],"b":[{}]}`, "status,message,error,a,b\nsucceeded,,,[{}],[{}]\n", 0},
		{CSV, "failed", `[{}]`, "status,message,error,data\nfailed,,,[{}]\n", 0},
		{JSONLines, "succeeded", `{"items":[{"id":"A1"}]}`, `{"id":"A1"}` + "\n", 0},
	} {
		var out strings.Builder
		notes, err := ExportResult(&out, c.format, Record{Status: c.status, Data: []byte(c.data)}, Wording{Schema: []byte(titledSchema)})
		must(t, err)
		if got := strings.TrimPrefix(out.String(), "\uFEFF"); got != c.want || len(notes) != c.notes {
			t.Errorf("%s gave %q with the notes %q, want %q", c.data, got, notes, c.want)
		}
	}
}

func TestAWorkbookKeepsTheValuesBesideTheList(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	result := Record{Status: "succeeded", Data: []byte(`{"total":9,"items":[{"id":"007"}]}`)}
	_, err := ExportResult(&out, XLSX, result, Wording{Language: language.Chinese, Schema: []byte(titledSchema)})
	must(t, err)
	book, err := excelize.OpenReader(&out)
	must(t, err)
	defer book.Close()
	for name, want := range map[string]string{"结果": "[[Number] [007]]", "汇总": "[[Found] [9]]"} {
		if rows, err := book.GetRows(name); fmt.Sprint(rows) != want {
			t.Errorf("%s has %v, %v", name, rows, err)
		}
	}
}

func TestAChineseExportIsKnownAsAnExport(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	_, err := ExportResult(&out, CSV, Record{Status: "failed"}, Wording{Language: language.Chinese})
	must(t, err)
	header, row, _ := strings.Cut(strings.TrimPrefix(out.String(), "\uFEFF"), "\n")
	if !startsOutcome(strings.Split(header, ",")) || row != "失败,,\n" {
		t.Errorf("got %q", out.String())
	}
}
