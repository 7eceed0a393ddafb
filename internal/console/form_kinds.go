package console

import (
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/script"
)

// controlKind is how a value is shown and read. The first four are types of <input>.
type controlKind string

const (
	textKind     controlKind = "text"
	secretKind   controlKind = "password"
	dateKind     controlKind = "date"
	numberKind   controlKind = "number"
	longTextKind controlKind = "long-text"
	switchKind   controlKind = "switch"
	choiceKind   controlKind = "choice"
	choicesKind  controlKind = "choices" // an array of an enum
	linesKind    controlKind = "lines"   // an array of strings or numbers
	fileKind     controlKind = "file"
	filesKind    controlKind = "files" // an array of files
	groupKind    controlKind = "group" // an object
	listKind     controlKind = "list"  // an array of objects
	jsonKind     controlKind = "json"  // whatever no other kind can show exactly
)

// maxListed is the most objects of an array that get controls of their own.
const maxListed = 50

func kindOf(f script.Field, value gjson.Result) controlKind {
	absent := !value.Exists()
	switch {
	case f.IsFile():
		return fileKind
	case f.Item != nil && f.Item.IsFile():
		return filesKind
	case value.Str == redact.Mask:
		return secretKind
	case len(f.Enum) > 0 && (absent || choiceOf(f, value) != ""):
		return choiceKind
	case len(f.Fields) > 0 && (absent || value.IsObject()):
		return groupKind
	case f.Item != nil && (absent || value.IsArray()):
		return arrayKind(*f.Item, value.Array())
	case f.Type == "boolean" && (absent || value.IsBool()):
		return switchKind
	case !absent && !fitsInput(f, value), f.Type == "object", f.Type == "array":
		return jsonKind
	case strings.Contains(value.Str, "\n"):
		return longTextKind
	case f.Secret:
		return secretKind
	case isNumeric(f):
		return numberKind
	case f.Format == "date" && (absent || isDate(value.Str)):
		return dateKind
	default:
		return textKind
	}
}

func arrayKind(item script.Field, values []gjson.Result) controlKind {
	all := func(fits func(gjson.Result) bool) bool {
		return !slices.ContainsFunc(values, func(v gjson.Result) bool { return !fits(v) })
	}
	fitsLine := func(v gjson.Result) bool {
		return fitsInput(item, v) && v.String() != "" && v.Str == strings.TrimSpace(v.Str) && !strings.Contains(v.Str, "\n")
	}
	switch {
	case len(item.Enum) > 0 && all(func(v gjson.Result) bool { return choiceOf(item, v) != "" }):
		return choicesKind
	case len(item.Fields) > 0 && len(values) <= maxListed && all(gjson.Result.IsObject):
		return listKind
	case (item.Type == "string" || isNumeric(item)) && all(fitsLine):
		return linesKind
	default:
		return jsonKind
	}
}

func isNumeric(f script.Field) bool { return f.Type == "integer" || f.Type == "number" }

func isDate(text string) bool {
	date, err := time.Parse(time.DateOnly, text)
	return err == nil && date.Year() > 0
}

// fitsInput reports whether a browser would send value back as it got it.
func fitsInput(f script.Field, value gjson.Result) bool {
	if isNumeric(f) {
		_, err := strconv.ParseFloat(value.Raw, 64)
		return err == nil
	}
	altered := func(r rune) bool {
		return r == unicode.ReplacementChar || unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return (f.Type == "string" || f.Type == "") && value.Type == gjson.String && !strings.ContainsFunc(value.Str, altered)
}

// choiceOf returns the JSON of the enum's member that equals value, or "".
func choiceOf(f script.Field, value gjson.Result) string {
	for _, member := range f.Enum {
		if choice := gjson.ParseBytes(member); choice.Type == value.Type && choice.String() == value.String() && value.Exists() {
			return choice.Raw
		}
	}
	return ""
}

type option struct {
	Value, Label string
	Chosen       bool
}

// Options lists the enum of a choice or of choices.
func (c *control) Options() (options []option) {
	enum := c.Enum
	if c.Kind == choicesKind {
		enum = c.Item.Enum
	}
	chosen := strings.Split(c.Text, "\n")
	for _, member := range enum {
		value := gjson.ParseBytes(member)
		label := value.Str
		if label == "" {
			label = value.Raw
		}
		options = append(options, option{value.Raw, c.labels.Of(label), slices.Contains(chosen, value.Raw)})
	}
	return options
}

// RelativeDates lists what a date field offers besides its calendar.
func (c *control) RelativeDates() (options []option) {
	if c.Format != "date" || (c.Kind != dateKind && c.Kind != textKind) {
		return nil
	}
	for _, name := range []string{"today", "yesterday", "today-7d", "today-30d", "month-start", "last-month-start", "last-month-end"} {
		typed := "{{" + name + "}}"
		options = append(options, option{typed, name, c.Text == typed})
	}
	return options
}

// textOf returns what the browser sends for the control while it shows value. Several values are lines.
func (c *control) textOf(value gjson.Result) string {
	var lines []string
	switch {
	case !value.Exists(), value.Str == redact.Mask, c.Kind == groupKind, c.Kind == listKind:
	case c.Kind == jsonKind:
		return pretty(json.RawMessage(value.Raw))
	case c.Kind == choiceKind:
		return choiceOf(c.Field, value)
	case c.Kind == switchKind && value.Type == gjson.True:
		return "true"
	case c.Kind == switchKind:
	case c.Kind == choicesKind:
		for _, member := range c.Item.Enum {
			if slices.ContainsFunc(value.Array(), func(v gjson.Result) bool { return choiceOf(*c.Item, v) == string(member) }) {
				lines = append(lines, string(member))
			}
		}
	case c.Kind == linesKind:
		for _, item := range value.Array() {
			lines = append(lines, scalarText(item))
		}
	default:
		return scalarText(value)
	}
	return strings.Join(lines, "\n")
}

// scalarText keeps a number's digits, which gjson's String would round.
func scalarText(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

var errNotJSON = errors.New("not JSON")

// jsonOf is the reverse of textOf. "" leaves the field out.
func (c *control) jsonOf(text string) (string, error) {
	switch c.Kind {
	case switchKind:
		return strconv.FormatBool(text != ""), nil
	case choicesKind, linesKind, filesKind:
		var items []string
		for item := range strings.Lines(text) {
			if item = strings.TrimSpace(item); item != "" && c.Kind != choicesKind {
				items = append(items, scalarJSON(*c.Item, item))
			} else if item != "" {
				items = append(items, item)
			}
		}
		if len(items) == 0 && c.FallbackOrigin == "" {
			return "", nil
		}
		text = "[" + strings.Join(items, ",") + "]"
	case choiceKind, jsonKind:
		text = strings.TrimSpace(text)
	default:
		text = scalarJSON(c.Field, text)
	}
	if text != "" && !json.Valid([]byte(text)) {
		return "", errNotJSON
	}
	return text, nil
}

// scalarJSON keeps text that is no number as a string, for the schema to refuse in its own words.
func scalarJSON(f script.Field, text string) string {
	if text == "" {
		return ""
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil || !isNumeric(f) {
		return string(plainjson.Quote(text))
	}
	if json.Valid([]byte(text)) {
		return text
	}
	exact, ok := new(big.Rat).SetString(text) // a float64 would round a long id
	if !ok {
		return string(plainjson.Quote(text))
	}
	decimals, _ := exact.FloatPrec()
	return exact.FloatString(decimals)
}
