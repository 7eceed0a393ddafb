package sheet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func export(t *testing.T, format Format, header []string, records ...Record) (string, []string) {
	t.Helper()
	var out strings.Builder
	notes, err := Export(&out, format, header, func(yield func(Record, error) bool) {
		for _, record := range records {
			if !yield(record, nil) {
				return
			}
		}
	}, Wording{})
	must(t, err)
	return out.String(), notes
}

func result(number int, id, data string) Record {
	return Record{Row: Row{number, []Cell{{Text: id}}}, Status: "succeeded", Data: json.RawMessage(data)}
}

func TestFormatOf(t *testing.T) {
	if format, err := FormatOf("结果.XLSX"); format != XLSX || err != nil {
		t.Errorf("got %q, %v", format, err)
	}
	if _, err := FormatOf("out.xls"); err == nil || !strings.Contains(err.Error(), ".jsonl") {
		t.Errorf("got %v, want the choices", err)
	}
}

func TestExportText(t *testing.T) {
	failed := Record{Row: Row{3, []Cell{{Text: "B"}}}, Status: "failed", ErrorCode: "timeout", Error: "slow", Warnings: []string{"w"}}
	records := []Record{failed, result(4, "007", `{"ID":1,"p":{"net":-1.5},"=t":"=A1","l":[{"a":1}],"n":null}`)}
	for format, want := range map[Format]string{
		CSV: "\uFEFFid,status,message,error,data.ID,p.net,'=t,l,n,warnings\nB,failed,,timeout: slow,,,,,,w\n" +
			`007,succeeded,,,1,-1.5,'=A1,"[{""a"":1}]",,` + "\n",
		JSONLines: `{"id":"B","status":"failed","message":"","error":"timeout: slow","warnings":"w"}` + "\n" +
			`{"id":"007","status":"succeeded","message":"","error":"","data.ID":1,"p.net":-1.5,"=t":"=A1","l":[{"a":1}],"n":null}` + "\n",
	} {
		if got, notes := export(t, format, []string{"id"}, records...); got != want || notes != nil {
			t.Errorf("%s: got %q and notes %q\nwant %q", format, got, notes, want)
		}
	}
}

func TestExportOfAnExportKeepsColumnsDistinct(t *testing.T) {
	record := result(2, "A", `{"id":1,"a.b":2,"a":{"b":3}}`)
	first, _ := export(t, CSV, []string{"id"}, record)
	table, err := Read(strings.NewReader(first), shopFields)
	must(t, err)
	record.Row = table.Rows[0]
	second, _ := export(t, CSV, table.Header, record)
	wantTable(t, second, shopFields, "id|status|message|error|data.id|a.b|data.a.b|"+
		"status (2)|message (2)|error (2)|data.id (2)|data.a.b (2)|data.a.b (3) 2:A|succeeded|||1|2|3|succeeded|||1|2|3")
}

func TestExportWorkbook(t *testing.T) {
	book, notes := export(t, XLSX, []string{"id"}, result(5, "007",
		`{"n":-1.5,"long":12345678901234567890,"fine":0.12345678901234567891,"f":"=A1","a/b":[{"id":1},{"c":{"d":true}}],"results":[{"x":1}]}`))
	if notes != nil {
		t.Errorf("notes: %q", notes)
	}
	wantTable(t, book, shopFields, "id|status|message|error|n|long|fine|f|a/b|results "+
		"2:007|succeeded|||-1.5<number>|12345678901234567890|0.12345678901234567891|=A1|2<number>|1<number>")
	wantTable(t, book, with(func(o *Options) { o.Sheet = "a_b" }), "row|id|data.id|c.d 2:5<number>|007|1<number>| 3:5<number>|007||true<boolean>")
	wantTable(t, book, with(func(o *Options) { o.Sheet = "results (2)" }), "row|id|x 2:5<number>|007|1<number>")

	file, err := excelize.OpenReader(strings.NewReader(book))
	must(t, err)
	panes, err := file.GetPanes(resultsSheet)
	must(t, err)
	formula, err := file.GetCellFormula(resultsSheet, "H2")
	must(t, err)
	id, err := file.GetCellStyle(resultsSheet, "A1")
	must(t, err)
	style, err := file.GetStyle(id)
	must(t, err)
	if !panes.Freeze || !style.Font.Bold || formula != "" {
		t.Errorf("frozen %v, bold %v, formula %q", panes.Freeze, style.Font.Bold, formula)
	}
}

