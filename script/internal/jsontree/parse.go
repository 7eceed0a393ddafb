package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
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
	p := parser{json.NewDecoder(bytes.NewReader(text)), maxDepth}
	p.UseNumber()
	value, err := p.value(1)
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, ErrIncomplete
	case malformed, err == nil && len(bytes.Trim(text[p.InputOffset():], " \t\r\n")) > 0:
		return nil, fmt.Errorf(`is not valid JSON near character %d: use straight double quotes, write \\ for a backslash, and leave out comments and trailing commas`,
			utf8.RuneCount(text[:p.InputOffset()])+1)
	default:
		return value, err
	}
}

type parser struct {
	*json.Decoder
	maxDepth int
}

func (p parser) value(depth int) (*Value, error) {
	token, err := p.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		if depth > p.maxDepth {
			return nil, fmt.Errorf("is nested deeper than the limit of %d levels: flatten it", p.maxDepth)
		}
		if token == '{' {
			return p.object(depth)
		}
		return p.array(depth)
	case string:
		return NewString(token), nil
	case json.Number:
		return number(token.String())
	case bool:
		return &Value{kind: Boolean, text: strconv.FormatBool(token)}, nil
	default:
		return &Value{kind: Null, text: "null"}, nil
	}
}

func (p parser) object(depth int) (*Value, error) {
	object := NewObject()
	for p.More() {
		name, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		member, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		object.Set(name.text, member)
	}
	_, err := p.Token()
	return object, err
}

func (p parser) array(depth int) (*Value, error) {
	array := &Value{kind: Array}
	for p.More() {
		item, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		array.items = append(array.items, item)
	}
	_, err := p.Token()
	return array, err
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
