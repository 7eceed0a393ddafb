package sheet

import (
	"cmp"
	"io"
	"iter"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/rivo/uniseg"
	"github.com/xuri/excelize/v2"
)

const (
	resultsSheet       = "Results"
	minWidth, maxWidth = 8, 60
	cutMark            = "…[cut]"
	keepsAll           = "; an export to .jsonl keeps everything"
)

var notInSheetName = regexp.MustCompile(`[:\\/?*\[\]'\pC]`)

type workbook struct {
	file   *excelize.File
	layout *layout
	styles map[string]int // by number format
	names  names
}

type sheetWriter struct {
	*workbook
	stream *excelize.StreamWriter
	grid   *grid
	rows   int
}

func writeWorkbook(w io.Writer, l *layout, records iter.Seq2[Record, error]) error {
	// Excel keeps the name History for itself.
	book := &workbook{file: excelize.NewFile(), layout: l, styles: map[string]int{}, names: names{"history": 1}}
	defer book.file.Close()
	if err := book.file.SetSheetName(book.file.GetSheetName(0), l.word(resultsSheet)); err != nil {
		return err
	}
	results, err := book.addSheet(l.word(resultsSheet), l.main)
	if err != nil {
		return err
	}
	sheets := map[key]*sheetWriter{}
	for _, list := range l.lists {
		_, name := l.schema.at(list.path)
		if sheets[list.key], err = book.addSheet(name, l.listGrids[list.key]); err != nil {
			return err
		}
	}
	for record, err := range records {
		if err != nil {
			return err
		}
		if err := writeRecord(record, results, sheets); err != nil {
			return err
		}
	}
	for _, sheet := range sheets {
		if err := sheet.stream.Flush(); err != nil {
			return err
		}
	}
	if err := results.stream.Flush(); err != nil {
		return err
	}
	if err := book.writeSummary(); err != nil {
		return err
	}
	return book.file.Write(w)
}

func writeRecord(record Record, results *sheetWriter, sheets map[key]*sheetWriter) error {
	l := results.layout
	values, lists := l.split(record)
	for _, list := range lists {
		sheet := sheets[list.key]
		if sheet == nil {
			l.losses.add("a list that arrived during the export has no sheet; export again", record.Number)
			continue
		}
		for _, item := range list.items.ForEach {
			if err := sheet.write(l.itemValues(record, item), record.Number); err != nil {
				return err
			}
		}
	}
	return results.write(values, record.Number)
}

func (b *workbook) addSheet(name string, g *grid) (*sheetWriter, error) {
	name = cutUTF16(notInSheetName.ReplaceAllString(name, "_"), excelize.MaxSheetNameLength-len(" (99)"))
	name = b.names.claim(cmp.Or(trim(name), "data"))
	if _, err := b.file.NewSheet(name); err != nil {
		return nil, err
	}
	stream, err := b.file.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	bold, err := b.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return nil, err
	}
	if len(g.columns) > maxColumns {
		b.layout.losses.add("columns past Excel's 16,384 are left out of sheet "+name+keepsAll, 0)
	}
	header := make([]any, min(len(g.columns), maxColumns))
	for i, c := range g.columns[:len(header)] {
		header[i] = excelize.Cell{StyleID: bold, Value: b.fit(c.name, 0)}
		if i >= 256 { // excelize takes longer for each width than for the one before
			continue
		}
		if err := stream.SetColWidth(i+1, i+1, float64(max(c.width, textWidth(c.name), minWidth)+2)); err != nil {
			return nil, err
		}
	}
	if err := stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return nil, err
	}
	return &sheetWriter{workbook: b, stream: stream, grid: g, rows: 1}, stream.SetRow("A1", header)
}

func (s *sheetWriter) write(values []value, row int) error {
	if s.rows == excelize.TotalRows {
		s.layout.losses.add("rows past Excel's 1,048,576 are left out of sheet "+s.stream.Sheet+keepsAll, row)
		return nil
	}
	cells := s.layout.place(s.grid, values, row)
	line := make([]any, min(len(cells), maxColumns))
	for i, cell := range cells[:len(line)] {
		if shownText(cell) == "" {
			continue
		}
		content, format := typed(cell)
		if content == nil {
			// The text format keeps it text even after the user edits the cell.
			content, format = s.fit(cell.Text, row), ""
			if numeral.MatchString(cell.Text) || looksLikeFormula(cell.Text) {
				format = "@"
			}
		}
		style, err := s.style(format)
		if err != nil {
			return err
		}
		line[i] = excelize.Cell{StyleID: style, Value: content}
	}
	s.rows++
	return s.stream.SetRow("A"+strconv.Itoa(s.rows), line)
}

func (b *workbook) style(format string) (id int, err error) {
	id, known := b.styles[format]
	if !known && format != "" {
		id, err = b.file.NewStyle(&excelize.Style{CustomNumFmt: &format})
		b.styles[format] = id
	}
	return id, err
}

// typed gives a cell's value and number format, or nil if only text can hold it.
func typed(c Cell) (content any, format string) {
	switch c.Kind {
	case Boolean:
		return c.Text == "true", ""
	case Number:
		return typedNumber(c.Text)
	case Date:
		layout, format := time.DateOnly, "yyyy-mm-dd"
		if len(c.Text) > len(layout) {
			layout, format = time.DateTime, "yyyy-mm-dd hh:mm:ss"
		}
		// Excel's calendar is wrong before March 1900.
		if moment, err := time.Parse(layout, c.Text); err == nil && c.Text >= "1900-03" {
			return moment, format
		}
	default:
	}
	return nil, ""
}

func typedNumber(text string) (content any, format string) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !numeral.MatchString(text) {
		return nil, ""
	}
	if integer.MatchString(text) {
		switch {
		case len(strings.TrimPrefix(text, "-")) > excelDigits:
			return nil, ""
		case len(text) > 1 && text[0] == '0':
			return number, strings.Repeat("0", len(text))
		case len(text) > 11: // or Excel shows 6.9E+12
			return number, "0"
		}
		return number, ""
	}
	// A fraction is a number if a float holds all of it, as it does for any that a script computed.
	const precision = 512
	exact, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	stored, _, _ := big.ParseFloat(strconv.FormatFloat(number, 'g', -1, 64), 10, precision, big.ToNearestEven)
	if err != nil || exact.Cmp(stored) != 0 {
		return nil, ""
	}
	return number, ""
}

// fit makes text fit a cell, and records what that lost. excelize would do both in silence.
func (b *workbook) fit(text string, row int) string {
	if len(cutUTF16(text, excelize.TotalCellChars)) < len(text) {
		b.layout.losses.add("text is cut at Excel's 32,767 characters a cell"+keepsAll, row)
		text = cutUTF16(text, excelize.TotalCellChars-len(cutMark)) + cutMark
	}
	clean := strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return '\uFFFD'
		}
		return r
	}, text)
	if clean != text {
		b.layout.losses.add("characters that xlsx cannot hold are replaced by \uFFFD"+keepsAll, row)
	}
	return clean
}

// cutUTF16 shortens text to a length as Excel counts it.
func cutUTF16(text string, length int) string {
	for i, r := range text {
		if length -= utf16.RuneLen(r); length < 0 {
			return text[:i]
		}
	}
	return text
}

func textWidth(text string) int {
	return min(uniseg.StringWidth(cutUTF16(text, maxWidth)), maxWidth)
}
