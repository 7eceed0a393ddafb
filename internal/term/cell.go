package term

import (
	"encoding/json"
	"iter"
	"strings"
	"unicode"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// A cell is a text, or else a JSON value. It is read in pieces, since it may be as long as a whole result.
type cell struct {
	text  string
	value json.RawMessage
}

func textCells(texts []string) []cell {
	cells := make([]cell, len(texts))
	for i, text := range texts {
		cells[i].text = text
	}
	return cells
}

// pieces yields the text, a string without its quotes, or any other value as JSON.
func (c cell) pieces(yield func(string) bool) {
	if c.value == nil {
		clip.Pieces(c.text, plainjson.PieceSize)(yield)
		return
	}
	for piece := range plainjson.TextPieces(c.value) {
		if !yield(string(piece)) {
			return
		}
	}
}

// line yields the cell as [Line] would write it.
func (c cell) line() iter.Seq[string] {
	return func(yield func(string) bool) {
		started, afterSpace := false, false
		for piece := range c.pieces {
			words := Line(piece)
			if words != "" && started && (afterSpace || strings.TrimLeftFunc(piece, unicode.IsSpace) != piece) {
				words = " " + words
			}
			started, afterSpace = started || words != "", strings.TrimRightFunc(piece, unicode.IsSpace) != piece
			if words != "" && !yield(words) {
				return
			}
		}
	}
}

// start is the cell's line, or more of it than any terminal is wide.
func (c cell) start() (text string, whole bool) {
	const size = 16 << 10
	for piece := range c.line() {
		if text += piece; len(text) > size {
			return clip.Prefix(text, size), false
		}
	}
	return text, true
}
