package translate

import (
	"strconv"
	"strings"
)

// match returns the text of each of e's arguments, if e's format could have made text.
func (t *translator) match(e entry, text string) ([]string, bool) {
	rest, ok := strings.CutPrefix(text, e.prefix)
	if !ok || len(e.arguments) == 0 {
		return nil, ok && rest == ""
	}
	if !strings.HasSuffix(rest, e.arguments[len(e.arguments)-1].until) {
		return nil, false
	}
	return t.capture(e.arguments, rest)
}

// capture gives each argument the shortest text that lets the others match.
func (t *translator) capture(arguments []argument, text string) ([]string, bool) {
	a := arguments[0]
	if len(arguments) == 1 {
		value, ok := strings.CutSuffix(text, a.until)
		return []string{value}, ok && t.accepts(a, value)
	}
	for end := 0; end <= len(text); end++ {
		skipped := strings.Index(text[end:], a.until)
		if skipped < 0 || !t.afford(text) {
			break
		}
		end += skipped
		if endsInsideQuotes(a, text[:end]) || !t.accepts(a, text[:end]) {
			continue
		}
		if others, ok := t.capture(arguments[1:], text[end+len(a.until):]); ok {
			return append([]string{text[:end]}, others...), true
		}
	}
	return nil, false
}

// endsInsideQuotes keeps data such as click("a: b") in one piece.
func endsInsideQuotes(a argument, value string) bool {
	return a.verb != 'q' && a.section == "" && (strings.Count(value, `"`)-strings.Count(value, `\"`))%2 == 1
}

func (t *translator) accepts(a argument, value string) bool {
	switch {
	case a.verb == 'd' || a.verb == 'f':
		return value != "" && strings.Trim(value, "-.0123456789") == ""
	case a.verb == 'q' && !strings.HasPrefix(value, "["): // %q of a slice is in brackets
		quoted, err := strconv.QuotedPrefix(value)
		return err == nil && quoted == value
	case a.required:
		return t.find(a.section, value) != ""
	case a.oneWord:
		return value != "" && !strings.Contains(value, " ")
	default:
		// Or the last argument of one message would swallow the rest of a list.
		return a.section == messages || !strings.Contains(value, separator)
	}
}
