package jsontree

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// ErrIncomplete is the error for JSON that stops in the middle of a value.
var ErrIncomplete = errors.New("ends too early: close every quote, bracket and brace")

// maxDigits bounds a number's length and exponent: validation does exact arithmetic on them.
const maxDigits = 400

// Parse reads one JSON value, nested at most maxDepth deep.
// An error is worded to follow the value's name, and quotes none of it, since it may be secret.
func Parse(text []byte, maxDepth int) (*Value, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("is not UTF-8 text: save it again with the encoding UTF-8")
	}
	if json.Valid(text) { // which is much quicker than finding what is wrong
		return build(gjson.ParseBytes(text), maxDepth, maxDepth)
	}
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
	switch {
	case strings.Contains(syntax.Error(), "exceeded max depth"):
		return nil, errTooDeep(maxDepth)
	case strings.Contains(syntax.Error(), "unexpected end"):
		return nil, ErrIncomplete
	default:
		return nil, fmt.Errorf(`is not valid JSON near character %d: use straight double quotes, write \\ for a backslash, and leave out comments and trailing commas`,
			utf8.RuneCount(text[:syntax.Offset]))
	}
}

func errTooDeep(maxDepth int) error {
	return fmt.Errorf("is nested deeper than the limit of %d levels: flatten it", maxDepth)
}

// build takes valid JSON, which may have levelsLeft of the maxDepth levels.
func build(parsed gjson.Result, levelsLeft, maxDepth int) (*Value, error) {
	switch parsed.Type {
	case gjson.String:
		return NewString(parsed.Str), nil
	case gjson.Number:
		return number(parsed.Raw)
	case gjson.True, gjson.False:
		return &Value{kind: Boolean, text: parsed.Raw}, nil
	case gjson.Null:
		return &Value{kind: Null, text: "null"}, nil
	default:
	}
	if levelsLeft == 0 {
		return nil, errTooDeep(maxDepth)
	}
	container := &Value{kind: Array}
	if parsed.IsObject() {
		container = NewObject()
	}
	for key, part := range parsed.ForEach {
		value, err := build(part, levelsLeft-1, maxDepth)
		if err != nil {
			return nil, err
		}
		if container.kind == Object {
			container.Set(key.Str, value)
		} else {
			container.items = append(container.items, value)
		}
	}
	return container, nil
}

func number(literal string) (*Value, error) {
	exponent := 0
	if i := strings.IndexAny(literal, "eE"); i >= 0 {
		exponent, _ = strconv.Atoi(literal[i+1:]) // out of range gives the nearest int
	}
	if len(literal) > maxDigits || exponent > maxDigits || exponent < -maxDigits {
		return nil, fmt.Errorf("has a number beyond the limit of %d digits: write it as a string", maxDigits)
	}
	return &Value{kind: Number, text: literal}, nil
}
