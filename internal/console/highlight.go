package console

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/feedwright/feedwright/internal/kit/jstoken"
	"github.com/feedwright/feedwright/script"
)

// maxColoured is the longest source that gets colours and numbered lines. Beyond it they would bring a browser to a crawl.
const maxColoured = 200 << 10

// line is one line of source or of a diff. Class, here and in a span, is a CSS class.
type line struct {
	Number int
	Class  string
	Spans  []span
}

type span struct{ Class, Text string }

var (
	lineBreak = regexp.MustCompile(`\r\n?|\n`)
	// unseen characters can make code read as other than it runs: U+2028 ends a comment, and U+202E turns text around.
	unseen = regexp.MustCompile(`[\p{Cf}\p{Zl}\p{Zp}\x00-\x08\x0b\x0c\x0e-\x1f\x7f]`)
)

func reveal(text string) string {
	return unseen.ReplaceAllStringFunc(text, func(character string) string { return fmt.Sprintf("⟨%U⟩", []rune(character)[0]) })
}

// highlight cuts source into coloured lines, with the same lexer that found its risks.
func highlight(source string, risks []script.Risk) []line {
	if len(source) > maxColoured {
		return []line{{Number: 1, Spans: []span{{Text: reveal(source)}}}}
	}
	lines := []line{{Number: 1}}
	add := func(class, text string) {
		for i, part := range lineBreak.Split(text, -1) {
			if i > 0 {
				lines = append(lines, line{Number: len(lines) + 1})
			}
			if last := &lines[len(lines)-1]; part != "" {
				last.Spans = append(last.Spans, span{class, reveal(part)})
			}
		}
	}
	between := func(text string) {
		if strings.Contains(text, "/") {
			add("comment", text)
		} else {
			add("", text)
		}
	}
	done := 0
	for token := range jstoken.All(source) {
		start := max(done, token.End-len(token.Text))
		between(source[done:start])
		add(classOf(token), source[start:token.End])
		done = token.End
	}
	between(source[done:])
	for _, risk := range risks {
		if risk.Line >= 1 && risk.Line <= len(lines) {
			lines[risk.Line-1].Class = "risky"
		}
	}
	return lines
}

func classOf(token jstoken.Token) string {
	switch token.Kind {
	case js.StringToken, js.RegExpToken, js.TemplateToken, js.TemplateStartToken, js.TemplateMiddleToken, js.TemplateEndToken:
		return "string"
	case js.AsyncToken, js.LetToken, js.OfToken:
		return "keyword"
	default:
	}
	if js.IsNumeric(token.Kind) {
		return "number"
	} else if js.IsReservedWord(token.Kind) {
		return "keyword"
	}
	return ""
}

// diffLines colours a unified diff, less the two lines that name its files.
func diffLines(diff string) (lines []line) {
	classes := map[byte]string{'+': "added", '-': "removed", '@': "hunk"}
	for i, text := range strings.Split(diff, "\n") {
		if i >= 2 && text != "" {
			lines = append(lines, line{Class: classes[text[0]], Spans: []span{{Text: reveal(strings.ReplaceAll(text, "\r", "⟨CR⟩"))}}})
		}
	}
	return lines
}
