package script

import (
	"slices"
	"strings"
	"unicode"
)

const (
	headerStart = "==UserScript=="
	headerEnd   = "==/UserScript=="
)

// A directive is one "// @key value" line.
type directive struct {
	key, value string
	line       int
	// continued is set if the next line that is not blank is no directive, and so may be its rest.
	continued bool
}

// readHeader returns the metadata block's directives and its first line.
func (p *parser) readHeader() (directives []directive, start int, ok bool) {
	lines := splitLines(p.Source)
	start = slices.IndexFunc(lines, func(line string) bool {
		text, isComment := commentText(line)
		return isComment && text == headerStart
	}) + 1
	if start == 0 {
		p.failf(1, "this is not a userscript: begin it with a block from // %s to // %s", headerStart, headerEnd)
		return nil, 0, false
	}
	for i, line := range lines[start:] {
		text, isComment := commentText(line)
		switch {
		case isComment && text == headerEnd:
			return directives, start, true
		case isComment && strings.HasPrefix(text, "@"):
			d := directive{key: text[1:], line: start + i + 1}
			if space := strings.IndexFunc(d.key, unicode.IsSpace); space >= 0 {
				d.key, d.value = d.key[:space], strings.TrimSpace(d.key[space:])
			}
			directives = append(directives, d)
		case text != "" && len(directives) > 0:
			directives[len(directives)-1].continued = true
		}
	}
	p.failf(start, "the metadata block never ends: close it with // %s", headerEnd)
	return nil, 0, false
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func splitLines(text string) []string {
	return strings.Split(lineEnds.Replace(text), "\n")
}

func commentText(line string) (text string, isComment bool) {
	// Joining files leaves a byte-order mark in the middle.
	text, isComment = strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")), "//")
	return strings.TrimSpace(text), isComment
}