func TestExportSaysWhatDidNotFit(t *testing.T) {
	var wide []string
	for i := range maxColumns {
		wide = append(wide, fmt.Sprintf(`"k%d":1`, i))
	}
	for want, data := range map[string]string{
		"row 2: text is cut":    `"` + strings.Repeat("😀", 16_384) + `"`,
		"row 2: characters":     `"a\u0000b"`,
		"columns past Excel's ": "{" + strings.Join(wide, ",") + "}",
	} {
		if _, notes := export(t, XLSX, []string{"id"}, result(2, "A", data)); len(notes) != 1 || !strings.Contains(notes[0], want) {
			t.Errorf("got notes %q, want %q", notes, want)
		}
	}
}

func TestExportReportsAFailedRead(t *testing.T) {
	_, err := Export(io.Discard, CSV, nil, func(yield func(Record, error) bool) { yield(Record{}, io.ErrClosedPipe) }, Wording{})
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func randomCell(random *rand.Rand, format Format) Cell {
	typed := []Cell{
		{strconv.FormatInt(random.Int64N(1e15)-5e14, 10), Number}, {fmt.Sprintf("%d.%d1", random.IntN(1e6), random.IntN(1e4)), Number},
		{"false", Boolean}, {"007", Number}, {fmt.Sprintf("%d-02-28", 1950+random.IntN(99)), Date},
		{fmt.Sprintf("2024-12-31 23:%02d:%02d", random.IntN(60), random.IntN(60)), Date},
	}[:map[Format]int{XLSX: 6, JSONLines: 3}[format]]
	if i := random.IntN(12); i < len(typed) {
		return typed[i]
	}
	pieces := []string{"a", "0", "7", "灯", "😀", " ", "\n", "\t", ",", ";", `"`, "'", "=", "-", "@", "<", "&", "_x000A_"}
	var built strings.Builder
	for range random.IntN(5) {
		built.WriteString(pieces[random.IntN(len(pieces))])
	}
	text := built.String()
	if trim(text) == "" {
		return Cell{}
	}
	return Cell{Text: text}
}

func TestUsersCellsSurviveARoundTrip(t *testing.T) {
	for _, format := range []Format{XLSX, CSV, JSONLines} {
		random := rand.New(rand.NewPCG(1, 2))
		var records []Record
		for i := range 1000 {
			cells := []Cell{{Text: strconv.Itoa(i)}, randomCell(random, format), randomCell(random, format)}
			records = append(records, Record{Row: Row{i + 2, cells}, Status: "pending"})
		}
		file, _ := export(t, format, []string{"id", "a", "b"}, records...)
		table, err := Read(strings.NewReader(file), shopFields)
		must(t, err)
		for i, record := range records {
			if got := table.Rows[i].Cells[:3]; !reflect.DeepEqual(got, record.Cells) {
				t.Fatalf("%s: got %q, want %q", format, got, record.Cells)
			}
		}
	}
}

func FuzzExport(f *testing.F) {
	f.Add(`{"a":{"":[{"b":1e400}]},"'":[{}],"History":[{"c":"=1"}]}`)
	f.Fuzz(func(t *testing.T, data string) {
		if !json.Valid([]byte(data)) {
			return
		}
		for _, format := range []Format{XLSX, JSONLines} {
			file, _ := export(t, format, []string{"id"}, result(2, "A", strings.ToValidUTF8(data, "?")))
			table, err := Read(strings.NewReader(file), shopFields)
			if err != nil || len(table.Rows) != 1 || table.Rows[0].Cells[1].Text != "succeeded" {
				t.Fatalf("%s: got %v, %v", format, table, err)
			}
		}
	})
}

func FuzzExportResult(f *testing.F) {
	f.Add(`{"total":2,"shop":{"":1},"orders":[{"id":1,"lines":[{"a":"=1"}]},{"id":2}]}`)
	f.Add(`[{"a":1},{}]`)
	f.Fuzz(func(t *testing.T, data string) {
		if data = strings.ToValidUTF8(data, "?"); !json.Valid([]byte(data)) {
			return
		}
		var workbook, lines strings.Builder
		if _, err := ExportResult(&workbook, XLSX, result(2, "A", data), Wording{}); err != nil {
			t.Fatal(err)
		}
		if _, err := ExportResult(&lines, JSONLines, result(2, "A", data), Wording{}); err != nil {
			t.Fatal(err)
		}
		var records []map[string]any
		if json.Unmarshal([]byte(data), &records) == nil && len(records) > 0 && !slices.ContainsFunc(records, func(r map[string]any) bool { return r == nil }) {
			if got := strings.Count(lines.String(), "\n"); got != len(records) {
				t.Errorf("%d records became %d lines", len(records), got)
			}
		}
		for line := range strings.Lines(lines.String()) {
			if !json.Valid([]byte(line)) {
				t.Errorf("wrote %s", line)
			}
		}
	})
}
