// Package schema validates, fills in and converts values by a JSON Schema.
package schema

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/feedwright/feedwright/script/internal/jsontree"
)

// base is the address under which a schema is compiled. Nothing is ever loaded from it.
const base = "feedwright:///schema.json"

// A Schema is compiled once and then safe for concurrent use. Nil allows everything.
type Schema struct {
	// BadDefaults locates each default that breaks its own schema, and so is never applied.
	BadDefaults []string

	root   *jsonschema.Schema
	parts  map[*jsonschema.Schema]part
	budget *budget // nil if there is no reference
	// takesUndecodedLists is set once [takeOverLists] has changed root.
	takesUndecodedLists bool
}

// A part is one subschema. The compiled form resolves references; the written one keeps
// the order of properties and formats such as "password".
type part struct {
	*jsonschema.Schema
	written  *jsontree.Value
	fallback *jsontree.Value // the default, if it is valid
	// alternative marks, in a Shape, a part that a value need not satisfy.
	alternative bool
}

// Compile checks a schema that serves only to validate, and leaves formats to its draft.
// The error is worded to follow the schema's name.
func Compile(written *jsontree.Value) (*Schema, error) { return compile(written, false) }

// CompileInput is [Compile] for what a user gives. In every draft, the formats date and date-time
// are checked, and no other is.
func CompileInput(written *jsontree.Value) (*Schema, error) { return compile(written, true) }

func compile(written *jsontree.Value, isInput bool) (*Schema, error) {
	if kind := written.Kind(); kind != jsontree.Object && kind != jsontree.Boolean {
		return nil, errors.New(`must be a JSON object, such as {"type":"object"}`)
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default reads files
	compiler.UseRegexpEngine(compilePattern)
	if isInput {
		compiler.AssertFormat()
	}
	if err := compiler.AddResource(base, written.Any()); err != nil {
		return nil, explain(err)
	}
	root, err := compiler.Compile(base)
	if err != nil {
		return nil, explain(err)
	}
	s := &Schema{root: root, parts: map[*jsonschema.Schema]part{}}
	if isInput {
		eachWith(compiler, written, "", []string{"format"}, checkDatesOnly)
	}
	eachWith(compiler, written, "", []string{"$ref", "$dynamicRef", "$recursiveRef"}, s.meter)
	if err := s.index(root, written); err != nil {
		return nil, err
	}
	slices.Sort(s.BadDefaults)
	s.takesUndecodedLists = !isInput && takeOverLists(compiler, written)
	return s, nil
}

var toPointer = strings.NewReplacer("~", "~0", "/", "~1")

// eachWith visits every subschema that has one of the keywords, within written, which stands at pointer.
func eachWith(compiler *jsonschema.Compiler, written *jsontree.Value, pointer string, keywords []string, visit func(*jsonschema.Schema)) {
	for name, member := range written.Members() {
		eachWith(compiler, member, pointer+"/"+url.PathEscape(toPointer.Replace(name)), keywords, visit)
	}
	for i, item := range written.Items() {
		eachWith(compiler, item, pointer+"/"+strconv.Itoa(i), keywords, visit)
	}
	if !slices.ContainsFunc(keywords, func(keyword string) bool { return written.Get(keyword) != nil }) {
		return
	}
	compiled, err := compiler.Compile(base + "#" + pointer)
	if err != nil {
		return // it is an example or a constant, or nothing leads to it
	}
	visit(compiled)
}

func explain(err error) error {
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return errOutside(outside.URL)
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return fmt.Errorf("is not valid JSON Schema: %s", Summary(violations(cause, "it")))
		}
	}
	return fmt.Errorf("is not valid JSON Schema: fix this: %s", strings.ReplaceAll(err.Error(), base, ""))
}

func errOutside(address string) error {
	return fmt.Errorf(`refers to %s, which is outside it: copy that part under "$defs", and name only a standard draft in "$schema"`,
		strings.TrimPrefix(address, "feedwright:///"))
}

func (s *Schema) index(compiled *jsonschema.Schema, document *jsontree.Value) error {
	if _, done := s.parts[compiled]; done || compiled == nil {
		return nil
	}
	pointer, inside := strings.CutPrefix(compiled.Location, base+"#")
	if !inside {
		return errOutside(compiled.Location) // the drafts' own schemas need no loader
	}
	p := part{Schema: compiled, written: resolve(document, pointer)}
	if fallback := p.written.Get("default"); fallback != nil {
		// The defaults share one budget, or a thousand of them would each spend it.
		if len(s.validate(compiled, fallback.Any(), "")) == 0 {
			p.fallback = fallback
		} else if fallback.Kind() != jsontree.Null { // a common way to say "no default"
			s.BadDefaults = append(s.BadDefaults, "#"+pointer)
		}
	}
	s.parts[compiled] = p

	additional, _ := compiled.AdditionalProperties.(*jsonschema.Schema)
	first, rest := p.items()
	for _, child := range slices.Concat(
		[]*jsonschema.Schema{compiled.Ref, compiled.Then, compiled.Else, additional, rest},
		compiled.AllOf, compiled.AnyOf, compiled.OneOf, first,
		slices.Collect(maps.Values(compiled.Properties)), slices.Collect(maps.Values(compiled.PatternProperties)),
	) {
		if err := s.index(child, document); err != nil {
			return err
		}
	}
	return nil
}

// items returns the schemas of an array's first items and of the rest, in any draft.
func (p part) items() (first []*jsonschema.Schema, rest *jsonschema.Schema) {
	switch items := p.Items.(type) {
	case *jsonschema.Schema:
		return nil, items
	case []*jsonschema.Schema:
		rest, _ = p.AdditionalItems.(*jsonschema.Schema)
		return items, rest
	default:
		return p.PrefixItems, p.Items2020
	}
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// resolve follows a JSON Pointer that is written as a URL's fragment.
func resolve(value *jsontree.Value, pointer string) *jsontree.Value {
	for _, step := range strings.Split(pointer, "/")[1:] {
		step, _ = url.PathUnescape(step) // the compiler escaped it
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(value.Items()) {
			value = value.Items()[i]
		} else {
			value = value.Get(pointerEscapes.Replace(step))
		}
	}
	return value
}
