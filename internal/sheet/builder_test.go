package sheet

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/xuri/excelize/v2"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

var orderFields = Options{Fields: []Field{
	{Name: "sku", Title: "货号", Type: "string"}, {Name: "count", Title: "件数", Type: "integer"}, {Name: "cost", Title: "成本", Type: "number"},
}}

// inputsOf prints what reaches the fields, as "sku=A count=2; sku=B", or else the refusal.
func inputsOf(t *testing.T, file string, o Options) string {
	t.Helper()
	table, err := Read(strings.NewReader(file), o)
	if err != nil {
		if !refusal.Is(err) {
			t.Errorf("not a refusal: %v", err)
		}
		return err.Error()
	}
	var rows []string
	for _, row := range table.Rows {
		var values []string
		for i, field := range table.Fields {
			if field != "" && row.Cells[i].Text != "" {
				values = append(values, field+"="+row.Cells[i].Text)
			}
		}
		rows = append(rows, strings.Join(values, " "))
	}
	return "[" + strings.Join(rows, "; ") + "]"
}

func wantInputs(t *testing.T, file string, o Options, want string) {
	t.Helper()
	if got := inputsOf(t, file, o); !strings.Contains(got, want) {
		t.Errorf("%.80q\ngot  %s\nwant %s", file, got, want)
	}
}

func TestTablesGiveTheCleanRowsOrNameTheCause(t *testing.T) {
	const clean = "[sku=A count=2]"
	for file, want := range map[string]string{
		"ＳＫＵ,＊件数（必填）\nA,2":                           clean,
		"货号(sku),\"件数\n请填整数\"\nA,2":                  clean,
		"货号,件数(旧),件数\nA,1,2":                         clean,
		"sku,count\n货号,件数\n必填,选填\nA,2":               clean,
		"sku,count\nRequired,Optional\nA,2":          clean,
		"货号,库存,\n,件数,仓库\nA,2,x":                      clean,
		`[{"货号":"A",` + "\n" + `"count":2}]`:         clean,
		"货号,件数,status,message,error,count\nA,2,,,,9": clean,
		"sku,count\nA,100,\nB,200,":                  "[sku=A count=100; sku=B count=200]",
		"sku,note\n#1001,x\nTotal,oil\n温度计,y":        "[sku=#1001; sku=Total; sku=温度计]",
		"货号,成本(万元)\nA,2":                             "another unit",
		"sku,count\n必填,2\nA,2":                       "row 2 looks like a template's hints",
		"sku,count\n货号,数目\nA,2":                      "row 2 looks like a second header",
		"sku,count\nA,2\n件数,货号\n3,B":                 "row 3 looks like a second header",
		"sku,count\nA,2\n小 计,2\nB,1":                 "row 3 looks like a total",
		"sku,count\nA,2\nA Total,2\nB,1":             "row 3 looks like a total",
		"n,sku,count\n1,A,2\n总计：,,2":                 "row 3 looks like a total",
		"sku,count\nA,2\n制表人：王,\n日期：3月1日":            "row 3 looks like a footer",
		"sku,count\nA,2\n\nAll prices include tax":   "row 4 looks like a footer",
		"```csv\nsku\nA\n```":                        "row 4 looks like a footer",
		"// orders\n{\"sku\":1}":                     "row 1 is not one whole JSON object",
		"n,sku\n1,A\n2,":                             "row 3 has no value",
		"sku,cost,count\nA,1,299,5":                  "row 2 has more cells",
		"sku,cost,count\nB,3,1\nA,1,299,":            "row 3 has more cells",
		"sku;cost\nA;1,299":                          "thousands or decimals",
		"货号,件数\nA,#DIV/0!":                           `row 2: the column "件数" holds the error #DIV/0!`,
	} {
		wantInputs(t, file, orderFields, want)
	}
}

func TestAListIsNotATable(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"a.txt", "red, large\nblue", "[sku=red, large; sku=blue]"},
		{"a.csv", "货号\n\"red, large\"\n=\"007\"", "[sku=red, large; sku=007]"},
		{"a.txt", "货号,备注\nA,x", "row 1 has several cells"},
		{"a.txt", "A\t2\nB\t3", "row 1 has several cells"},
		{"a.csv", "A,2\nB,3", "row 1 has several cells"},
		{"a.txt", `{"sku":"A"}`, "a JSON file"},
		{"a.xls", "<table><tr><td>\xb1\xb8", "HTML"},
	} {
		wantInputs(t, c.file, Options{Name: c.name, Field: "sku", Fields: orderFields.Fields}, c.want)
	}
}

