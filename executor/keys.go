package executor

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

const shiftModifier = 8

var modifiers = map[string]int64{"alt": 1, "control": 2, "ctrl": 2, "meta": 4, "shift": shiftModifier}

// namedKeys holds the keys that are no single character, by their names in lower case.
var namedKeys = sync.OnceValue(func() map[string]*kb.Key {
	named := map[string]*kb.Key{"space": kb.Keys[' '], "esc": kb.Keys['\x1b']}
	for _, key := range kb.Keys {
		if utf8.RuneCountInString(key.Key) > 1 {
			named[strings.ToLower(key.Key)] = key
		}
	}
	return named
})

// keyEvents turns "Enter", "a" or "Control+Shift+Tab" into a press and a release.
func keyEvents(chord string) ([]input.DispatchKeyEventParams, error) {
	var held int64
	name := chord
	for {
		modifier, rest, _ := strings.Cut(name, "+")
		if rest == "" || modifiers[strings.ToLower(modifier)] == 0 {
			break
		}
		held, name = held|modifiers[strings.ToLower(modifier)], rest
	}
	typing := held&^shiftModifier == 0

	key := namedKeys()[strings.ToLower(name)]
	if utf8.RuneCountInString(name) == 1 {
		if !typing {
			name = strings.ToLower(name) // Control+A has no Shift in it
		} else if held != 0 {
			name = strings.ToUpper(name)
		}
		character, _ := utf8.DecodeRuneInString(name)
		if key = kb.Keys[character]; key == nil {
			key = &kb.Key{Key: name, Text: name}
		}
	}
	if key == nil {
		return nil, fmt.Errorf("%q is no key: write one character, or a name such as Enter, Tab, Escape, ArrowDown or Control+A", chord)
	}
	if key.Shift {
		held |= shiftModifier
	}
	up := input.DispatchKeyEventParams{Type: "keyUp", Modifiers: held, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
	down := up
	if down.Type = "rawKeyDown"; typing && key.Text != "" {
		down.Type, down.Text = "keyDown", key.Text
	}
	return []input.DispatchKeyEventParams{down, up}, nil
}
