// Package jsontree holds JSON as it was written: members keep their order, numbers their digits.
package jsontree

import (
	"bytes"
	"encoding/json"
	"iter"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// Kind is a value's type, by its name in JSON Schema.
type Kind string

// The kinds of JSON value.
const (
	Null    Kind = "null"
	Boolean Kind = "boolean"
	Number  Kind = "number"
	String  Kind = "string"
	Array   Kind = "array"
	Object  Kind = "object"
)

// A Value is one JSON value. Nil stands for one that is absent, and can be read like any other.
type Value struct {
	kind    Kind
	text    string // a scalar's, without quotes or escapes
	items   []*Value
	names   []string
	members map[string]*Value
}

// NewObject returns an empty object.
func NewObject() *Value { return &Value{kind: Object, members: map[string]*Value{}} }

// NewArray returns an array.
func NewArray(items []*Value) *Value { return &Value{kind: Array, items: items} }

// NewString returns a string.
func NewString(text string) *Value { return &Value{kind: String, text: text} }

// Kind returns v's kind, or "" if v is absent.
func (v *Value) Kind() Kind {
	if v == nil {
		return ""
	}
	return v.kind
}

// Text returns a string's content or another scalar's literal, and "" for anything else.
func (v *Value) Text() string {
	if v == nil {
		return ""
	}
	return v.text
}

// Items returns an array's items.
func (v *Value) Items() []*Value {
	if v == nil {
		return nil
	}
	return v.items
}

// Get returns an object's member, or nil.
func (v *Value) Get(name string) *Value {
	if v == nil {
		return nil
	}
	return v.members[name]
}

// GetString returns an object's member if that is a string, or "".
func (v *Value) GetString(name string) string {
	if member := v.Get(name); member.Kind() == String {
		return member.text
	}
	return ""
}

// Members yields an object's members in order.
func (v *Value) Members() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		if v == nil {
			return
		}
		for _, name := range v.names {
			if !yield(name, v.members[name]) {
				return
			}
		}
	}
}

// Len counts an object's members.
func (v *Value) Len() int { return len(v.names) }

// Set adds a member to an object, or replaces it in its place.
func (v *Value) Set(name string, member *Value) {
	if v.members[name] == nil {
		v.names = append(v.names, name)
	}
	v.members[name] = member
}

// Overwrite turns v into a string.
func (v *Value) Overwrite(text string) { *v = *NewString(text) }

// Clone returns a copy that shares nothing with v.
func (v *Value) Clone() *Value {
	if v == nil {
		return nil
	}
	clone := &Value{kind: v.kind, text: v.text}
	if v.kind == Object {
		clone = NewObject()
	}
	for name, member := range v.Members() {
		clone.Set(name, member.Clone())
	}
	for _, item := range v.items {
		clone.items = append(clone.items, item.Clone())
	}
	return clone
}

// Any returns v as encoding/json decodes it with UseNumber.
func (v *Value) Any() any {
	switch v.Kind() {
	case Object:
		members := make(map[string]any, len(v.names))
		for name, member := range v.members {
			members[name] = member.Any()
		}
		return members
	case Array:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.Any()
		}
		return items
	case String:
		return v.text
	case Number:
		return json.Number(v.text)
	case Boolean:
		return v.text == "true"
	default:
		return nil
	}
}

// JSON returns v as compact JSON, or nil if v is absent.
func (v *Value) JSON() json.RawMessage {
	if v == nil {
		return nil
	}
	var out bytes.Buffer
	v.write(&out)
	return out.Bytes()
}

func (v *Value) write(out *bytes.Buffer) {
	switch v.kind {
	case Object:
		out.WriteByte('{')
		for i, name := range v.names {
			if i > 0 {
				out.WriteByte(',')
			}
			out.Write(plainjson.Quote(name))
			out.WriteByte(':')
			v.members[name].write(out)
		}
		out.WriteByte('}')
	case Array:
		out.WriteByte('[')
		for i, item := range v.items {
			if i > 0 {
				out.WriteByte(',')
			}
			item.write(out)
		}
		out.WriteByte(']')
	case String:
		out.Write(plainjson.Quote(v.text))
	default:
		out.WriteString(v.text)
	}
}
