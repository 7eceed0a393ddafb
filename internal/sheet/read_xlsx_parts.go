package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// Limits on what a workbook describes. Excel's own are lower, except for sheets and parts, where it has none.
const (
	maxParts         = 50_000
	maxSheets        = 1000
	maxStyles        = 1_000_000
	maxNumberFormats = 2000
	maxShownNumbers  = 300_000
	maxFormatSize    = 1000
)

var (
	errTooManyParts  = refusal.New("more than the limit of 1,000 sheets or 50,000 parts; copy the sheet into a new workbook")
	errTooManyShown  = refusal.New("more than the limit of 300,000 different times of day and formatted codes; save it as CSV UTF-8")
	errTooManyStyles = refusal.New("more than the limit of 1,000,000 styles or 2,000 number formats; paste the values into a new workbook")
)

// sourceBook is a workbook that is being read.
type sourceBook struct {
	parts   map[string]*zip.File
	sheets  []sheetEntry
	strings sharedStrings
	formats numberFormats
	// What is left of the limits. Sheets share them, since a small file can name one large part many times.
	bytesLeft, textLeft, cellsLeft int
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

// sharedStrings are the texts that cells refer to by number, end to end.
type sharedStrings struct {
	text string
	ends []int32
}

func (s sharedStrings) at(i int) (text string, ok bool) {
	switch {
	case i < 0 || i >= len(s.ends):
		return "", false
	case i == 0:
		return s.text[:s.ends[0]], true
	default:
		return s.text[s.ends[i-1]:s.ends[i]], true
	}
}

func openWorkbook(content []byte) (*sourceBook, error) {
	if bytes.Count(content, []byte("PK\x01\x02")) > maxParts {
		return nil, errTooManyParts
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, damaged(err)
	}
	w := &sourceBook{parts: map[string]*zip.File{}, bytesLeft: MaxSize, textLeft: MaxSize, cellsLeft: maxCells}
	w.formats = numberFormats{codes: map[int]string{}, known: map[int]numberFormat{}}
	left := uint64(MaxSize)
	for _, part := range archive.File {
		if part.UncompressedSize64 > left {
			return nil, errTooLarge
		}
		left -= part.UncompressedSize64
		w.parts[partKey(part.Name)] = part
	}
	if w.parts["_rels/.rels"] == nil || w.parts["xl/workbook.bin"] != nil {
		return nil, errNotTable
	}
	root, err := w.relations("")
	if err != nil {
		return nil, err
	}
	return w, w.readIndex(root.byType["officeDocument"])
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// walk calls visit for each child of a part's root element.
func (w *sourceBook) walk(name string, visit func(x *xmlReader, element string) error) error {
	content, err := w.unpack(name)
	if err != nil {
		return err
	}
	x := newXMLReader(content)
	for range x.children {
		for element := range x.children {
			if err := visit(x, string(element)); err != nil {
				return err
			}
		}
	}
	if x.err != nil {
		return damaged(x.err)
	}
	return nil
}

func (w *sourceBook) unpack(name string) ([]byte, error) {
	part := w.parts[partKey(name)]
	if part == nil {
		return nil, damaged(errors.New("a part is missing"))
	}
	size := int(part.UncompressedSize64) //nolint:gosec // It is at most MaxSize.
	if w.bytesLeft -= size; w.bytesLeft < 0 {
		return nil, errTooLarge
	}
	packed, err := part.Open()
	if err != nil {
		return nil, damaged(err)
	}
	defer packed.Close()
	// archive/zip fails a part that is longer than it claims, or whose checksum is wrong.
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := io.Copy(content, transform.NewReader(packed, unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, damaged(err)
	}
	if !utf8.Valid(content.Bytes()) {
		return nil, damaged(errBrokenXML)
	}
	return content.Bytes(), nil
}

func damaged(err error) error {
	return refusal.Errorf("not a readable workbook (%w); open it and save it again as .xlsx", err)
}

// relations are the parts to which another part points.
type relations struct{ byID, byType map[string]string }

// relations reads those of a part, or of the package itself for "".
func (w *sourceBook) relations(from string) (relations, error) {
	found := relations{map[string]string{}, map[string]string{}}
	folder, base := path.Split(from)
	count := 0
	return found, w.walk(folder+"_rels/"+base+".rels", func(x *xmlReader, _ string) error {
		if count++; count > maxParts || len(folder) > maxHeadingSize {
			return errTooManyParts
		}
		target := strings.ReplaceAll(x.attribute("Target"), `\`, "/")
		if !strings.HasPrefix(target, "/") {
			target = path.Join(folder, target)
		}
		found.byID[x.attribute("Id")], found.byType[path.Base(x.attribute("Type"))] = target, target
		return nil
	})
}

// readIndex reads what the sheets share.
func (w *sourceBook) readIndex(name string) error {
	related, err := w.relations(name)
	if err != nil {
		return err
	}
	err = w.walk(name, func(x *xmlReader, element string) error {
		if element == "workbookPr" {
			w.formats.date1904 = w.formats.date1904 || x.flag("date1904")
		}
		if element != "sheets" {
			return nil
		}
		for range x.children {
			if len(w.sheets) == maxSheets {
				return errTooManyParts
			}
			state := x.attribute("state")
			w.sheets = append(w.sheets, sheetEntry{x.attribute("name"), related.byID[x.attribute("id")], state != "" && state != "visible"})
		}
		return nil
	})
	if err != nil {
		return err
	}
	if part := related.byType["styles"]; w.parts[partKey(part)] != nil {
		if err := w.walk(part, w.readStyles); err != nil {
			return err
		}
	}
	return w.readStrings(cmp.Or(related.byType["sharedStrings"], "xl/sharedStrings.xml"))
}

func (w *sourceBook) readStyles(x *xmlReader, element string) error {
	if element != "numFmts" && element != "cellXfs" {
		return nil
	}
	f := &w.formats
	for range x.children {
		id, code := x.number("numFmtId", 0), x.attribute("formatCode")
		if element == "cellXfs" {
			f.ofStyle = append(f.ofStyle, id)
		} else {
			f.codes[id] = code
		}
		if len(f.ofStyle) > maxStyles || len(f.codes) > maxNumberFormats || len(code) > maxFormatSize {
			return errTooManyStyles
		}
	}
	return nil
}

func (w *sourceBook) readStrings(part string) error {
	if w.parts[partKey(part)] == nil {
		return nil // the cells hold their own text
	}
	var text strings.Builder
	err := w.walk(part, func(x *xmlReader, element string) error {
		if element != "si" {
			return nil
		}
		if len(w.strings.ends) == maxCells {
			return errTooManyCells
		}
		text.WriteString(x.richText())
		w.strings.ends = append(w.strings.ends, int32(text.Len())) //nolint:gosec // A part is at most MaxSize.
		return nil
	})
	w.strings.text = text.String()
	return err
}
