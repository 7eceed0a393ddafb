package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/script"
)

// form edits a JSON object, as controls or as text.
//
// The object is the truth, and travels with the page. A control changes it only if it comes back other
// than it was shown. So a switch to JSON loses nothing, and what a preset gives stays the preset's.
type form struct {
	fields []script.Field
	labels labels
	// Typed is what the person has given, and Offered a preset's masked values.
	Typed, Offered json.RawMessage
	AsJSON         bool
	// Address draws the form again.
	Address string
	// Markable lets the person mark values as secret. Marked are the paths so marked since the page was opened.
	Markable bool
	Marked   []string
	// shifted is set once an item has been removed from a list.
	shifted bool
}

// Controls has a control for each field.
func (f *form) Controls() []*control { return f.root().Children }

func (f *form) root() *control {
	root := &control{Field: script.Field{Fields: f.fields}, Kind: groupKind, ID: "field", Key: "input", markable: f.Markable, shifted: f.shifted, labels: f.labels}
	root.addMembers(layers{typed: gjson.ParseBytes(f.Typed), preset: gjson.ParseBytes(f.Offered)})
	return root
}

// Unlisted names the typed values that no control shows.
func (f *form) Unlisted() (names []string) {
	for key := range gjson.ParseBytes(f.Typed).ForEach {
		if !slices.ContainsFunc(f.fields, func(field script.Field) bool { return field.Name == key.Str }) {
			names = append(names, key.Str)
		}
	}
	return names
}

// layers are the values that one place gets from each origin. The first that exists wins.
type layers struct{ typed, preset, implied gjson.Result }

func (l layers) effective() (_ gjson.Result, origin string) {
	switch {
	case l.typed.Exists():
		return l.typed, "typed"
	case l.preset.Exists():
		return l.preset, "preset"
	case l.implied.Exists():
		return l.implied, "default"
	default:
		return gjson.Result{}, ""
	}
}

// control shows one field.
type control struct {
	script.Field
	Kind controlKind
	// ID is the element's, Key its name in the form, and Path the field's name in a validation error.
	ID, Key, Path string
	// Text is the value as shown, and Origin where it came from.
	Text, Origin string
	// Fallback is what holds if the control is left empty.
	Fallback, FallbackOrigin string
	// Kept is set for a secret that has a value, which the page does not get.
	Kept     bool
	Children []*control

	markable, shifted bool
	labels            labels
	path              []step
	value             gjson.Result
	// whole, if set, is a list or an object around this one that must be typed in as a whole before a part can change.
	whole *control
}

func (c *control) Label() string { return cmp.Or(c.Title, c.Name) }

func (c *control) addMembers(l layers) {
	typed, preset, implied := l.typed.Map(), l.preset.Map(), l.implied.Map()
	for _, f := range c.Fields {
		c.add(f, step{name: f.Name}, layers{typed[f.Name], preset[f.Name], implied[f.Name]})
	}
}

func (c *control) add(f script.Field, at step, l layers) {
	child := &control{
		Field: f, ID: fmt.Sprintf("%s-%d", c.ID, len(c.Children)), Key: c.Key + "/" + url.QueryEscape(at.String()),
		Path: strings.TrimPrefix(c.Path+"."+at.String(), "."), path: append(slices.Clip(c.path), at), whole: c.whole, markable: c.markable,
		shifted: c.shifted, labels: c.labels,
	}
	child.Title, child.Description = c.labels.Of(f.Title), c.labels.Of(f.Description)
	c.Children = append(c.Children, child)
	if !l.implied.Exists() {
		l.implied = gjson.ParseBytes(f.Default)
	}
	if f.IsFile() || f.Item != nil && f.Item.IsFile() { // neither a preset nor a default gives a file
		l = layers{typed: l.typed}
	}
	if text := l.preset.Str; slices.Contains([]string{"integer", "number", "boolean"}, f.Type) && gjson.Valid(text) {
		l.preset = gjson.Parse(text) // as a task reads it
	}
	child.value, child.Origin = l.effective()
	child.Kept = child.value.Str == redact.Mask
	child.Kind = kindOf(f, child.value)
	child.Text = child.textOf(child.value)
	var fallback gjson.Result
	fallback, child.FallbackOrigin = layers{preset: l.preset, implied: l.implied}.effective()
	child.Fallback = child.textOf(fallback)

	switch child.Kind {
	case listKind:
		if child.Origin == "default" || child.Origin == "preset" {
			child.whole = cmp.Or(child.whole, child)
		}
		child.addItems()
	case groupKind: // a preset's object is merged by member, but a default holds only while no other object does
		if child.Origin == "default" {
			child.whole = cmp.Or(child.whole, child)
		} else {
			l.implied = gjson.Result{}
		}
		child.addMembers(l)
	default:
	}
}

func (c *control) addItems() {
	for i, item := range c.value.Array() {
		l := map[string]layers{"typed": {typed: item}, "preset": {preset: item}, "default": {implied: item}}[c.Origin]
		c.add(*c.Item, step{index: i, inList: true}, l)
	}
}
