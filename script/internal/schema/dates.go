package schema

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/width"
)

// The formats that are checked in input.
const (
	formatDate     = "date"
	formatDateTime = "date-time"
)

var (
	dateLayouts = []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "2006年1月2号", "20060102", "2 Jan 2006", "2-Jan-2006", "Jan 2, 2006", "2 January 2006", "January 2, 2006"}
	yearLast    = regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?$`)
	midnight    = regexp.MustCompile(`[T ]00?:00(:00)?$`)
	// dayCount is how Excel shows a date of these decades in a cell that has no date format.
	dayCount = regexp.MustCompile(`^[3-6]\d{4}(\.\d+)?$`)
	// typedDateTime has the day, the hour, the minutes, the seconds, and then Z or an offset's hours and minutes.
	typedDateTime = regexp.MustCompile(`^(.+?)[T ] *(\d\d?)(:\d\d)(:\d\d(?:\.\d+)?)? *(?:Z|([-+]\d\d):?(\d\d)?)$`)
)

func checkDatesOnly(compiled *jsonschema.Schema) {
	if format := compiled.Format; format != nil && format.Name != formatDate && format.Name != formatDateTime {
		compiled.Format = nil
	}
}

func formatDemand(format string) string {
	switch format {
	case formatDate:
		return "must be a real date, written as year-month-day, such as 2026-01-31"
	case formatDateTime:
		return "must be a real date and time with its offset from UTC, such as 2026-01-31T09:30:00+08:00 or 2026-01-31T01:30:00Z"
	default:
		return "must be a valid " + format
	}
}

// spellDate writes a typed date or date-time as the shape's format asks. Other text is left for validation.
func (s Shape) spellDate(text string) (string, error) {
	switch s.Annotation("format") {
	case formatDate:
		return spellDay(text)
	case formatDateTime:
		return spellDateTime(text)
	default:
		return text, nil
	}
}

func spellDay(text string) (string, error) {
	if _, err := time.Parse(time.DateOnly, text); err == nil {
		return text, nil
	}
	day := midnight.ReplaceAllString(width.Fold.String(text), "")
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, day); err == nil {
			return date.Format(time.DateOnly), nil
		}
	}
	if yearLast.MatchString(day) {
		return "", errors.New("may have the day or the month first: write the date with its year first, such as 2026-01-31")
	}
	if dayCount.MatchString(day) {
		return "", errors.New("is a plain number, and not a date: format the cell as a date, or write it such as 2026-01-31")
	}
	return text, nil
}

// spellDateTime supplies no missing offset: the machine's zone is often not that of whoever typed the time.
func spellDateTime(text string) (string, error) {
	parts := typedDateTime.FindStringSubmatch(text)
	if parts == nil {
		return text, nil
	}
	day, err := spellDay(parts[1])
	if err != nil {
		return "", err
	}
	offset := "Z"
	if parts[5] != "" {
		offset = parts[5] + ":" + cmp.Or(parts[6], "00")
	}
	return fmt.Sprintf("%sT%02s%s%s%s", day, parts[2], parts[3], cmp.Or(parts[4], ":00"), offset), nil
}
