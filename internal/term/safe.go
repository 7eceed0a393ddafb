// Package term writes for people at a terminal, and keeps what scripts and pages say from acting on it.
package term

import (
	"fmt"
	"strings"
	"unicode"
)

// Safe spells out each character that could command a terminal or reorder the text around it.
// Line breaks and tabs stay.
func Safe(text string) string {
	return escape(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) bool {
		return r != '\n' && r != '\t' && isUnsafe(r)
	})
}

// Line is [Safe] for text that must stay on one line: each run of white space becomes one space.
func Line(text string) string {
	return Safe(strings.Join(strings.Fields(text), " "))
}

func isUnsafe(r rune) bool {
	if r < 0x2000 {
		return unicode.IsControl(r) || r == '\u061c'
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// escape writes the chosen characters as \uXXXX, which is also their spelling in a JSON string.
func escape(text string, chosen func(rune) bool) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, chosen) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if chosen(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
