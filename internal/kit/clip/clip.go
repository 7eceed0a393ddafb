// Package clip shortens text to a size in bytes, between whole characters.
package clip

import (
	"cmp"
	"iter"
	"unicode/utf8"
)

// Boundary moves an offset back to where a character begins, or to the end of the text.
func Boundary[T ~string | ~[]byte](text T, offset int) int {
	if offset >= len(text) {
		return len(text)
	}
	for offset > 0 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

// Prefix is as much of text as fits in size.
func Prefix(text string, size int) string { return text[:Boundary(text, size)] }

// Ellipsis is [Prefix], followed by "…" if that is not the whole text.
func Ellipsis(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return Prefix(text, size) + "…"
}

// Pieces yields all of text, at most size bytes at a time. Only bytes that are not UTF-8 are cut anywhere.
func Pieces[T ~string | ~[]byte](text T, size int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for rest := text; len(rest) > 0; {
			end := cmp.Or(Boundary(rest, size), size)
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
