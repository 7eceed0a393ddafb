package sheet

import (
	"archive/zip"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// FuzzXMLKeepsAnyText reads back what the standard library has escaped.
func FuzzXMLKeepsAnyText(f *testing.F) {
	f.Add("a < b && \"灯\"\r\n&amp; &copy\t]]>")
	f.Fuzz(func(t *testing.T, text string) {
		document, err := xml.Marshal(struct {
			XMLName xml.Name `xml:"c"`
			A       string   `xml:"a,attr"`
			Text    string   `xml:",chardata"`
		}{A: text, Text: text})
		var want string // without the characters that XML cannot hold
		if err != nil || xml.Unmarshal(document, &want) != nil {
			t.Fatalf("%s: %v", document, err)
		}
		x := newXMLReader(document)
		x.step(nil)
		if attribute, content := x.attribute("a"), x.text(); x.err != nil || attribute != want || content != want {
			t.Errorf("%s gave %q and %q, %v", document, attribute, content, x.err)
		}
	})
}

// FuzzReadWorkbookPart replaces one file in a workbook, such as its styles or its shared strings.
func FuzzReadWorkbookPart(f *testing.F) {
	book := excelize.NewFile()
	date, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`yyyy"年"m"月";@`)})
	for _, err := range []error{err, book.SetSheetCol("Sheet1", "A1", &[]any{"id", "A1", 45000.5}), book.SetCellStyle("Sheet1", "A3", "A3", date)} {
		if err != nil {
			f.Fatal(err)
		}
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		f.Fatal(err)
	}
	archive, err := zip.NewReader(strings.NewReader(saved.String()), int64(saved.Len()))
	if err != nil {
		f.Fatal(err)
	}
	var names, contents []string
	for _, part := range archive.File {
		if strings.Contains(part.Name, "theme") || strings.HasPrefix(part.Name, "docProps") {
			continue
		}
		file, err := part.Open()
		if err != nil {
			f.Fatal(err)
		}
		content, err := io.ReadAll(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(len(names), string(content))
		names, contents = append(names, part.Name), append(contents, string(content))
	}
	f.Fuzz(func(t *testing.T, replaced int, content string) {
		var file strings.Builder
		out := zip.NewWriter(&file)
		for i, name := range names {
			text := contents[i]
			if i == replaced {
				text = content
			}
			part, _ := out.CreateHeader(&zip.FileHeader{Name: name}) // a builder takes every write
			_, _ = io.WriteString(part, text)
		}
		_ = out.Close()
		table, err := Read(strings.NewReader(file.String()), shopFields)
		if unchanged := replaced < 0 || replaced >= len(names) || content == contents[replaced]; unchanged && (err != nil || len(table.Rows) != 2) {
			t.Fatalf("the whole workbook gave %v, %v", table, err)
		} else if err != nil {
			return
		}
		requireTable(t, table)
	})
}
