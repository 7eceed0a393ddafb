package script

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/script/internal/jsontree"
	"github.com/feedwright/feedwright/script/internal/schema"
)

// Secrets lists the values of the input and variables that belong in no log, error or report:
// those under a name with the whole word token, secret, password, key, cookie or auth, and those
// for which the tool's or a template's schema says writeOnly or format "password".
func (c *Call) Secrets() []string { return c.findSecrets().values }

// SecretFields lists the names of the fields that hold the [Call.Secrets].
// A secret too short to search for can still be masked where it stands under such a name.
func (c *Call) SecretFields() []string { return c.findSecrets().fields }

// MaskedInput returns the input as a report may show it.
func (c *Call) MaskedInput() json.RawMessage {
	found := c.findSecrets()
	return redact.New(found.values...).JSON(found.maskedInput.JSON())
}

type secrets struct {
	values, fields []string
	maskedInput    *jsontree.Value
}

func (c *Call) findSecrets() secrets {
	// Bind wrote both. Defaults may have nested the input beyond its limit.
	input, _ := jsontree.Parse(c.Input, math.MaxInt)
	variables, _ := jsontree.Parse(c.Variables, math.MaxInt)
	shapes := []schema.Shape{c.Tool.input.Root()}
	for _, template := range c.Script.Templates {
		shapes = append(shapes, template.schema.Root())
	}
	found := secrets{maskedInput: input}
	found.take(input, "", shapes, false)
	found.take(variables, "", shapes, false)
	slices.Sort(found.values)
	slices.Sort(found.fields)
	found.values, found.fields = slices.Compact(found.values), slices.Compact(found.fields)
	return found
}

// take moves the secrets out of value, which the shapes describe, and leaves masks in their place.
func (s *secrets) take(value *jsontree.Value, field string, shapes []schema.Shape, secret bool) {
	secret = secret || slices.ContainsFunc(shapes, schema.Shape.IsSecret)
	inner := make([]schema.Shape, len(shapes))
	for name, member := range value.Members() {
		for i, shape := range shapes {
			inner[i] = shape.Member(name)
		}
		s.take(member, name, inner, secret || redact.IsSecretName(name))
	}
	for index, item := range value.Items() {
		for i, shape := range shapes {
			inner[i] = shape.Item(index)
		}
		s.take(item, field, inner, secret)
	}
	if kind := value.Kind(); secret && value.Text() != "" && (kind == jsontree.String || kind == jsontree.Number) {
		s.values, s.fields = append(s.values, value.Text()), append(s.fields, field)
		value.Overwrite(redact.Mask)
	}
}
