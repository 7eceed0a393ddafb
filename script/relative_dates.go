package script

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/feedwright/feedwright/script/internal/jsontree"
)

// WithToday turns {{today}}, {{yesterday}}, {{today-7d}}, {{month-start}}, {{last-month-start}} and {{last-month-end}}
// into YYYY-MM-DD, counting from the date that today has in its own zone. It applies to the input's
// text, also where a preset gave it, but not to the schema's defaults, the names of files, or the fields
// at the dotted paths in except.
func WithToday(today time.Time, except ...string) BindOption {
	return func(o *bindOptions) { o.today, o.literal = today, except }
}

// MaskedStandingInput is [Call.MaskedInput] with the relative dates as they were typed.
func (c *Call) MaskedStandingInput() []byte {
	standing := *c
	if c.standingInput != nil {
		standing.Input = c.standingInput
	}
	return standing.MaskedInput()
}

var relativeDate = regexp.MustCompile(`(?i)\{\{ *(today(?: *[-+] *\d{1,5}d)?|yesterday|month-start|last-month-start|last-month-end) *\}\}`)

func (o bindOptions) resolveDates(path string, value *jsontree.Value, files []FileValue) {
	if slices.Contains(o.literal, strings.TrimPrefix(path, ".")) {
		return
	}
	for _, item := range value.Items() {
		o.resolveDates(path, item, files)
	}
	for name, member := range value.Members() {
		o.resolveDates(path+"."+name, member, files)
	}
	text := value.Text()
	if !relativeDate.MatchString(text) || slices.ContainsFunc(files, func(f FileValue) bool { return f.Text == text }) {
		return
	}
	value.Overwrite(relativeDate.ReplaceAllStringFunc(text, func(typed string) string {
		name := strings.ToLower(strings.ReplaceAll(strings.Trim(typed, "{}"), " ", ""))
		return dateCalled(name, o.today).Format(time.DateOnly)
	}))
}

// dateCalled counts in UTC, where no day lacks its midnight.
func dateCalled(name string, today time.Time) time.Time {
	year, month, day := today.Date()
	switch name {
	case "today":
	case "yesterday":
		day--
	case "month-start":
		day = 1
	case "last-month-start":
		month, day = month-1, 1
	case "last-month-end":
		day = 0
	default:
		days, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "today"), "d")) // the pattern allows only a number
		day += days
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}