func TestMergedCells(t *testing.T) {
	for _, c := range []struct {
		rows         [][]any
		merged, want string
	}{
		{[][]any{{"货号", "件数"}, {"A", 2}, {"B"}, {"C"}}, "B2:B3", "[sku=A count=2; sku=B count=2; sku=C]"},
		{[][]any{{"货号", "件数"}, {"A", 2}, {}, {"C", 1}}, "A2:A3 B2:B3", "[sku=A count=2; sku=C count=1]"},
		{[][]any{{"货号", "库存"}, {nil, "件数", "成本"}, {"A", 2, 1.5}}, "A1:A2 B1:C1", "[sku=A count=2 cost=1.5]"},
		{[][]any{{"货号", "件数"}, {"A", 2}, {"华东区"}, {"B", 1}}, "A3:B3", "row 3 has a cell that is merged across"},
		{[][]any{{"货号", "备注"}, {"A", "x"}, {nil, "y"}}, "A2:A3", "row 3 has only the merged values"},
	} {
		file := excelize.NewFile()
		for i, row := range c.rows {
			must(t, file.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
		}
		for ref := range strings.FieldsSeq(c.merged) {
			from, to, _ := strings.Cut(ref, ":")
			must(t, file.MergeCell("Sheet1", from, to))
		}
		wantInputs(t, saved(t, file), orderFields, c.want)
	}
}

func TestWorkbookRows(t *testing.T) {
	header := "<row>" + textCell("sku") + "</row>"
	filtered := workbookOf(t, header+`<row hidden="1">`+textCell("A")+"</row><row>"+textCell("B")+"</row>")
	for choice, want := range map[HiddenRows]string{"": "row 2 is hidden", SkipHidden: "[sku=B]", RunHidden: "[sku=A; sku=B]", "all": "skip or run"} {
		wantInputs(t, filtered, Options{HiddenRows: choice, Fields: orderFields.Fields}, want)
	}
	for cell, want := range map[string]string{
		`<c s=""><v>7</v></c>`:               "[sku=7]",
		`<c><v>1.23456789012345E+18</v></c>`: "more than 15 digits",
		`<c><v>6222021234567890</v></c>`:     "more than 15 digits",
		`<c t="s"><v>9</v></c>`:              "text that is missing",
		`<c t="inlineStr"><is><r><t>a&amp;</t></r><r><t>_x005F_x0041_</t></r><rPh><t>x</t></rPh></is></c>`: "[sku=a&_x0041_]",
	} {
		wantInputs(t, workbookOf(t, header+"<row>"+cell+"</row>"), orderFields, want)
	}
}

func TestWorkbookCountsWhatItExpands(t *testing.T) {
	t.Parallel()
	file := excelize.NewFile()
	must(t, file.SetCellValue("Sheet1", "A1", strings.Repeat("x", 32_000)))
	const part = "xl/worksheets/sheet1.xml"
	file.Sheet.Delete(part)
	file.Pkg.Store(part, []byte("<worksheet><sheetData>"+strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 4000)+"</sheetData></worksheet>"))
	wantInputs(t, saved(t, file), orderFields, "100 MiB")

	file = excelize.NewFile()
	file.Styles = nil
	file.Pkg.Store("xl/styles.xml", []byte("<styleSheet><cellXfs>"+strings.Repeat("<xf/>", maxStyles+1)+"</cellXfs></styleSheet>"))
	wantInputs(t, saved(t, file), orderFields, "1,000,000 styles")
}

func TestAFailingDiskIsNoRefusal(t *testing.T) {
	if _, err := Read(iotest.ErrReader(errors.New("input/output error")), orderFields); err == nil || refusal.Is(err) {
		t.Errorf("got %v", err)
	}
}

func TestAnExportWithListsIsTheNextBatchsFile(t *testing.T) {
	book, _ := export(t, XLSX, []string{"货号"}, result(2, "A", `{"sku":"other","parts":[{"count":1}]}`))
	wantInputs(t, book, orderFields, "[sku=A]")
}
