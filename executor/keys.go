package executor

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

const shiftModifier = 8

var modifiers = map[string]int64{"alt": 1, "control": 2, "ctrl": 2, "meta": 4, "shift": shiftModifier, "controlormeta": commandKey()}

// commandKey is the modifier of the system's shortcuts.
func commandKey() int64 {
	if runtime.GOOS == "darwin" {
		return 4
	}
	return 2
}

var modifierKeys = map[int64]input.DispatchKeyEventParams{
	1: {Key: "Alt", Code: "AltLeft", WindowsVirtualKeyCode: 18}, 2: {Key: "Control", Code: "ControlLeft", WindowsVirtualKeyCode: 17},
	4: {Key: "Meta", Code: "MetaLeft", WindowsVirtualKeyCode: 91}, shiftModifier: {Key: "Shift", Code: "ShiftLeft", WindowsVirtualKeyCode: 16},
}

// modifierEvents presses the named modifiers one after another, and releases them.
func modifierEvents(names []string) (press, release []input.DispatchKeyEventParams, err error) {
	var held int64
	for _, name := range names {
		modifier := modifiers[strings.ToLower(name)]
		if modifier == 0 {
			return nil, nil, fmt.Errorf("%q is no modifier: choose from Alt, Control, ControlOrMeta, Meta and Shift", name)
		}
		down, up := modifierKeys[modifier], modifierKeys[modifier]
		up.Type, up.Modifiers = "keyUp", held
		held |= modifier
		down.Type, down.Modifiers = "rawKeyDown", held
		press, release = append(press, down), slices.Insert(release, 0, up)
	}
	return press, release, nil
}

// namedKeys holds the keys that are no single character, by their names in lower case.
var namedKeys = sync.OnceValue(func() map[string]*kb.Key {
	named := map[string]*kb.Key{"space": kb.Keys[' '], "esc": kb.Keys['\x1b']}
	for _, key := range kb.Keys {
		if utf8.RuneCountInString(key.Key) > 1 {
			named[strings.ToLower(key.Key)] = key
		} else if key.Print && key.Shift {
			named["shift+"+strings.ToLower(key.Code)] = key
		} else if key.Print && len(key.Code) > 1 {
			named[strings.ToLower(key.Code)] = key // KeyA, Digit1
		}
	}
	return named
})

// keyEvents turns "Enter", "a" or "Control+Shift+Tab" into a press and a release.
func keyEvents(chord string) ([]input.DispatchKeyEventParams, error) {
	var held int64
	var names []string
	name := chord
	for {
		modifier, rest, _ := strings.Cut(name, "+")
		if rest == "" || modifiers[strings.ToLower(modifier)] == 0 {
			break
		}
		held, name = held|modifiers[strings.ToLower(modifier)], rest
		names = append(names, modifier)
	}
	typing := held&^shiftModifier == 0

	key := namedKeys()[strings.ToLower(name)]
	if key != nil && key.Print && held&shiftModifier != 0 {
		key = cmp.Or(namedKeys()["shift+"+strings.ToLower(name)], key)
	}
	if utf8.RuneCountInString(name) == 1 {
		if held == shiftModifier {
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
	if modifier, ok := modifierKeys[modifiers[strings.ToLower(name)]]; ok { // kb has the codes of the left keys, which pages do not see
		key = &kb.Key{Key: modifier.Key, Code: modifier.Code, Windows: modifier.WindowsVirtualKeyCode}
	}
	if key.Shift && typing { // Control+A has no Shift in it
		held |= shiftModifier
	}
	up := input.DispatchKeyEventParams{Type: "keyUp", Modifiers: held, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
	down := up
	if down.Type = "rawKeyDown"; typing && key.Text != "" {
		down.Type, down.Text = "keyDown", key.Text
	}
	press, release, err := modifierEvents(names)
	return slices.Concat(press, []input.DispatchKeyEventParams{down, up}, release), err
}
