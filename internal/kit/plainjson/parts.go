package plainjson

import (
	"bytes"
	"encoding/json"
	"iter"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/feedwright/feedwright/internal/kit/clip"
)

// PieceSize is about how many bytes of a long value are handled at a time.
const PieceSize = 64 << 10

// Kind is the first character of a valid value, such as { for an object, or 0 if there is no value.
func Kind(value json.RawMessage) byte {
	if value = bytes.TrimLeft(value, " \t\r\n"); len(value) > 0 {
		return value[0]
	}
	return 0
}

// Members yields the members of a valid object, and nothing for another value. The values are slices of object.
func Members(object json.RawMessage) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		next := open(object, '{')
		for name := next(); name != nil && yield(Text(name), next()); name = next() {
		}
	}
}

// Items yields the items of a valid array, and nothing for another value. They are slices of array.
func Items(array json.RawMessage) iter.Seq2[int, json.RawMessage] {
	return func(yield func(int, json.RawMessage) bool) {
		next := open(array, '[')
		for i := 0; ; i++ {
			if item := next(); item == nil || !yield(i, item) {
				return
			}
		}
	}
}

// open returns a function that reads the container's next name or value, or nil at its end.
func open(container json.RawMessage, kind byte) func() json.RawMessage {
	if Kind(container) != kind {
		return func() json.RawMessage { return nil }
	}
	// The decoder reads a bytes.Buffer in place. The options accept what encoding/json accepts.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(container), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	_, _ = decoder.ReadToken() // its kind has been seen
	return func() json.RawMessage {
		if next := decoder.PeekKind(); next == '}' || next == ']' {
			return nil
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		end := int(decoder.InputOffset())
		return container[end-len(value) : end : end]
	}
}

// Text returns the content of a valid string, and any other value's JSON.
func Text(value json.RawMessage) string {
	var text strings.Builder
	text.Grow(len(value))
	for piece := range TextPieces(value) {
		text.Write(piece)
	}
	return text.String()
}

// TextPieces yields [Text] in pieces of whole characters. Each is valid only until the next.
func TextPieces(value json.RawMessage) iter.Seq[[]byte] {
	if Kind(value) != '"' {
		return clip.Pieces([]byte(value), PieceSize)
	}
	return func(yield func([]byte) bool) {
		var quoted, piece []byte
		trimmed := bytes.TrimSpace(value)
		for rest := trimmed[1 : len(trimmed)-1]; len(rest) > 0; {
			end := pieceEnd(rest)
			quoted = append(append(append(quoted[:0], '"'), rest[:end]...), '"')
			piece, _ = jsontext.AppendUnquote(piece[:0], quoted) // what is no character becomes U+FFFD, as in encoding/json
			if rest = rest[end:]; !yield(piece) {
				return
			}
		}
	}
}

var surrogatePair = regexp.MustCompile(`(?i)^\\ud[89ab]..\\ud[c-f]`)

// pieceEnd finds where a string's content can be cut: not inside a character or an escape.
func pieceEnd(content []byte) int {
	const shortEscape, longEscape = len(`\n`), len(`\u0000`)
	end := clip.Boundary(content, PieceSize)
	if end == len(content) {
		return end
	} else if end == 0 {
		return PieceSize
	}
	at := 0
	for at < end {
		switch {
		case content[at] != '\\':
			at++
		case content[at+1] != 'u':
			at += shortEscape
		case surrogatePair.Match(content[at:min(len(content), at+2*longEscape)]):
			at += 2 * longEscape
		default:
			at += longEscape
		}
	}
	return at
}
