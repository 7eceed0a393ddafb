package sheet

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// mark is what a cell's XML says beside its value. excelize tells that only after loading the
// whole sheet, empty cells too, and then searches all merged ranges for each cell.
type mark struct {
	kind    string
	style   int
	formula bool
}

// readMarks returns a mark for each cell of rows, by the row's number. It also reports broken
// XML, which excelize's stream takes for the end of the sheet.
func readMarks(file *excelize.File, name string, rows []Row) (map[int][]mark, error) {
	decoder, err := openWorksheet(file, name)
	if err != nil {
		return nil, err
	}
	c := markCursor{marks: make(map[int][]mark, len(rows))}
	for _, row := range rows {
		c.marks[row.Number] = make([]mark, len(row.Cells))
	}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return c.marks, nil
		}
		if element, ok := token.(xml.StartElement); ok {
			err = c.enter(element)
		} else if end, ok := token.(xml.EndElement); ok && end.Name.Local == "c" {
			c.cell = nil
		}
		if err != nil {
			return nil, err
		}
	}
}

type markCursor struct {
	marks       map[int][]mark
	row, column int
	cell        *mark // nil outside the cells that are wanted
}

// enter follows the rule that a row or a cell without a reference comes after the one before.
func (c *markCursor) enter(element xml.StartElement) (err error) {
	switch ref := attribute(element, "r"); element.Name.Local {
	case "row":
		if c.row, c.column = c.row+1, 0; ref != "" {
			c.row, err = strconv.Atoi(ref)
		}
	case "c":
		if c.column++; ref != "" {
			c.column, _, err = excelize.CellNameToCoordinates(ref)
		}
		if marks := c.marks[c.row]; err == nil && c.column <= len(marks) {
			c.cell = &marks[c.column-1]
			c.cell.kind = attribute(element, "t")
			if style := attribute(element, "s"); style != "" {
				c.cell.style, err = strconv.Atoi(style)
			}
		}
	case "f":
		if c.cell != nil {
			c.cell.formula = true
		}
	}
	return err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func openWorksheet(file *excelize.File, name string) (*xml.Decoder, error) {
	var id string
	for _, sheet := range file.WorkBook.Sheets.Sheet {
		if sheet.Name == name {
			id = sheet.ID
		}
	}
	workbook, err := relatedPart(file, "", func(r relation) bool { return strings.HasSuffix(r.Type, "/officeDocument") })
	if err != nil {
		return nil, err
	}
	part, err := relatedPart(file, workbook, func(r relation) bool { return r.ID == id })
	if err != nil {
		return nil, err
	}
	return openPart(file, part)
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relatedPart names the part to which another, or the package itself for "", points.
func relatedPart(file *excelize.File, from string, chosen func(relation) bool) (string, error) {
	dir, base := path.Split(from)
	decoder, err := openPart(file, dir+"_rels/"+base+".rels")
	if err != nil {
		return "", err
	}
	var list struct{ Relationship []relation }
	if err := decoder.Decode(&list); err != nil {
		return "", err
	}
	for _, r := range list.Relationship {
		if !chosen(r) {
			continue
		}
		target, rooted := strings.CutPrefix(strings.ReplaceAll(r.Target, `\`, "/"), "/")
		if rooted {
			dir = ""
		}
		return path.Join(dir, target), nil
	}
	return "", errors.New("a part is missing")
}

func openPart(file *excelize.File, name string) (*xml.Decoder, error) {
	stored, _ := file.Pkg.Load(name)
	content, ok := stored.([]byte)
	if !ok {
		return nil, fmt.Errorf("%s is missing", name)
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = file.CharsetReader
	return decoder, nil
}
