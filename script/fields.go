package script

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/script/internal/jsontree"
	"github.com/feedwright/feedwright/script/internal/schema"
)

// A Field is one property of a schema, for help texts and forms.
type Field struct {
	Name, Title, Description string
	// Type is JSON Schema's name for it, null aside; "" if the schema allows several, or any.
	// Format is such as "date".
	Type, Format     string
	Required, Secret bool
	Default          json.RawMessage // nil if there is none
	Enum             []json.RawMessage
	Fields           []Field // an object's own
	// Item describes an array's items. It has no name, and no Item of its own.
	Item *Field
}

// Fields lists the tool's input fields in their declared order.
func (t *Tool) Fields() []Field { return fields(t.input.Root(), false, &schema.Unfolding{}) }

// Fields lists the template's fields in their declared order.
func (t *Template) Fields() []Field { return fields(t.schema.Root(), false, &schema.Unfolding{}) }

func fields(object schema.Shape, secret bool, walk *schema.Unfolding) []Field {
	var all []Field
	walk.Enter(object, func() {
		required := object.Required()
		for _, name := range object.Properties() {
			shape := object.Member(name)
			f := describeField(shape, secret || redact.IsSecretName(name), walk)
			f.Name, f.Required = name, slices.Contains(required, name)
			if f.Type == "array" {
				f.Item = new(describeField(shape.Item(0), f.Secret, walk))
			}
			all = append(all, f)
		}
	})
	return all
}

func describeField(shape schema.Shape, secret bool, walk *schema.Unfolding) Field {
	f := Field{
		Title: shape.Annotation("title"), Description: shape.Annotation("description"), Format: shape.Annotation("format"),
		Secret: secret || shape.IsSecret(), Default: shape.Default().JSON(),
	}
	if types := slices.DeleteFunc(shape.Types(), func(name string) bool { return name == "null" }); len(types) == 1 {
		f.Type = types[0]
	}
	if shape.IsFile() {
		f.Format = schema.FormatFile
	}
	for _, choice := range shape.Choices() {
		f.Enum = append(f.Enum, choice.JSON())
	}
	f.Fields = fields(shape, f.Secret, walk)
	return f
}

// Assign returns input, which may be empty, with the field at a dotted path set from typed text:
// a command line's FIELD=VALUE, a form's field or a spreadsheet's cell.
//
// The text stays as it is, leading zeros and all, where the schema allows a string or names no
// type; only a choice in another letter case, or a "date" or "date-time", is spelled as the schema
// has it. Otherwise it is read as a number (also 1,299.50, ¥12 or 15%), as true or false (also 1, yes
// or 是), as a list (a,b), or as JSON for an array or an object. Other rules are left to [Script.Bind].
func (t *Tool) Assign(input json.RawMessage, path, text string) (json.RawMessage, error) {
	return t.AssignAll(input, Assignment{path, text})
}

// An Assignment is typed text for the field at a dotted path.
type Assignment struct{ Path, Text string }

// AssignAll is [Tool.Assign] for several fields, such as a row's, and parses the input only once.
func (t *Tool) AssignAll(input json.RawMessage, assignments ...Assignment) (json.RawMessage, error) {
	return assignAll(t.input.Root(), input, assignments...)
}

// Assign is [Tool.Assign] for a preset's values.
func (t *Template) Assign(values json.RawMessage, path, text string) (json.RawMessage, error) {
	return assignAll(t.schema.Root(), values, Assignment{path, text})
}

func assignAll(shape schema.Shape, input json.RawMessage, assignments ...Assignment) (json.RawMessage, error) {
	root, err := parseObject("the input", input)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, a := range assignments {
		if err := assign(shape, root, a.Path, a.Text); err != nil {
			return nil, err
		}
		if size += len(a.Text); size > MaxInputSize {
			return nil, errTooLarge("the input")
		}
	}
	return root.JSON(), nil
}

func assign(shape schema.Shape, root *jsontree.Value, path, text string) error {
	switch {
	case len(text) > MaxInputSize:
		return errTooLarge(path)
	case strings.Count(path, ".") >= maxInputDepth:
		return errorf(CodeInvalidInput, "a field is nested deeper than the limit of %d levels: flatten it", maxInputDepth)
	case !utf8.ValidString(path) || !utf8.ValidString(text):
		return invalidField(path, "type", "is not UTF-8 text: give it in that encoding")
	}

	object, name := root, path
	// A declared name may have dots of its own.
	for !shape.Declares(name) && strings.Contains(name, ".") {
		parent, rest, _ := strings.Cut(name, ".")
		if parent == "" || rest == "" {
			return invalidField(path, "properties", "is not a field's path: write it like filter.min")
		}
		if kind := object.Get(parent).Kind(); kind == "" || kind == jsontree.Null {
			object.Set(parent, jsontree.NewObject())
		} else if kind != jsontree.Object {
			return invalidField(path, "type", fmt.Sprintf("cannot be set, since %s is not an object: give %[1]s as a whole", parent))
		}
		object, shape, name = object.Get(parent), shape.Member(parent), rest
	}
	value, err := shape.Member(name).Convert(text, maxInputDepth)
	if err != nil {
		return invalidField(path, "type", err.Error())
	}
	object.Set(name, value)
	return nil
}
