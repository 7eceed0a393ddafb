package schema

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/feedwright/feedwright/script/internal/jsontree"
)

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

	if slices.Contains(types, "array") && s.Item(0).IsFile() && !json.Valid([]byte(s.asJSON("array", trimmed))) {
		return pathsOnLines(trimmed, maxDepth)
	}

	// Numbers come before booleans, which take 1 and 0 as well.
	for _, name := range []string{"integer", "number", "boolean", "null", "array", "object"} {
		if !slices.Contains(types, name) {
			continue
		}
		if literal := s.asJSON(name, trimmed); literal != "" {
			return jsontree.Parse([]byte(literal), maxDepth)
		}
	}
	if slices.Contains(types, "array") && maxDepth > 1 {
		if list := s.convertList(trimmed); list != nil {
			return list, nil
		}
	}
	return nil, errors.New("must be " + nouns(types) + hints[types[0]])
}

// convertList reads items that are typed one a line, or with commas between. It returns nil if one of them is no item.
func (s Shape) convertList(text string) *jsontree.Value {
	separators := ",，、;；"
	if strings.Contains(text, "\n") {
		separators = "\n"
	}
	var items []*jsontree.Value
	for typed := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if typed = strings.TrimSpace(typed); typed == "" {
			continue
		}
		item, err := s.Item(len(items)).Convert(typed, 1)
		if err != nil || strings.HasPrefix(typed, "{") {
			return nil
		}
		items = append(items, item)
	}
	if items == nil {
		return nil
	}
	return jsontree.NewArray(items)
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
func (s Shape) asJSON(typeName, text string) string {
	switch typeName {
	case "integer":
		return spellNumber(text)
	case "number":
		// In a field that goes up to 100, 15% may as well be 15.
		if figure, isPercent := strings.CutSuffix(width.Fold.String(text), "%"); isPercent && !s.goesUpToHundred() {
			return hundredth(spellNumber(strings.TrimSpace(figure)))
		}
		return spellNumber(text)
	case "boolean":
		switch strings.ToLower(width.Fold.String(text)) {
		case "true", "1", "yes", "y", "是", "真", "√", "✓", "✔": // a spreadsheet stores TRUE as 1
			return "true"
		case "false", "0", "no", "n", "否", "假", "×", "✗", "✘":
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
