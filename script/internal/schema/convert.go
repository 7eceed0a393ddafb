package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/script/internal/jsontree"
)

// typedNumber is a number as people type it: JSON's, and also +5, 007, .5 and 5.
var typedNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:(\.\d+)|\.)?([eE][-+]?\d+)?$`)

// Convert reads typed text as the type that the shape asks for. Text stays a string wherever
// a string is allowed. The error is worded to follow the field's name.
func (s Shape) Convert(text string, maxDepth int) (*jsontree.Value, error) {
	types, trimmed := s.Types(), strings.TrimSpace(text)
	if len(types) == 0 {
		for _, choice := range s.Choices() {
			types = append(types, string(choice.Kind()))
		}
		if len(s.Properties()) > 0 {
			types = append(types, "object")
		}
		slices.Sort(types)
		types = slices.Compact(types)
	}
	if len(types) == 0 || slices.Contains(types, "string") {
		return s.convertText(text)
	}

	if slices.Contains(types, "array") && s.Item(0).IsFile() && !json.Valid([]byte(asJSON("array", trimmed))) {
		return pathsOnLines(trimmed, maxDepth)
	}

	// Numbers come before booleans, which take 1 and 0 as well.
	for _, name := range []string{"integer", "number", "boolean", "null", "array", "object"} {
		if literal := asJSON(name, trimmed); literal != "" && slices.Contains(types, name) {
			return jsontree.Parse([]byte(literal), maxDepth)
		}
	}
	return nil, errors.New("must be " + nouns(types) + hints[types[0]])
}

// convertText spells a choice or a date as the schema does, and leaves other text as it is.
func (s Shape) convertText(text string) (*jsontree.Value, error) {
	var alike []*jsontree.Value
	for _, choice := range s.Choices() {
		if choice.Text() == text && text != "" {
			return choice.Clone(), nil
		} else if strings.EqualFold(choice.Text(), text) && text != "" {
			alike = append(alike, choice)
		}
	}
	if len(alike) == 1 {
		return alike[0].Clone(), nil
	}
	spelled, err := s.spellDate(text)
	if err != nil {
		return nil, err
	}
	return jsontree.NewString(spelled), nil
}

var hints = map[string]string{
	"integer": ", written in plain digits, such as 1200",
	"number":  ", written in plain digits, such as 1200.5",
	"array":   `, written as JSON, such as ["a","b"] or [1,2]`,
	"object":  `, written as JSON, such as {"a":1}`,
}

// asJSON returns text as JSON of the named type, or "" if it does not look like one.
func asJSON(typeName, text string) string {
	switch typeName {
	case "integer", "number":
		mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
		if m := typedNumber.FindStringSubmatch(text); m != nil && strings.ContainsAny(mantissa, "0123456789") {
			return m[1] + cmp.Or(m[2], "0") + m[3] + m[4]
		}
	case "boolean":
		switch strings.ToLower(text) {
		case "true", "1": // a spreadsheet stores TRUE as 1
			return "true"
		case "false", "0":
			return "false"
		}
	case "null":
		if text == "" || strings.EqualFold(text, "null") {
			return "null"
		}
	case "array":
		if strings.HasPrefix(text, "[") {
			return text
		}
	case "object":
		if strings.HasPrefix(text, "{") {
			return text
		}
	}
	return ""
}
