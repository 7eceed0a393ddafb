package sheet

import (
	"errors"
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
	// scratchStyle is the style of the scratch file that shows it.
	scratchStyle int
	// width is the number of digits that leading zeros fill.
	width int
}

type worksheet struct {
	file     *excelize.File
	date1904 bool
	formats  map[int]numberFormat // by style
	// scratch has one cell, in which excelize formats a number.
	scratch *excelize.File
}

func newWorksheet(file *excelize.File) (*worksheet, error) {
	props, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	return &worksheet{file, props.Date1904 != nil && *props.Date1904, map[int]numberFormat{}, excelize.NewFile()}, nil
}

// cell gives a raw value its kind. A cell that feeds a field must have a real value.
func (w *worksheet) cell(column, row int, raw string, m mark, feedsField bool) (Cell, error) {
	if raw == "" && !feedsField {
		return Cell{}, nil
	}
	ref, err := excelize.CoordinatesToCellName(column, row)
	if err != nil {
		return Cell{}, damaged(err)
	}
	switch m.kind {
	case "e":
		if feedsField {
			return Cell{}, fmt.Errorf("row %d: cell %s holds the error %s; fix it or clear it", row, ref, raw)
		}
	case "b":
		if raw != "" {
			return Cell{strconv.FormatBool(raw == "1" || raw == "true"), Boolean}, nil
		}
	case "d":
		if moment, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(raw, "Z")); err == nil {
			return dateCell(moment), nil
		}
	case "", "n":
		if raw != "" {
			return w.number(raw, m.style)
		}
		if m.formula {
			return Cell{}, fmt.Errorf("row %d: the formula in cell %s has no saved result; open the file in Excel and save it", row, ref)
		}
	default:
	}
	return Cell{Text: lineEnds.Replace(raw)}, nil
}

func (w *worksheet) number(raw string, style int) (Cell, error) {
	if !numeral.MatchString(raw) {
		return Cell{Text: raw}, nil
	}
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return Cell{}, damaged(err)
	}
	format, err := w.format(style)
	if err != nil {
		return Cell{}, damaged(err)
	}
	if format.shown {
		return w.shown(raw, format)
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

func (w *worksheet) shown(raw string, format numberFormat) (Cell, error) {
	const sheet, ref = "Sheet1", "A1"
	if err := errors.Join(w.scratch.SetCellDefault(sheet, ref, raw), w.scratch.SetCellStyle(sheet, ref, ref, format.scratchStyle)); err != nil {
		return Cell{}, err
	}
	text, err := w.scratch.GetCellValue(sheet, ref)
	return Cell{Text: text}, err
}

func (w *worksheet) format(id int) (format numberFormat, err error) {
	format, known := w.formats[id]
	if known {
		return format, nil
	}
	// A workbook need not have styles; its numbers are then plain.
	if style, missing := w.file.GetStyle(id); missing == nil {
		if format = formatOfStyle(style); format.shown {
			format.scratchStyle, err = w.scratch.NewStyle(&excelize.Style{NumFmt: style.NumFmt, CustomNumFmt: style.CustomNumFmt})
		}
	}
	w.formats[id] = format
	return format, err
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
