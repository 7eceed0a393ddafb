package plainjson

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/feedwright/feedwright/internal/kit/clip"
)

// A Stream is a value for [Pieces] whose long parts are never copied whole, as encoding/json would do
// several times. Its methods return placeholders, to be put into Value. A short part is returned as it is.
type Stream struct {
	Value any
	// mark begins each placeholder. It is random, so that no other text can pass for one.
	mark string
	long []iter.Seq[[]byte]
}

func (s *Stream) placeholder(pieces iter.Seq[[]byte]) string {
	if s.mark == "" {
		s.mark = rand.Text()
	}
	s.long = append(s.long, pieces)
	return s.mark + strconv.Itoa(len(s.long)-1)
}

// Raw stands for valid JSON.
func (s *Stream) Raw(value json.RawMessage) json.RawMessage {
	if len(value) <= PieceSize || bytes.ContainsRune(value, '\n') { // the encoder puts that on one line
		return value
	}
	return Quote(s.placeholder(clip.Pieces([]byte(value), PieceSize)))
}

// Text stands for a string.
func (s *Stream) Text(text string) string { return streamText(s, text) }

// TextBytes stands for content as a string.
func (s *Stream) TextBytes(content []byte) string { return streamText(s, content) }

func streamText[T string | []byte](s *Stream, text T) string {
	if len(text) <= PieceSize {
		return string(text)
	}
	return s.placeholder(inQuotes(clip.Pieces(text, PieceSize), func(buffer []byte, piece T) []byte {
		buffer, _ = jsontext.AppendQuote(buffer, piece) // what is no character becomes U+FFFD, as in encoding/json
		return append(buffer[:0], buffer[1:len(buffer)-1]...)
	}))
}

// Base64 stands for content as a string of standard base64.
func (s *Stream) Base64(content []byte) string {
	if len(content) <= PieceSize {
		return base64.StdEncoding.EncodeToString(content)
	}
	return s.placeholder(inQuotes(slices.Chunk(content, PieceSize/4*3), base64.StdEncoding.AppendEncode))
}

// inQuotes gives encode an empty buffer for each piece.
func inQuotes[T any](pieces iter.Seq[T], encode func(buffer []byte, piece T) []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !yield([]byte{'"'}) {
			return
		}
		var buffer []byte
		for piece := range pieces {
			if buffer = encode(buffer[:0], piece); !yield(buffer) {
				return
			}
		}
		yield([]byte{'"'})
	}
}

// Pieces is [Marshal] in pieces of whole characters, for any value or a [*Stream].
// Each piece is valid only until the next. They can be read more than once.
func Pieces(value any) (iter.Seq[[]byte], error) {
	s, ok := value.(*Stream)
	if !ok {
		s = &Stream{Value: value}
	}
	encoded, err := Marshal(s.Value)
	if err != nil {
		return nil, err
	}
	between := [][]byte{encoded}
	if s.mark != "" {
		between = bytes.Split(encoded, []byte(`"`+s.mark))
	}
	parts := []iter.Seq[[]byte]{clip.Pieces(between[0], PieceSize)}
	for _, text := range between[1:] {
		digits, rest, _ := bytes.Cut(text, []byte(`"`))
		number, err := strconv.Atoi(string(digits))
		if err != nil {
			return nil, err
		}
		parts = append(parts, s.long[number], clip.Pieces(rest, PieceSize))
	}
	return func(yield func([]byte) bool) {
		for _, part := range parts {
			for piece := range part {
				if !yield(piece) {
					return
				}
			}
		}
	}, nil
}

// Write writes all the pieces, and returns their size.
func Write(w io.Writer, pieces iter.Seq[[]byte]) (size int, err error) {
	for piece := range pieces {
		if _, err := w.Write(piece); err != nil {
			return size, err
		}
		size += len(piece)
	}
	return size, nil
}
