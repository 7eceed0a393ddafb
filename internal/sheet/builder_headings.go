package sheet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// This file finds the rows below a header that hold more headings, or a template's hints.

// maxHeaderRows is how many rows below the header may add to it, or be hints.
const maxHeaderRows = 10

var (
	// hint is hardly ever a value.
	hint = regexp.MustCompile(`^(?i)[*(（【\[ ]*((非?必填|[选選]填|可不填)[项項]?($|[\pP\s])|[请請](填[写寫]|[输輸]入|[选選][择擇]|勿)|(示例|例如|[样樣範]例|例|如|格式|example)[:：]|e\.g\.|(required|optional|mandatory)[,.:;)] ?)`)
	// hintWord is a hint only beside others.
	hintWord = regexp.MustCompile(`^(?i)(required|optional|mandatory|string|text|number|integer|boolean|date|可[选選]|必[选選]|文本|字符串|[数數][字值]|整[数數]|示例|yyyy.mm.dd)$`)
)

// takeHeadings says whether a row holds headings or hints, and so is no task. It refuses one that may be either.
func (b *builder) takeHeadings(row fileRow) (bool, error) {
	var isHeading bool
	var err error
	if len(b.rows) == 0 && b.hidden == 0 && len(b.skipped) < maxHeaderRows {
		isHeading, err = b.extendHeader(row.Row)
	} else {
		isHeading, err = b.isRepeatedHeader(row.Row)
	}
	if isHeading && len(b.skipped) == MaxRows {
		return false, errTooManyRows
	}
	if isHeading {
		b.skipped = append(b.skipped, row.Number)
	}
	return isHeading, err
}

// repeatsHeader finds the header again, where files were joined or pages were printed.
func (b *builder) repeatsHeader(row Row) bool {
	return slices.EqualFunc(row.Cells, b.header, func(c Cell, name string) bool { return trim(c.Text) == name })
}

func (b *builder) isRepeatedHeader(row Row) (bool, error) {
	if b.repeatsHeader(row) {
		return true, nil
	}
	if len(row.Cells) < 2 {
		return false, nil
	}
	var first *Field
	own, several := 0, false
	for i, cell := range row.Cells {
		found := b.matchExactly(cell.Text)
		if found.fields == nil {
			continue
		}
		if field := b.fieldOf(i); field != nil && found.is(field) {
			own++
		}
		if first == nil {
			first = found.fields[0]
		}
		several = several || !found.is(first)
	}
	switch {
	case several && own == len(b.used):
		return true, nil
	case several:
		return false, errSecondHeader(row.Number)
	default:
		return false, nil
	}
}

// extendHeader examines a row that comes before any task.
func (b *builder) extendHeader(row Row) (bool, error) {
	if b.repeatsHeader(row) {
		return true, nil
	}
	if len(b.Fields) == 0 {
		return b.isHints(row)
	}
	var own, values int
	named := map[string]bool{}
	header := slices.Clone(b.header)
	for i, cell := range row.Cells {
		text := trim(cell.Text)
		if i == len(header) {
			header = append(header, "")
		}
		field, found := b.fieldOf(i), b.match(text)
		if found.fields != nil {
			named[found.fields[0].Name] = true
		}
		switch {
		case text == "":
		case field != nil && found.is(field):
			own++
		case field == nil, found.fields != nil && strings.HasPrefix(found.fields[0].Name, field.Name+"."):
			if found.fields != nil || header[i] == "" {
				header[i] = text
			}
		default:
			values++
		}
	}
	switch {
	case len(named) > 0 && values == 0:
		return true, b.setHeader(header)
	case own > 0 || len(named) > 1:
		return false, errSecondHeader(row.Number)
	default:
		return b.isHints(row)
	}
}

func (b *builder) isHints(row Row) (bool, error) {
	var sure, likely, values int
	for i, cell := range row.Cells {
		text, field := trim(cell.Text), b.fieldOf(i)
		switch {
		case text == "":
		case field != nil && (hint.MatchString(text) || text == trim(field.Description)):
			sure++
		case hintWord.MatchString(text) || hint.MatchString(text):
			likely++
		case field != nil:
			values++
		}
	}
	first := strings.ToLower(trim(row.cell(0).Text))
	switch {
	case values == 0 && (sure > 0 || likely > 1 || first == "required"):
		return true, nil
	case sure > 0 || first == "required":
		return false, refusal.Errorf("row %d looks like a template's hints; remove it or, if it is a row to run, move it down", row.Number)
	default:
		return false, nil
	}
}

func errSecondHeader(row int) error {
	return refusal.Errorf("row %d looks like a second header; keep one row of headings, with only the rows to run below it", row)
}
