// Package plainjson encodes JSON with <, > and & as they are. The escapes of encoding/json are
// hard to read, and each takes six bytes of whatever limit applies.
package plainjson

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Marshal is [json.Marshal] without those escapes.
func Marshal(value any) ([]byte, error) {
	encoded, err := encode(value, "")
	return bytes.TrimSuffix(encoded, []byte("\n")), err
}

// Document is for people to read: it is indented, and ends its last line.
func Document(value any) ([]byte, error) { return encode(value, "  ") }

// Quote returns text as a JSON string.
func Quote(text string) []byte {
	needsEscape := func(r rune) bool {
		return r < ' ' || r == '"' || r == '\\' || r == '\u2028' || r == '\u2029' || r == '\uFFFD'
	}
	if !strings.ContainsFunc(text, needsEscape) { // most text, for which an encoder is slow to make
		return append(append(append(make([]byte, 0, len(text)+2), '"'), text...), '"')
	}
	quoted, _ := Marshal(text) // every string can be encoded
	return quoted
}

func encode(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}
