package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/feedwright/feedwright/script/internal/jsontree"
)

// A Shape is all that a schema says of one place in a value, gathered through $ref, allOf and
// the alternatives. The zero Shape says nothing.
type Shape struct {
	schema *Schema
	parts  []part
}

// Root returns the shape of the whole value.
func (s *Schema) Root() Shape {
	shape := Shape{schema: s}
	if s != nil {
		shape.add(false, s.root)
	}
	return shape
}

func (s *Shape) add(alternative bool, schemas ...*jsonschema.Schema) {
	for _, compiled := range schemas {
		if compiled == nil || s.has(compiled) {
			continue
		}
		p := s.schema.parts[compiled]
		p.alternative = alternative
		s.parts = append(s.parts, p)
		s.add(alternative, p.Ref)
		s.add(alternative, p.AllOf...)
		s.add(true, p.AnyOf...)
		s.add(true, p.OneOf...)
		s.add(true, p.Then, p.Else)
	}
}

func (s Shape) has(compiled *jsonschema.Schema) bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return p.Schema == compiled })
}

// Member returns the shape of an object's member, declared or not.
func (s Shape) Member(name string) Shape {
	member := Shape{schema: s.schema}
	for _, p := range s.parts {
		if declared := p.Properties[name]; declared != nil {
			member.add(p.alternative, declared)
			continue
		}
		rule, _ := p.AdditionalProperties.(*jsonschema.Schema)
		for names, schema := range p.PatternProperties {
			if names, ok := names.(*pattern); ok && names.describes(name) {
				member.add(p.alternative, schema)
				rule = nil
			}
		}
		member.add(p.alternative, rule)
	}
	return member
}

// Item returns the shape of an array's item.
func (s Shape) Item(i int) Shape {
	item := Shape{schema: s.schema}
	for _, p := range s.parts {
		first, rule := p.items()
		if i < len(first) {
			rule = first[i]
		}
		item.add(p.alternative, rule)
	}
	return item
}

// Properties lists the declared properties in their written order.
func (s Shape) Properties() []string {
	var names []string
	for i, p := range s.parts {
		for name := range p.written.Get("properties").Members() {
			if p.Properties[name] != nil && !(Shape{parts: s.parts[:i]}).Declares(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Declares reports whether name is a declared property.
func (s Shape) Declares(name string) bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return p.Properties[name] != nil })
}

// Required lists the members that an object must have.
func (s Shape) Required() []string {
	var names []string
	for _, p := range s.parts {
		if !p.alternative {
			names = append(names, p.Required...)
		}
	}
	return names
}

// Types lists the types that are named.
func (s Shape) Types() []string {
	var types []string
	for _, p := range s.parts {
		if p.Types != nil {
			types = append(types, p.Types.ToStrings()...)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// Choices lists the values that enum and const name.
func (s Shape) Choices() []*jsontree.Value {
	var choices []*jsontree.Value
	for _, p := range s.parts {
		choices = append(choices, p.written.Get("enum").Items()...)
		if only := p.written.Get("const"); only != nil {
			choices = append(choices, only)
		}
	}
	return choices
}

// Default returns a copy of the default, or nil.
func (s Shape) Default() *jsontree.Value {
	for _, p := range s.parts {
		if p.fallback != nil && !p.alternative {
			return p.fallback.Clone()
		}
	}
	return nil
}

// Annotation returns the text of a keyword such as title.
func (s Shape) Annotation(keyword string) string {
	for _, p := range s.parts {
		if text := p.written.GetString(keyword); text != "" && !p.alternative {
			return text
		}
	}
	return ""
}

// IsSecret reports whether the schema says writeOnly or format "password".
func (s Shape) IsSecret() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool {
		return p.written.GetString("format") == "password" || p.written.Get("writeOnly").Text() == "true"
	})
}

// maxUnfolded bounds an Unfolding, since a few references can describe billions of places.
const maxUnfolded = 10_000

// An Unfolding walks a schema with no value to guide it, and so must stop where references repeat.
type Unfolding struct {
	within []*jsonschema.Schema
	places int
}

// Enter calls visit, unless s is already being visited or the walk has gone on too long.
func (u *Unfolding) Enter(s Shape, visit func()) {
	u.places += len(s.parts)
	depth := len(u.within)
	if u.places > maxUnfolded || slices.ContainsFunc(u.within, s.has) {
		return
	}
	for _, p := range s.parts {
		if len(p.Properties) > 0 {
			u.places += len(p.Properties)
			u.within = append(u.within, p.Schema)
		}
	}
	visit()
	u.within = u.within[:depth]
}
