package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/script/internal/jsontree"
)

// Decoded for the validator, a list of small records takes ten times the memory of its JSON, and its
// errors more. So the lists of a long value stay in JSON, and their items are checked one at a time.

// maxListDepth bounds how often the same JSON is read in the search for lists.
const maxListDepth = 8

// An undecodedList is, to the validator, the only item of an array. Only [listRules] looks at it.
type undecodedList struct {
	json    json.RawMessage
	depth   int
	decoder *decoder
}

// A decoder makes values for the validator, with float64 numbers, as the script had them.
type decoder struct{ err error }

// ValidateJSON is [Schema.Validate] for valid JSON. It fails for a number that is too large.
func (s *Schema) ValidateJSON(value json.RawMessage, name string) ([]Violation, error) {
	var d decoder
	depth := 0
	if !s.takesUndecodedLists {
		depth = maxListDepth
	}
	violations := s.Validate(d.decode(value, depth), name)
	return violations, d.err
}

func (d *decoder) decode(value json.RawMessage, depth int) any {
	if len(value) <= plainjson.PieceSize {
		return d.decodeWhole(value)
	}
	return d.decodeOutsideLists(value, depth)
}

func (d *decoder) decodeOutsideLists(value json.RawMessage, depth int) any {
	switch kind := plainjson.Kind(value); {
	case kind == '"':
		return plainjson.Text(value)
	case kind == '[' && depth < maxListDepth:
		return []any{&undecodedList{value, depth, d}}
	case kind == '{' && depth < maxListDepth:
		object := map[string]any{}
		for name, member := range plainjson.Members(value) {
			object[name] = d.decodeOutsideLists(member, depth+1)
		}
		return object
	default:
		return d.decodeWhole(value)
	}
}

func (d *decoder) decodeWhole(value json.RawMessage) (decoded any) {
	if err := json.Unmarshal(value, &decoded); err != nil {
		d.err = err
	}
	return decoded
}

// parts is at least the number of values in the list.
func (l *undecodedList) parts() int {
	return bytes.Count(l.json, []byte(",")) + bytes.Count(l.json, []byte("[")) + bytes.Count(l.json, []byte("{"))
}

// takeOverLists moves each subschema's rules for arrays into a [listRules]. It reports false, and changes
// nothing, if the schema has a rule that needs to see all items at once, other than uniqueItems.
func takeOverLists(compiler *jsonschema.Compiler, written *jsontree.Value) bool {
	possible, subschemas := true, []*jsonschema.Schema{}
	keywords := []string{"items", "prefixItems", "minItems", "maxItems", "uniqueItems", "contains", "unevaluatedItems", "const", "enum"}
	eachWith(compiler, written, "", keywords, func(s *jsonschema.Schema) {
		possible = possible && s.Contains == nil && s.UnevaluatedItems == nil && !comparesContainers(s)
		subschemas = append(subschemas, s)
	})
	if !possible {
		return false
	}
	for _, s := range subschemas {
		rules := &listRules{minItems: s.MinItems, maxItems: s.MaxItems, unique: s.UniqueItems}
		rules.first, rules.rest = part{Schema: s}.items()
		rules.noRest = s.AdditionalItems == false
		s.MinItems, s.MaxItems, s.UniqueItems = nil, nil, false
		s.Items, s.AdditionalItems, s.PrefixItems, s.Items2020 = nil, nil, nil, nil
		s.Extensions = append(s.Extensions, rules)
	}
	return true
}

func comparesContainers(s *jsonschema.Schema) bool {
	isContainer := func(value any) bool {
		_, isArray := value.([]any)
		_, isObject := value.(map[string]any)
		return isArray || isObject
	}
	return (s.Const != nil && isContainer(*s.Const)) || (s.Enum != nil && slices.ContainsFunc(s.Enum.Values, isContainer))
}

// listRules checks arrays and undecoded lists alike.
type listRules struct {
	minItems, maxItems *int
	unique             bool
	first              []*jsonschema.Schema
	rest               *jsonschema.Schema
	noRest             bool
}

// Validate implements [jsonschema.SchemaExt].
func (r *listRules) Validate(ctx *jsonschema.ValidatorContext, value any) {
	array, ok := value.([]any)
	if !ok {
		return
	}
	size, broken := 0, 0
	check := func(item func() any) {
		rule := r.rest
		if size < len(r.first) {
			rule = r.first[size]
		}
		if rule != nil && broken < maxViolations {
			if err := ctx.Validate(rule, item(), []string{strconv.Itoa(size)}); err != nil {
				ctx.AddErr(err)
				broken++
			}
		}
		size++
	}
	if list := undecoded(array); list == nil {
		for _, item := range array {
			check(func() any { return item })
		}
	} else {
		for _, item := range plainjson.Items(list.json) {
			check(func() any { return list.decoder.decode(item, list.depth+1) })
		}
		if r.unique {
			array, _ = list.decoder.decodeWhole(list.json).([]any)
		}
	}
	r.checkSize(ctx, size)
	if !r.unique {
		return
	}
	if i, j, err := ctx.Duplicates(array); err != nil {
		ctx.AddErr(err)
	} else if i >= 0 {
		ctx.AddError(&kind.UniqueItems{Duplicates: [2]int{i, j}})
	}
}

func (r *listRules) checkSize(ctx *jsonschema.ValidatorContext, size int) {
	if r.minItems != nil && size < *r.minItems {
		ctx.AddError(&kind.MinItems{Got: size, Want: *r.minItems})
	}
	if r.maxItems != nil && size > *r.maxItems {
		ctx.AddError(&kind.MaxItems{Got: size, Want: *r.maxItems})
	}
	if r.noRest && size > len(r.first) {
		ctx.AddError(&kind.AdditionalItems{Count: size - len(r.first)})
	}
}

func undecoded(array []any) *undecodedList {
	if len(array) != 1 {
		return nil
	}
	list, _ := array[0].(*undecodedList)
	return list
}
