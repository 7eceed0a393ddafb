package sheet

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// excelDigits is how many significant digits Excel keeps.
const excelDigits = 15

var (
	integer = regexp.MustCompile(`^-?\d+$`)
	// formatLiterals are the parts of a number format that place no digit: text, colours, padding.
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|general|e[+-]`)
	codeFormat     = regexp.MustCompile(`^[-() ]*0[-() ]*0[-0() ]*$`)
)

// numberFormat is what a cell's format says about the meaning of its number.
type numberFormat struct {
	date bool
	// shown is for a time of day or a code such as 000-0000, whose value is what Excel shows.
	shown bool
	// width is the number of digits that leading zeros fill.
	width int
}

type worksheet struct {
	file     *excelize.File
	name     string
	date1904 bool
	formats  map[int]numberFormat // by style
}

func loadWorksheet(file *excelize.File, name string) (*worksheet, error) {
	// Streaming takes broken XML for the end of the sheet; loading reports it.
	if _, err := file.GetCellType(name, "A1"); err != nil {
		return nil, err
	}
	props, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	return &worksheet{file, name, props.Date1904 != nil && *props.Date1904, map[int]numberFormat{}}, nil
}

// cell gives a raw value its kind. A cell that feeds a field must have a real value.
func (w *worksheet) cell(column, row int, raw string, feedsField bool) (Cell, error) {
	if raw == "" && !feedsField {
		return Cell{}, nil
	}
	ref, err := excelize.CoordinatesToCellName(column, row)
	if err != nil {
		return Cell{}, damaged(err)
	}
	kind, err := w.file.GetCellType(w.name, ref)
	if err != nil {
		return Cell{}, damaged(err)
	}
	switch kind {
	case excelize.CellTypeError:
		if feedsField {
			return Cell{}, fmt.Errorf("row %d: cell %s holds the error %s; mend it or clear it", row, ref, raw)
		}
	case excelize.CellTypeBool:
		if raw != "" {
			return Cell{strconv.FormatBool(raw == "1" || raw == "true"), Boolean}, nil
		}
	case excelize.CellTypeDate:
		if moment, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(raw, "Z")); err == nil {
			return dateCell(moment), nil
		}
	case excelize.CellTypeUnset, excelize.CellTypeNumber:
		if raw != "" {
			return w.number(ref, raw)
		}
		if formula, err := w.file.GetCellFormula(w.name, ref); err == nil && formula != "" {
			return Cell{}, fmt.Errorf("row %d: the formula in cell %s has no saved result; open the file in Excel and save it", row, ref)
		}
	default:
	}
	return Cell{Text: lineEnds.Replace(raw)}, nil
}

func (w *worksheet) number(ref, raw string) (Cell, error) {
	if !numeral.MatchString(raw) {
		return Cell{Text: raw}, nil
	}
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return Cell{}, damaged(err)
	}
	format, err := w.format(ref)
	if err != nil {
		return Cell{}, damaged(err)
	}
	if format.shown {
		text, err := w.file.GetCellValue(w.name, ref)
		return Cell{Text: text}, err
	}
	if format.date {
		if moment, err := excelize.ExcelDateToTime(value, w.date1904); err == nil && moment.Year() <= 9999 {
			return dateCell(moment), nil
		}
	}
	if !integer.MatchString(raw) {
		if math.Abs(value) < 1e15 { // drop the noise: Excel stores 1.1 as 1.1000000000000001
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', excelDigits, 64), 64)
		}
		raw = strconv.FormatFloat(value, 'f', -1, 64)
	}
	if len(raw) < format.width && value >= 0 && integer.MatchString(raw) {
		raw = strings.Repeat("0", format.width-len(raw)) + raw
	}
	return Cell{raw, Number}, nil
}

func (w *worksheet) format(ref string) (numberFormat, error) {
	id, err := w.file.GetCellStyle(w.name, ref)
	if err != nil {
		return numberFormat{}, err
	}
	format, known := w.formats[id]
	if !known {
		// A workbook need not have styles; its numbers are then plain.
		if style, err := w.file.GetStyle(id); err == nil {
			format = formatOfStyle(style)
		}
		w.formats[id] = format
	}
	return format, nil
}

func formatOfStyle(style *excelize.Style) numberFormat {
	if style.CustomNumFmt == nil {
		// The built-in formats, of which 27 to 36 and 50 to 58 are East Asian.
		id := style.NumFmt
		isTime := id >= 18 && id <= 21 || id >= 32 && id <= 35 || id >= 45 && id <= 47 || id == 55 || id == 56
		return numberFormat{shown: isTime, date: !isTime && (id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 50 && id <= 58)}
	}
	code, _, _ := strings.Cut(strings.ToLower(*style.CustomNumFmt), ";")
	digits := formatLiterals.ReplaceAllString(code, "")
	switch {
	case strings.ContainsAny(digits, "yd"):
		return numberFormat{date: true}
	case strings.ContainsAny(digits, "hs"):
		return numberFormat{shown: true}
	case strings.Contains(digits, "m"):
		return numberFormat{date: true}
	case strings.Trim(strings.TrimSuffix(code, "_ "), "0") == "":
		return numberFormat{width: len(digits)}
	default:
		return numberFormat{shown: codeFormat.MatchString(digits)}
	}
}

func dateCell(moment time.Time) Cell {
	return Cell{strings.TrimSuffix(moment.Round(time.Second).Format(time.DateTime), " 00:00:00"), Date}
}
