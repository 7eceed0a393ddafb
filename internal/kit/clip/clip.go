// Package clip shortens text to a size in bytes, between whole characters.
package clip

import "unicode/utf8"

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
