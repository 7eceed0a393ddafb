package sheet

import (
	"bytes"
	"errors"
	"html"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	parser "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
)

// maxAttributes is far more than any element of a workbook has.
const maxAttributes = 1000

var errBrokenXML = errors.New("its XML is broken or cut short")

// xmlReader walks a part of a workbook and keeps nothing of what it has passed. excelize would hold
// each style and string as a large struct, and drops a row that it cannot parse without an error.
// After an error, which is kept in err, there are no more elements.
type xmlReader struct {
	lexer *xml.Lexer
	// name and attributes are those of the element that was last opened, without their prefixes.
	name       []byte
	attributes [][2][]byte
	// depth counts the open elements.
	depth        int
	closesItself bool
	err          error
}

func newXMLReader(content []byte) *xmlReader {
	return &xmlReader{lexer: xml.NewLexer(parser.NewInputBytes(content))}
}

// children yields the name of each child of the element that was last opened. What the caller leaves unread is skipped.
func (x *xmlReader) children(yield func(name []byte) bool) {
	for parent := x.depth; x.depth >= parent && x.step(nil); {
		if x.name != nil && x.depth == parent+1 && !yield(x.name) {
			return
		}
	}
}

// step reads one token, and adds any text to the builder. It returns false at the end.
func (x *xmlReader) step(text *strings.Builder) bool {
	if x.err != nil {
		return false
	}
	x.name = nil
	if x.closesItself {
		x.closesItself = false
		x.depth--
		return true
	}
	switch token, _ := x.lexer.Next(); token {
	case xml.ErrorToken:
		if x.depth != 0 || !errors.Is(x.lexer.Err(), io.EOF) {
			x.err = errBrokenXML
		}
		return false
	case xml.StartTagToken:
		x.open()
	case xml.EndTagToken:
		if x.depth--; x.depth < 0 {
			x.err = errBrokenXML
		}
	case xml.TextToken:
		if text != nil {
			text.WriteString(html.UnescapeString(string(x.lexer.Text())))
		}
	case xml.CDATAToken:
		if text != nil {
			text.Write(x.lexer.Text())
		}
	default:
	}
	return true
}

func (x *xmlReader) open() {
	x.name, x.attributes = withoutPrefix(x.lexer.Text()), x.attributes[:0]
	x.depth++
	for {
		token, _ := x.lexer.Next()
		if token == xml.StartTagCloseToken || token == xml.StartTagCloseVoidToken {
			x.closesItself = token == xml.StartTagCloseVoidToken
			return
		}
		value := x.lexer.AttrVal()
		if token != xml.AttributeToken || len(value) < 2 || value[0] != '"' && value[0] != '\'' || len(x.attributes) == maxAttributes {
			x.name, x.err = nil, errBrokenXML
			return
		}
		x.attributes = append(x.attributes, [2][]byte{withoutPrefix(x.lexer.Text()), value[1 : len(value)-1]})
	}
}

func withoutPrefix(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

func (x *xmlReader) attribute(name string) string {
	for _, a := range x.attributes {
		if string(a[0]) == name {
			return html.UnescapeString(string(a[1]))
		}
	}
	return ""
}

func (x *xmlReader) flag(name string) bool {
	value := x.attribute(name)
	return value == "1" || value == "true"
}

// number reads an attribute that holds a whole number. One that is missing or empty gives the default.
func (x *xmlReader) number(name string, byDefault int) int {
	value := x.attribute(name)
	if value == "" {
		return byDefault
	}
	number, err := strconv.Atoi(value)
	if err != nil {
		x.err = errBrokenXML
	}
	return number
}

// text reads the rest of the element that was last opened.
func (x *xmlReader) text() string {
	var text strings.Builder
	for own := x.depth; x.depth >= own; {
		if !x.step(&text) {
			break
		}
	}
	return text.String()
}

// richText reads a string that may be made of runs. It leaves out the readings of Japanese words.
func (x *xmlReader) richText() string {
	var text strings.Builder
	for name := range x.children {
		switch string(name) {
		case "t":
			text.WriteString(x.text())
		case "r":
			for name := range x.children {
				if string(name) == "t" {
					text.WriteString(x.text())
				}
			}
		}
	}
	return unescapeCell(text.String())
}

// escapedUnits are how a workbook writes the characters that XML cannot hold: _x000D_.
var escapedUnits = regexp.MustCompile(`_x[dD][89abAB][[:xdigit:]]{2}__x[dD][c-fC-F][[:xdigit:]]{2}_|_x[[:xdigit:]]{4}_`)

func unescapeCell(text string) string {
	if strings.Contains(text, "_x") {
		text = escapedUnits.ReplaceAllStringFunc(text, func(escaped string) string {
			var units []uint16
			for ; escaped != ""; escaped = escaped[len("_x0000_"):] {
				unit, _ := strconv.ParseUint(escaped[2:6], 16, 16) // the pattern has checked it
				units = append(units, uint16(unit))
			}
			return string(utf16.Decode(units))
		})
	}
	return unifyLineEnds(text)
}
