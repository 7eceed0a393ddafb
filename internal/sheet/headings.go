package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// maxHeadingSize is the length in bytes past which a cell is not examined as a heading.
const maxHeadingSize = 400

// closeness ranks how a heading names a field. Lower is closer.
type closeness int

const (
	byName closeness = iota
	byNameInAnyCase
	byTitle
	// bySpelling ignores width, spaces and marks such as the * of a required column.
	bySpelling
	// byStem also ignores a remark in brackets, such as a unit.
	byStem
)

var (
	remark     = regexp.MustCompile(`(?s)[(\[【〔][^)\]】〕]*[)\]】〕]`)
	demandWord = regexp.MustCompile(`(?i)必填项?|[选選]填|\b(required|optional)\b`)
	// scaleRemark is a unit that multiplies a number, so that the cell's figure may not be the field's.
	scaleRemark = regexp.MustCompile(`(?i)[(\[【〔]\s*(单位:?)?\s*([%‰分角]|[百千万萬亿億]+元?|k|cents?|(in )?(thousands|millions))\s*[)\]】〕]`)
)

// headings finds the fields that a heading names.
type headings struct {
	fields []Field
	index  [byStem + 1]map[string][]*Field
}

type match struct {
	fields []*Field
	closeness
}

func (m match) is(field *Field) bool {
	return slices.ContainsFunc(m.fields, func(f *Field) bool { return f.Name == field.Name })
}

func newHeadings(fields []Field) *headings {
	h := &headings{fields: fields}
	for i := range h.index {
		h.index[i] = map[string][]*Field{}
	}
	for i := range fields {
		f := &fields[i]
		add := func(c closeness, keys ...string) {
			for _, key := range keys {
				if key != "" && !slices.Contains(h.index[c][key], f) {
					h.index[c][key] = append(h.index[c][key], f)
				}
			}
		}
		add(byName, f.Name)
		add(byNameInAnyCase, strings.ToLower(f.Name))
		for _, title := range f.titles() {
			add(byTitle, strings.ToLower(trim(title)))
			add(bySpelling, spelling(f.Name), spelling(title), spelling(title+f.Name), spelling(f.Name+title))
			add(byStem, spelling(f.Name), stem(title))
		}
	}
	return h
}

// spelling keeps what tells one heading from another: "＊Product ID：" is "productid".
func spelling(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune("*★☆※_-/:?()[]【】〔〕", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
}

func stem(text string) string {
	return spelling(demandWord.ReplaceAllString(remark.ReplaceAllString(norm.NFKC.String(text), ""), ""))
}

// matchExactly is quick enough for every cell of a file.
func (h *headings) matchExactly(text string) match {
	if len(text) > maxHeadingSize {
		return match{}
	}
	text = trim(text)
	if found := h.index[byName][text]; found != nil {
		return match{found, byName}
	}
	lower := strings.ToLower(text)
	if found := h.index[byNameInAnyCase][lower]; found != nil {
		return match{found, byNameInAnyCase}
	}
	return match{h.index[byTitle][lower], byTitle}
}

func (h *headings) match(text string) match {
	if text = trim(text); text == "" {
		return match{}
	}
	if len(h.fields) == 0 {
		return match{fields: []*Field{{Name: text}}}
	}
	if found := h.matchExactly(text); found.fields != nil || len(text) > maxHeadingSize {
		return found
	}
	if found := h.index[bySpelling][spelling(text)]; found != nil {
		return match{found, bySpelling}
	}
	if found := h.index[byStem][stem(text)]; found != nil {
		return match{found, byStem}
	}
	// A template may put a hint on the heading's second line, or the field's name in brackets.
	if firstLine, _, hasMore := strings.Cut(text, "\n"); hasMore {
		return match{h.index[byStem][stem(firstLine)], byStem}
	}
	return match{h.index[byName][strings.Trim(remark.FindString(norm.NFKC.String(text)), "()[]【】〔〕 ")], byStem}
}

func (h *headings) countFields(cells []Cell) (count int) {
	for _, cell := range cells {
		if h.match(cell.Text).fields != nil {
			count++
		}
	}
	return count
}

func (h *headings) names() string {
	names := make([]string, len(h.fields))
	for i, f := range h.fields {
		names[i] = f.Name
	}
	return strings.Join(names, ", ")
}

// fieldsOf gives each column of a header its field, or nil. In an export, the user's own columns
// win over the results, and the columns that say how a row ended give no field.
func (h *headings) fieldsOf(header []string) ([]*Field, error) {
	fields, closest, columnOf := make([]*Field, len(header)), make([]closeness, len(header)), map[string]int{}
	firstResult := len(header)
	for i := 0; i < len(header); i++ {
		if i > 0 && startsOutcome(header[i:]) {
			firstResult = min(firstResult, i)
			i += len(outcomeColumns) - 1
			continue
		}
		found := h.match(header[i])
		if found.fields == nil || i > firstResult && found.closeness == byStem {
			continue
		}
		field := found.fields[0]
		earlier, taken := columnOf[field.Name]
		switch {
		case taken && (i > firstResult || found.closeness == byStem && closest[earlier] < byStem):
			continue
		case len(found.fields) > 1:
			return nil, refusal.Errorf("the column %q could be %s or %s: give it the field's exact name", header[i], field.Name, found.fields[1].Name)
		case taken && closest[earlier] == byStem && found.closeness < byStem:
			fields[earlier] = nil
		case taken:
			return nil, refusal.Errorf("the columns %q and %q are both the field %s: rename the one that is not input", header[earlier], header[i], field.Name)
		}
		fields[i], closest[i], columnOf[field.Name] = field, found.closeness, i
	}
	for i, field := range fields {
		if field != nil && closest[i] == byStem && hasOtherUnit(header[i], field) {
			return nil, refusal.Errorf("the column %q may be in another unit than the field %s: check its values, and give it the field's exact name", header[i], field.Name)
		}
	}
	return fields, nil
}

// hasOtherUnit says whether the remark in a number's heading scales it, or differs from that in the field's title.
func hasOtherUnit(heading string, field *Field) bool {
	if field.Type != "number" && field.Type != "integer" {
		return false
	}
	unitOf := func(text string) string {
		return spelling(demandWord.ReplaceAllString(strings.Join(remark.FindAllString(norm.NFKC.String(text), -1), ""), ""))
	}
	var declared []string
	for _, title := range field.titles() {
		if unit := unitOf(title); unit != "" {
			declared = append(declared, unit)
		}
	}
	if given := unitOf(heading); given != "" && len(declared) > 0 {
		return !slices.Contains(declared, given) && given != spelling(field.Name)
	}
	return scaleRemark.MatchString(norm.NFKC.String(heading))
}

// outcomeColumns follow the user's columns in an export.
var outcomeColumns = []string{"status", "message", "error"}

func startsOutcome(header []string) bool {
	return len(header) >= len(outcomeColumns) && slices.EqualFunc(header[:len(outcomeColumns)], outcomeColumns, func(heading, name string) bool {
		word, _, _ := strings.Cut(heading, " (")
		return word == name || word == chineseWords[name]
	})
}
