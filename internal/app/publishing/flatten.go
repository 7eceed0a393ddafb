package publishing

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

var (
	// refusedAtTop are the keywords that the models' APIs refuse at the top of a schema, beside allOf.
	refusedAtTop = []string{"anyOf", "oneOf", "not", "enum", "const"}
	// aboutParameters are the other rules that depend on the parameters' names.
	aboutParameters = []string{"if", "then", "else", "dependentRequired", "dependentSchemas", "dependencies", "propertyNames", "patternProperties"}
)

// flatSchema is an inputSchema whose top level is only a list of parameters.
type flatSchema struct {
	schema json.RawMessage
	// rules are the schemas that had to be taken out, and ruleKeywords their keywords.
	rules, ruleKeywords []string
	// aliases are not yet applied to the schema.
	aliases aliases
}

// flatten leaves a schema that clients accept as it is.
func flatten(schema json.RawMessage) flatSchema {
	root := gjson.ParseBytes(schema)
	f := flattener{root: root, parameters: map[string]*parameter{}, seen: map[visit]bool{}}
	f.collect(root, true)
	f.aliases = aliasesFor(f.names)

	moved := slices.Concat(refusedAtTop, []string{"allOf", "$ref"})
	if len(f.aliases) > 0 {
		moved = slices.Concat(moved, aboutParameters, []string{"default", "examples"})
	}
	top := root.Map()
	if len(f.aliases) == 0 && !slices.ContainsFunc(moved, func(keyword string) bool { return top[keyword].Exists() }) {
		return flatSchema{schema: schema}
	}
	f.takeRules(root, moved)
	for _, part := range f.parts {
		f.takeRules(part, slices.Concat(refusedAtTop, aboutParameters, []string{"minProperties", "maxProperties"}))
	}
	flat := withMember(gjson.Parse(withoutMembers(root, moved...)), "properties", f.properties())
	if len(f.required) > 0 {
		flat = withMember(gjson.Parse(flat), "required", "["+strings.Join(f.required, ",")+"]")
	}
	f.schema = json.RawMessage(withoutUnusedDefinitions(f.keepReferences(flat), string(schema)))
	return f.flatSchema
}

type flattener struct {
	flatSchema
	root       gjson.Result
	names      []string
	parameters map[string]*parameter
	required   []string
	// parts are the schemas below the root that hold for every call.
	parts []gjson.Result
	seen  map[visit]bool
	// read is how many bytes the following of references has cost.
	read int
}

// parameter has the schemas that always hold for it, and those that alternatives give it.
type parameter struct {
	always, sometimes []string
	required          bool
}

type visit struct {
	schema string
	always bool
}

func (f *flattener) parameter(name string) *parameter {
	if f.parameters[name] == nil {
		f.names, f.parameters[name] = append(f.names, name), &parameter{}
	}
	return f.parameters[name]
}

// collect finds the parameters of a schema, which holds always or only in one alternative.
func (f *flattener) collect(node gjson.Result, always bool) {
	if !node.IsObject() || f.seen[visit{node.Raw, always}] { // references can form loops
		return
	}
	f.seen[visit{node.Raw, always}] = true
	if always && node.Raw != f.root.Raw {
		f.parts = append(f.parts, node)
	}
	members := node.Map()
	for name, property := range members["properties"].ForEach {
		switch {
		case property.Type == gjson.False: // it forbids the parameter
		case !property.IsObject():
			f.parameter(name.Str)
		case always:
			p := f.parameter(name.Str)
			p.always = append(p.always, property.Raw)
		default:
			p := f.parameter(name.Str)
			p.sometimes = append(p.sometimes, property.Raw)
		}
	}
	for _, name := range members["required"].Array() {
		if p := f.parameter(name.Str); always && !p.required {
			p.required, f.required = true, append(f.required, name.Raw)
		}
	}
	f.collect(f.follow(members["$ref"].Str), always)
	for _, part := range members["allOf"].Array() {
		f.collect(part, always)
	}
	for _, alternative := range slices.Concat(members["anyOf"].Array(), members["oneOf"].Array(), []gjson.Result{members["then"], members["else"]}) {
		f.collect(alternative, false)
	}
}

func (f *flattener) takeRules(node gjson.Result, keywords []string) {
	rule := editObject(node, func(keyword string, value gjson.Result) string {
		if !slices.Contains(keywords, keyword) || slices.Contains([]string{"allOf", "$ref", "default", "examples"}, keyword) {
			return ""
		}
		f.ruleKeywords = append(f.ruleKeywords, keyword)
		return editArray(value, func(alternative gjson.Result) string { // its definition may not be listed
			if members := alternative.Map(); len(members) == 1 {
				return cmp.Or(f.follow(members["$ref"].Str).Raw, alternative.Raw)
			}
			return alternative.Raw
		})
	})
	if rule != "{}" {
		f.rules = append(f.rules, rule)
	}
}

func (f *flattener) properties() string {
	var members []string
	for _, name := range f.names {
		members = append(members, string(plainjson.Quote(name))+":"+f.parameters[name].schema())
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (p *parameter) schema() string {
	always, sometimes := slices.Compact(p.always), slices.Compact(p.sometimes)
	switch {
	case len(always) == 1:
		return always[0]
	case len(always) > 1:
		first, all := gjson.Parse(always[0]), slices.Clone(always[1:])
		for _, part := range first.Get("allOf").Array() {
			all = append(all, part.Raw)
		}
		return withMember(first, "allOf", "["+strings.Join(all, ",")+"]")
	case len(sometimes) == 1:
		return sometimes[0]
	case len(sometimes) > 1:
		return `{"anyOf":[` + strings.Join(sometimes, ",") + "]}"
	default:
		return "{}"
	}
}

// withEmptyParts adds the "properties" and "items" that JSON Schema lets one leave out, and OpenAI's API does not.
func withEmptyParts(schema json.RawMessage) json.RawMessage {
	root := gjson.Parse(editSchemas(gjson.ParseBytes(schema), func(node gjson.Result) string {
		isArray := slices.ContainsFunc(node.Get("type").Array(), func(name gjson.Result) bool { return name.Str == "array" })
		if isArray && !node.Get("items").Exists() {
			return withMember(node, "items", "{}")
		}
		return node.Raw
	}))
	if !root.Get("properties").Exists() {
		return json.RawMessage(withMember(root, "properties", "{}"))
	}
	return json.RawMessage(root.Raw)
}
