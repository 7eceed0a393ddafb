package sheet

import (
	"errors"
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

type shownNumber struct {
	raw          string
	scratchStyle int
}

// numberFormats gives the numbers of a workbook their meaning.
type numberFormats struct {
	date1904 bool
	// ofStyle holds the id of each style's format, and codes the formats that are not built in.
	ofStyle []int
	codes   map[int]string
	known   map[int]numberFormat
	// scratch has one cell, in which excelize formats a number. It is made when first needed.
	scratch *excelize.File
	// shownTexts holds what it gave, because that is slow.
	shownTexts map[shownNumber]string
}

// cell gives a stored value its kind, by the cell's type and style.
func (f *numberFormats) cell(raw, cellType string, style int) (Cell, error) {
	switch cellType {
	case "e":
		return Cell{raw, errorValue}, nil
	case "b":
		return Cell{strconv.FormatBool(raw == "1" || raw == "true"), Boolean}, nil
	case "d":
		for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly} {
			if moment, err := time.Parse(layout, strings.TrimSuffix(raw, "Z")); err == nil {
				return dateCell(moment), nil
			}
		}
	case "", "n":
		return f.number(strings.TrimSpace(raw), style)
	default:
	}
	return Cell{Text: raw}, nil
}

func (f *numberFormats) number(raw string, style int) (Cell, error) {
	isInteger := isDigits(strings.TrimPrefix(raw, "-"))
	if !isInteger && !numeral.MatchString(raw) {
		return Cell{Text: raw}, nil
	}
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return Cell{raw, roundedNumber}, nil //nolint:nilerr // It is refused if a field needs it.
	}
	format, err := f.format(style)
	if err != nil {
		return Cell{}, err
	}
	if math.Abs(value) >= 1e15 {
		return longNumber(raw, value, isInteger), nil
	}
	if format.shown {
		return f.shown(raw, format)
	}
	if format.date {
		if moment, err := excelize.ExcelDateToTime(value, f.date1904); err == nil && moment.Year() <= 9999 {
			return dateCell(moment), nil
		}
	}
	if !isInteger {
		if len(raw) > excelDigits { // drop the noise: Excel stores 1.1 as 1.1000000000000001
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', excelDigits, 64), 64)
		}
		raw = strconv.FormatFloat(value, 'f', -1, 64)
	}
	if len(raw) < format.width && isDigits(raw) {
		raw = strings.Repeat("0", format.width-len(raw)) + raw
	}
	return Cell{raw, Number}, nil
}

// longNumber trusts a number of more than 15 digits only if neither Excel nor a float can have rounded it.
func longNumber(raw string, value float64, isInteger bool) Cell {
	const floatDigits = 17
	rounded := strconv.FormatFloat(value, 'f', -1, 64)
	if !isInteger {
		return Cell{rounded, roundedNumber}
	}
	digits := len(strings.Trim(raw, "-0"))
	fitsFloat := digits > excelDigits && math.Abs(value) < 1<<53
	beyondFloat := digits > floatDigits && raw != strconv.FormatFloat(value, 'f', 0, 64)
	if fitsFloat || beyondFloat {
		return Cell{raw, Number}
	}
	return Cell{raw, roundedNumber}
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func (f *numberFormats) shown(raw string, format numberFormat) (Cell, error) {
	number := shownNumber{raw, format.scratchStyle}
	if text, known := f.shownTexts[number]; known {
		return Cell{Text: text}, nil
	}
	if len(f.shownTexts) == maxShownNumbers {
		return Cell{}, errTooManyShown
	}
	const sheet, ref = "Sheet1", "A1"
	if err := errors.Join(f.scratch.SetCellDefault(sheet, ref, raw), f.scratch.SetCellStyle(sheet, ref, ref, format.scratchStyle)); err != nil {
		return Cell{}, err
	}
	text, err := f.scratch.GetCellValue(sheet, ref)
	f.shownTexts[number] = text
	return Cell{Text: text}, err
}

func (f *numberFormats) format(style int) (format numberFormat, err error) {
	if style < 0 || style >= len(f.ofStyle) {
		return numberFormat{}, nil // a workbook need not have styles
	}
	id := f.ofStyle[style]
	format, known := f.known[id]
	if known {
		return format, nil
	}
	described := &excelize.Style{NumFmt: id}
	if code := f.codes[id]; code != "" {
		described = &excelize.Style{CustomNumFmt: &code}
	}
	if format = formatOfStyle(described); format.shown {
		if f.scratch == nil {
			f.scratch, f.shownTexts = excelize.NewFile(), map[shownNumber]string{}
		}
		format.scratchStyle, err = f.scratch.NewStyle(described)
	}
	f.known[id] = format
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
