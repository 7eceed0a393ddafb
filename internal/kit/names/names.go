// Package names checks the names that users give to what they store.
package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// Check refuses a name that could not be typed again or shown on one line. kind is such as "preset".
func Check(kind, name string) error {
	const maxLength = 100
	switch {
	case name == "":
		return refusal.Errorf("a %s needs a name", kind)
	case !utf8.ValidString(name):
		return refusal.Errorf("a %s's name must be UTF-8 text", kind)
	case utf8.RuneCountInString(name) > maxLength:
		return refusal.Errorf("a %s's name is longer than the limit of %d characters", kind, maxLength)
	case strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return refusal.Errorf("the %s name %q has a control or invisible character: remove it", kind, name)
	case name != strings.TrimSpace(name):
		return refusal.Errorf("the %s name %q begins or ends with a space: remove it", kind, name)
	}
	return nil
}
