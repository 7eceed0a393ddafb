package console

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// readObject checks JSON as a task would, by binding it to a script that takes anything.
func readObject(text string) (json.RawMessage, error) {
	call, err := (&script.Script{Mode: script.ModeOffscreen}).Bind("", json.RawMessage(text), nil)
	if err != nil {
		return nil, err
	}
	return call.Input, nil
}

// readForm reads what the template "form" posted. fieldsOf is given the object as it was shown.
func readForm(l *language, texts labels, posted url.Values, fieldsOf func(shown json.RawMessage) []script.Field) (_ *form, err error) {
	f := &form{labels: texts, AsJSON: posted.Has("json"), shifted: posted.Has("remove")}
	if f.Offered, err = readObject(posted.Get("offered")); err != nil {
		return nil, err
	}
	if f.Typed, err = readObject(posted.Get("json") + posted.Get("typed")); err != nil { // a page has one of the two
		return nil, err
	}
	if posted.Has("held") {
		held, err := readObject(posted.Get("held"))
		if err != nil {
			return nil, err
		}
		if f.Typed, err = presets.Unmask(f.Typed, maskFields(fieldsOf(held), held), held); err != nil {
			return nil, err
		}
	}
	f.fields = fieldsOf(f.Typed)
	reader := formReader{language: l, posted: posted, object: string(f.Typed)}
	if !f.AsJSON {
		if err := reader.read(f.root()); err != nil {
			return nil, err
		}
	}
	if f.Typed, err = readObject(reader.object); err != nil {
		return nil, err
	}
	// A button's change comes after the controls', whose places it may shift.
	if err := reader.resize(f.root()); err != nil {
		return nil, err
	}
	if f.Typed = json.RawMessage(reader.object); posted.Has("view") {
		f.AsJSON = posted.Get("view") == "json"
	}
	f.fields = fieldsOf(f.Typed)
	return f, nil
}

// formReader applies what was posted to an object.
type formReader struct {
	*language
	posted url.Values
	object string
}

func (r *formReader) read(c *control) error {
	if c.Kind != groupKind && c.Kind != listKind {
		return r.readValue(c)
	}
	for _, child := range c.Children {
		if err := r.read(child); err != nil {
			return err
		}
	}
	// A box that was left unticked is an answer too, where one is required.
	for _, child := range c.Children {
		if child.Kind == switchKind && child.Required && child.Origin == "" && valueAt(r.object, c.path).Exists() && !valueAt(r.object, child.path).Exists() {
			r.object = put(r.object, child.path, "false")
		}
	}
	return nil
}

func (r *formReader) readValue(c *control) error {
	text := strings.ReplaceAll(strings.Join(r.posted[c.Key], "\n"), "\r\n", "\n")
	if text == c.Text {
		return nil
	}
	value, err := c.jsonOf(text)
	if err != nil {
		message := r.t("%s is not valid JSON: check its quotes, commas and brackets.", c.Label())
		return &script.Error{Code: script.CodeInvalidInput, Message: message, Fields: []script.FieldError{{Field: c.Path, Message: message}}}
	}
	return r.set(c, c.path, value)
}

// set changes the value at a path, which is c's or lies within it.
func (r *formReader) set(c *control, path []step, value string) error {
	if whole := c.whole; whole != nil && !valueAt(r.object, whole.path).Exists() {
		if strings.Contains(whole.value.Raw, redact.Mask) {
			return r.errMasked(whole)
		}
		r.object = put(r.object, whole.path, whole.value.Raw)
	} else if c.Origin == "preset" && strings.Contains(c.Text, redact.Mask) && strings.Contains(value, redact.Mask) {
		return r.errMasked(c)
	}
	r.object = put(r.object, path, value)
	return nil
}

func (r *formReader) errMasked(c *control) error {
	return refusal.New(r.t("%s comes from the preset and holds a secret, so it cannot be changed in part here. Change it in the preset.", c.Label()))
}

// resize adds an item to a list or removes one, if a button asked for that.
func (r *formReader) resize(c *control) error {
	if c.Kind == listKind && c.Key == r.posted.Get("add") {
		return r.set(c, append(c.path, step{index: len(c.Children), inList: true}), "{}")
	}
	for _, child := range c.Children {
		if c.Kind == listKind && child.Key == r.posted.Get("remove") {
			return r.set(c, child.path, "")
		}
		if err := r.resize(child); err != nil {
			return err
		}
	}
	return nil
}

func valueAt(object string, path []step) gjson.Result {
	value := gjson.Parse(object)
	for _, s := range path {
		value = s.of(value)
	}
	return value
}
