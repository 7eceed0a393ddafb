package script

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/script/internal/jsontree"
	"github.com/feedwright/feedwright/script/internal/schema"
)

// Secrets lists the values of the input and variables that belong in no log, error or report:
// those whose name says so (apiKey, Authorization, pwd, 密码), those for which the tool's or a
// template's schema says writeOnly or format "password", and those marked with [WithSecrets].
func (c *Call) Secrets() []string { return c.findSecrets().values }

// SecretFields lists the names of the fields that hold the [Call.Secrets].
// A secret too short to search for can still be masked where it stands under such a name.
func (c *Call) SecretFields() []string { return c.findSecrets().fields }

// MaskedInput returns the input as a report may show it.
func (c *Call) MaskedInput() json.RawMessage {
	found := c.findSecrets()
	return redact.New(found.values...).JSON(found.maskedInput.JSON())
}

// MaskSecrets masks in a JSON object what is secret by its name, or is at one of the marked paths (see [WithSecrets]).
func MaskSecrets(values json.RawMessage, marked []string) json.RawMessage {
	return (&Call{Script: &Script{}, Tool: &Tool{}, Input: values, Marked: marked}).MaskedInput()
}

// SecretPaths lists the paths in a JSON object, for [WithSecrets], that a schema of any of the scripts makes secret.
func SecretPaths(values json.RawMessage, scripts ...*Script) []string {
	var shapes []schema.Shape
	for _, s := range scripts {
		shapes = append(shapes, s.templateShapes()...)
		for _, tool := range s.Tools {
			shapes = append(shapes, tool.input.Root())
		}
	}
	object, _ := jsontree.Parse(values, math.MaxInt) // what is not JSON has no paths
	var found secrets
	found.take(object, nil, shapes, false)
	slices.Sort(found.paths)
	return slices.Compact(found.paths)
}

func (s *Script) templateShapes() (shapes []schema.Shape) {
	for _, template := range s.Templates {
		shapes = append(shapes, template.schema.Root())
	}
	return shapes
}

type secrets struct {
	marked         map[string]bool
	values, fields []string
	// paths are the outermost that a schema makes secret.
	paths       []string
	maskedInput *jsontree.Value
}

func (c *Call) findSecrets() secrets {
	// Bind wrote both. Defaults may have nested the input beyond its limit.
	input, _ := jsontree.Parse(c.Input, math.MaxInt)
	variables, _ := jsontree.Parse(c.Variables, math.MaxInt)
	shapes := append(c.Script.templateShapes(), c.Tool.input.Root())
	found := secrets{maskedInput: input, marked: map[string]bool{}}
	for _, path := range c.Marked {
		found.marked[path] = true
	}
	found.take(input, nil, shapes, false)
	found.take(variables, nil, shapes, false)
	slices.Sort(found.values)
	slices.Sort(found.fields)
	found.values, found.fields = slices.Compact(found.values), slices.Compact(found.fields)
	return found
}

// take moves the secrets out of value, which the shapes describe, and leaves masks in their place.
func (s *secrets) take(value *jsontree.Value, path []string, shapes []schema.Shape, secret bool) {
	if !secret && slices.ContainsFunc(shapes, schema.Shape.IsSecret) {
		secret, s.paths = true, append(s.paths, strings.Join(path, "."))
	}
	secret = secret || len(s.marked) > 0 && s.marked[strings.Join(path, ".")]
	inner := make([]schema.Shape, len(shapes))
	for name, member := range value.Members() {
		for i, shape := range shapes {
			inner[i] = shape.Member(name)
		}
		s.take(member, append(path, name), inner, secret || redact.IsSecretName(name))
	}
	for index, item := range value.Items() {
		for i, shape := range shapes {
			inner[i] = shape.Item(index)
		}
		s.take(item, path, inner, secret)
	}
	if kind := value.Kind(); secret && len(path) > 0 && value.Text() != "" && (kind == jsontree.String || kind == jsontree.Number) {
		s.values, s.fields = append(s.values, value.Text()), append(s.fields, path[len(path)-1])
		value.Overwrite(redact.Mask)
	}
}
