package schema

import (
	"slices"

	"github.com/feedwright/feedwright/script/internal/jsontree"
)

// ApplyPreset gives the object input each declared property that it lacks and preset has.
func (s Shape) ApplyPreset(input, preset *jsontree.Value) {
	for name, offered := range preset.Members() {
		if !s.Declares(name) {
			continue
		}
		member, typed := s.Member(name), input.Get(name)
		nested := offered.Kind() == jsontree.Object && len(member.Properties()) > 0
		switch {
		case nested && typed == nil:
			object := jsontree.NewObject()
			if member.ApplyPreset(object, offered); object.Len() > 0 {
				input.Set(name, object)
			}
		case nested && typed.Kind() == jsontree.Object:
			member.ApplyPreset(typed, offered)
		case typed == nil:
			input.Set(name, member.fromPreset(offered))
		}
	}
}

// fromPreset reads text as the number, boolean or date that the shape asks for: a preset belongs to
// no script, so whoever typed count=3 into it could not say which was meant.
func (s Shape) fromPreset(offered *jsontree.Value) *jsontree.Value {
	if offered.Kind() != jsontree.String {
		return offered.Clone()
	}
	if types := s.Types(); len(types) > 0 && !slices.Contains(types, "string") {
		if converted, err := s.Convert(offered.Text(), 1); err == nil {
			return converted
		}
	}
	if spelled, err := s.spellDate(offered.Text()); err == nil {
		return jsontree.NewString(spelled)
	}
	return offered.Clone()
}

// ApplyDefaults gives every object in value the defaults of the properties that it lacks.
func (s Shape) ApplyDefaults(value *jsontree.Value) {
	s.applyDefaults(value, &Unfolding{})
}

func (s Shape) applyDefaults(value *jsontree.Value, walk *Unfolding) {
	if len(s.parts) == 0 {
		return
	}
	for i, item := range value.Items() {
		s.Item(i).applyDefaults(item, walk)
	}
	if value.Kind() != jsontree.Object {
		return
	}
	for name, member := range value.Members() {
		s.Member(name).applyDefaults(member, walk)
	}
	for _, name := range s.Properties() {
		if value.Get(name) != nil {
			continue
		}
		if implied := s.Member(name).implied(walk); implied != nil {
			value.Set(name, implied)
		}
	}
}

// implied returns what stands for an absent value: its default, or an object of its properties'
// defaults if that lacks nothing required, or else nil.
func (s Shape) implied(walk *Unfolding) *jsontree.Value {
	if value := s.Default(); value != nil {
		if value.Kind() == jsontree.Object || value.Kind() == jsontree.Array {
			walk.Enter(s, func() { s.applyDefaults(value, walk) })
		}
		return value
	}
	if len(s.Properties()) == 0 {
		return nil
	}
	object := jsontree.NewObject()
	walk.Enter(s, func() { s.applyDefaults(object, walk) })
	if object.Len() == 0 || slices.ContainsFunc(s.Required(), func(name string) bool { return object.Get(name) == nil }) {
		return nil
	}
	return object
}
