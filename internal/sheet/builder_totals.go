package sheet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// This file refuses the rows that a report adds to its data, and that would run as tasks.

// maxLabelSize is the length in bytes past which a cell is not examined as a total's label.
const maxLabelSize = 60

var (
	errorText = regexp.MustCompile(`^#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR)!|NAME\?|GETTING_DATA|#{4,})$`)

	chineseTotal = regexp.MustCompile(`^(\S{0,12}\s*[合总總小]\s*[计計]|[共累][计計]|(\S+\s+)?[汇匯][总總]|[总總][和数數额額])\s*([:：(（].*)?$|^#?([合总總小共][计計]|[总總]?共)\s*\d+\s*[条條笔筆行项項单單]`)
	englishTotal = regexp.MustCompile(`^(?i)((grand |sub[- ]?)?totals?|sum|\S+ (sub)?total)\s*([:(].*)?$`)
	figure       = regexp.MustCompile(`^\D{0,4}\d[\d,. ]*\D{0,9}$|^[-—/]+$`)
	footer       = regexp.MustCompile(`^(?i)([#=*—-]{4,}|\x60{3}$|#?\s*([导導]出|打印|列印|生成|下[载載]|[制製]表|填表|[审審]核|[统統][计計])(人|[时時][间間]|日期)?\s*[:：]|[(（]?以下空白|第\s*\d+\s*[页頁]\s*([,，/]?\s*共.*)?$|page \d+ of \d+$|(report )?(generated|exported|printed|prepared)( (by|on|at)\b|:)|end of (report|list|file)$)`)
	// sentence is text that an id or a name is not.
	sentence = regexp.MustCompile(`[：。，]|: |^#\D|^(\S+ +){3}|^[注註]\d?:|^[备備][注註]:|^[说說]明:`)
)

func (b *builder) checkIsData(row fileRow) error {
	if b.isTotal(row) {
		return refusal.Errorf("row %d looks like a total, and would run as a task; remove it", row.Number)
	}
	var filled, own int
	for _, column := range b.used {
		if blank(row.cell(column)) {
			continue
		}
		if filled++; !slices.Contains(row.inherited, int32(column)) { //nolint:gosec // A column is below 16,384.
			own++
		}
	}
	if filled == 0 {
		return refusal.Errorf("row %d has no value in any field's column; remove it, or fill it in", row.Number)
	}
	if own == 0 && len(b.rows) > 0 && b.hasSameInput(row.Row, b.rows[len(b.rows)-1]) {
		return refusal.Errorf("row %d has only the merged values of the row above, and would run the same task again; remove it, or unmerge the cells", row.Number)
	}
	for _, span := range row.spans {
		if b.coversSeveralColumns(int(span[0]), int(span[1])) {
			return refusal.Errorf("row %d has a cell that is merged across several columns; remove the row if it is a note, or unmerge the cell", row.Number)
		}
	}
	return nil
}

func (b *builder) hasSameInput(row, other Row) bool {
	return !slices.ContainsFunc(b.used, func(column int) bool { return trim(row.cell(column).Text) != other.cell(column).Text })
}

// coversSeveralColumns says whether a merged cell lies under a field's heading and under another.
func (b *builder) coversSeveralColumns(first, last int) bool {
	headings, hasField := 0, false
	for column := first; column <= last && column < len(b.header); column++ {
		if b.header[column] != "" {
			headings++
		}
		hasField = hasField || b.fields[column] != nil
	}
	return hasField && headings > 1
}

// isTotal looks for a label in the row's first cell that is not blank. "Total" is also a name, so it needs figures beside it.
func (b *builder) isTotal(row fileRow) bool {
	if row.sumsColumn && len(b.used) > 0 && blank(row.cell(b.used[0])) {
		return true
	}
	start := slices.IndexFunc(row.Cells, func(c Cell) bool { return !blank(c) })
	if start+1 < len(row.Cells) && b.fieldOf(start) == nil && isDigits(row.Cells[start].Text) {
		start++ // the rows are numbered
	}
	label := trim(row.Cells[start].Text)
	if len(label) > maxLabelSize {
		return false
	}
	rest := row.Cells[start+1:]
	onlyFigures := func() bool {
		return len(rest) > 0 && !slices.ContainsFunc(rest, func(c Cell) bool { return !blank(c) && !figure.MatchString(trim(c.Text)) })
	}
	if strings.ContainsAny(label, "计計总總共") {
		return chineseTotal.MatchString(label)
	}
	if lower := strings.ToLower(label); !strings.Contains(lower, "total") && !strings.HasPrefix(lower, "sum") {
		return false
	}
	return englishTotal.MatchString(label) && (row.sumsColumn || onlyFigures() || len(rest) == 0 && strings.Contains(label, ":"))
}

// checkFooter refuses a footer, and names the row on which it begins.
func (b *builder) checkFooter() error {
	const longestFooter = 20
	for i := max(len(b.rows)-longestFooter, 0); i < len(b.rows); i++ {
		if b.isFooter(i) {
			return refusal.Errorf("row %d looks like a footer, and would run as a task; remove it or, if it is a row to run, move it up", b.rows[i].Number)
		}
	}
	return nil
}

// isFooter says whether a row and all below it are notes.
func (b *builder) isFooter(index int) bool {
	return !slices.ContainsFunc(b.rows[index:], func(row Row) bool { return !b.isNote(row, b.rows[:index]) })
}

// isNote says whether a row has a footer's usual words, or is one sentence under a column that has none.
func (b *builder) isNote(row Row, above []Row) bool {
	column := slices.IndexFunc(row.Cells, func(c Cell) bool { return !blank(c) })
	if column < 0 {
		return false
	}
	text := trim(row.Cells[column].Text)
	if footer.MatchString(text) {
		return true
	}
	if len(b.header) == 1 || column != len(row.Cells)-1 || len(above) == 0 {
		return false
	}
	const sample = 200
	return englishTotal.MatchString(text) || sentence.MatchString(text) && !slices.ContainsFunc(above[:min(len(above), sample)], func(r Row) bool {
		return sentence.MatchString(r.cell(column).Text)
	})
}
