package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func textCell(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }

func saved(t testing.TB, file *excelize.File) string {
	t.Helper()
	out, err := file.WriteToBuffer()
	must(t, err)
	return out.String()
}

// workbookOf makes a workbook from rows written as Excel stores them. Style n is the nth of styles.
func workbookOf(t testing.TB, rows string, styles ...*excelize.Style) string {
	t.Helper()
	file := excelize.NewFile()
	for _, style := range styles {
		_, err := file.NewStyle(style)
		must(t, err)
	}
	const part = "xl/worksheets/sheet1.xml"
	file.Sheet.Delete(part)
	file.Pkg.Store(part, []byte(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>`+rows+`</sheetData></worksheet>`))
	return saved(t, file)
}

func TestReadWorkbookValues(t *testing.T) {
	custom := func(code string) *excelize.Style { return &excelize.Style{CustomNumFmt: &code} }
	for _, c := range []struct {
		kind, content string
		style         *excelize.Style
		want          string
	}{
		{"n", "<v>6901234567892</v>", &excelize.Style{NumFmt: 11}, "6901234567892<number>"},
		{"n", "<v>1234567890123456789</v>", nil, "1234567890123456789<number>"},
		{"n", "<v>6.901234567892E+12</v>", nil, "6901234567892<number>"},
		{"n", "<v>1.1000000000000001</v>", nil, "1.1<number>"},
		{"n", "<f>0.1+0.2</f><v>0.30000000000000004</v>", nil, "0.3<number>"},
		{"n", "<v>7</v>", custom("00000"), "00007<number>"},
		{"n", "<v>12345</v>", custom(`000\-0000`), "001-2345"},
		{"n", "<v>1234.5</v>", custom(`[Red]#,##0.00" days"`), "1234.5<number>"},
		{"n", "<v>1234.5</v>", custom(`0_);[Red]\(0\)`), "1234.5<number>"},
		{"n", "<v>45292</v>", &excelize.Style{NumFmt: 14}, "2024-01-01<date>"},
		{"n", "<v>45292</v>", custom(`yyyy"年"m"月"d"日"`), "2024-01-01<date>"},
		{"n", "<v>45292.395833333336</v>", &excelize.Style{NumFmt: 22}, "2024-01-01 09:30:00<date>"},
		{"n", "<v>0.5</v>", &excelize.Style{NumFmt: 20}, "12:00"},
		{"n", "<v>0.5</v>", custom(`h"时"mm"分"`), "12时00分"},
		{"b", "<v>1</v>", nil, "true<boolean>"},
		{"str", "<f>A1</f><v>007</v>", nil, "007"},
		{"e", "<v>#N/A</v>", nil, "#N/A"},
	} {
		t.Run(c.want, func(t *testing.T) {
			var styles []*excelize.Style
			if c.style != nil {
				styles = append(styles, c.style)
			}
			rows := fmt.Sprintf(`<row r="1">%s</row><row r="3">%s<c r="B3" t="%s" s="%d">%s</c></row>`,
				textCell("id")+textCell("x"), textCell("A"), c.kind, len(styles), c.content)
			wantTable(t, workbookOf(t, rows, styles...), shopFields, "id|x 3:A|"+c.want)
		})
	}
}

func TestReadWorkbookChoosesSheet(t *testing.T) {
	file := excelize.NewFile()
	must(t, file.SetCellValue("Sheet1", "A1", "Read me"))
	for _, name := range []string{"Old", "May"} {
		_, err := file.NewSheet(name)
		must(t, err)
		must(t, file.SetCellValue(name, "B1", "Title"))
		must(t, file.MergeCell(name, "B1", "C1"))
		must(t, file.SetSheetRow(name, "B3", &[]any{"id", "shop"}))
		must(t, file.SetSheetRow(name, "B5", &[]any{"007", name}))
	}
	must(t, file.SetSheetVisible("Old", false))
	book := saved(t, file)
	wantTable(t, book, shopFields, "id|shop 5:007|May")
	wantTable(t, book, with(func(o *Options) { o.Sheet = "old" }), "id|shop 5:007|Old")
	wantRefusal(t, book, idList, `choose one of ["Sheet1" "May"]`)
	wantRefusal(t, book, with(func(o *Options) { o.Sheet = "June" }), `"May"`)
	wantRefusal(t, book, with(func(o *Options) { o.Sheet, o.Field = "May", "id" }), "row 3 has several cells")
}

func TestReadWorkbookPaysNothingForEmptyCells(t *testing.T) {
	var rows strings.Builder
	rows.WriteString(`<row>` + textCell("id") + `</row><row><c t="b"><v>1</v></c></row>`)
	for row := 1000; row <= 100_000; row += 1000 {
		fmt.Fprintf(&rows, `<row r="%d"><c r="XFD%d" s="0"/></row>`, row, row)
	}
	book := workbookOf(t, rows.String())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantTable(t, book, shopFields, "id 2:true<boolean>")
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 50 {
		t.Errorf("a workbook of %d bytes took %d MiB", len(book), used)
	}
}

func TestReadWorkbookRefuses(t *testing.T) {
	for want, row := range map[string]string{
		`row 2: the column "id" holds the error #REF!`: `<row r="2"><c r="A2" t="e"><v>#REF!</v></c></row>`,
		"no saved result":         `<row r="2"><c r="A2"><f>1+1</f></c></row>`,
		"not a readable workbook": `<row r="2">` + textCell("1") + `</row><row <`,
	} {
		wantRefusal(t, workbookOf(t, `<row r="1">`+textCell("id")+`</row>`+row), shopFields, want)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", UncompressedSize64: MaxSize + 1})
	must(t, err)
	must(t, archive.Close())
	wantRefusal(t, out.String(), shopFields, "100 MiB")
}

func FuzzReadWorksheet(f *testing.F) {
	f.Add(`<c r="A2" t="n"><v>1.5E+3</v></c><c t="b"><v>1</v></c>`)
	f.Fuzz(func(t *testing.T, cells string) {
		table, err := Read(strings.NewReader(workbookOf(t, `<row r="1">`+textCell("id")+`</row><row r="2">`+cells+`</row>`)), shopFields)
		if err == nil && len(table.Rows[0].Cells) != len(table.Header) {
			t.Fatalf("not a table: %s", show(table))
		}
	})
}
