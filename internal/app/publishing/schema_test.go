package publishing

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/script"
)

func toolWith(schema string) (*script.Script, error) {
	return script.Parse([]byte(`// ==UserScript==
// @name Probe
// @match https://shop.example/*
// @sellerfeeds-variable {"schema":{"properties":{"pin":{"writeOnly":true}}}}
// @sellerfeeds-tool {"name":"probe","inputSchema":` + schema + `}
// ==/UserScript==`))
}

var offers = []struct {
	name, schema, preset, want string
	refused, accepted          []string
}{{
	name:   "no preset",
	schema: `{"properties":{"token":{"maximum":12345678901234567890}},"required":["token"]}`,
	want:   `{"properties":{"token":{"maximum":12345678901234567890}},"required":["token"]}`, accepted: []string{`{"token":1}`},
}, {
	name:     "secrets by name, schema, template and content",
	schema:   `{"properties":{"id":{},"shop":{"default":1},"apiKey":{},"word":{"format":"password"},"pin":{},"users":{}},"required":["id","shop","apiKey"]}`,
	preset:   `{"shop":2,"apiKey":"k","word":"w","pin":7,"users":[{"token":"t"}]}`,
	want:     `{"properties":{"id":{},"shop":{}},"required":["id"]}`,
	refused:  []string{`{"apiKey":null}`, `{"api\u004bey":"x"}`, `{"word":""}`, `{"pin":1}`, `{"users":[]}`},
	accepted: []string{`{"id":1,"shop":3}`, ``, `null`},
}, {
	name:    "an object that is filled in part",
	schema:  `{"properties":{"to":{"properties":{"token":{},"row":{}},"required":["token","row"]}},"required":["to"]}`,
	preset:  `{"to":{"token":"t"}}`,
	want:    `{"properties":{"to":{"properties":{"row":{}},"required":["row"]}},"required":["to"]}`,
	refused: []string{`{"to":{"token":"x"}}`, `{"to":null}`, `{"to":{},"to":{"token":"x"}}`}, accepted: []string{`{"to":{"row":1}}`},
}, {
	name:    "a reference",
	schema:  `{"$defs":{"a/b":{"properties":{"token":{},"row":{}},"required":["token"]}},"properties":{"to":{"$ref":"#/$defs/a~1b"}},"required":["to"]}`,
	preset:  `{"to":{"token":"t"}}`,
	want:    `{"properties":{"to":{"allOf":[{"properties":{"row":{}},"required":[]}]}},"required":[]}`,
	refused: []string{`{"to":{"token":"x"}}`},
}, {
	name:   "a header annotation",
	schema: `{"properties":{"x-mcp-header":{"x-mcp-header":""}}}`, want: `{"properties":{"x-mcp-header":{}}}`,
}}

func TestOfferedSchema(t *testing.T) {
	t.Parallel()
	for _, c := range offers {
		s, err := toolWith(c.schema)
		if err != nil {
			t.Fatal(err)
		}
		filled := fillsOf(s, s.Tools[0], json.RawMessage(c.preset))
		if got := string(offeredSchema(s.Tools[0].InputSchema, filled)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
		for _, input := range c.refused {
			if filled.guard(json.RawMessage(input)) == nil {
				t.Errorf("%s: %s is accepted", c.name, input)
			}
		}
		for _, input := range c.accepted {
			if err := filled.guard(json.RawMessage(input)); err != nil {
				t.Errorf("%s: %s: %v", c.name, input, err)
			}
		}
	}
}

func FuzzOfferedSchema(f *testing.F) {
	for _, c := range offers {
		f.Add(c.schema, c.preset)
	}
	f.Fuzz(func(t *testing.T, schema, preset string) {
		s, err := toolWith(schema)
		if err != nil || len(s.Tools) == 0 || s.Tools[0].InputSchema == nil || !json.Valid([]byte(preset)) {
			return
		}
		if got := offeredSchema(s.Tools[0].InputSchema, fillsOf(s, s.Tools[0], json.RawMessage(preset))); !json.Valid(got) {
			t.Errorf("not JSON: %s", got)
		}
	})
}

var flattenings = []struct{ name, schema, want, rules string }{{
	name:   "what clients accept",
	schema: `{"properties":{"a.b":{"anyOf":[{"properties":{"数量":{}}}]}},"if":{"required":["a.b"]},"then":{"required":["c"]}}`,
	want:   `{"properties":{"a.b":{"anyOf":[{"properties":{"数量":{}}}]}},"if":{"required":["a.b"]},"then":{"required":["c"]}}`,
}, {
	name:   "parts that all hold",
	schema: `{"$ref":"#/$defs/x","$defs":{"x":{"properties":{"b":true,"no":false},"required":["b"]}},"properties":{"a":{"type":"integer"}},"allOf":[{"properties":{"a":{"minimum":1}},"required":["a","b"],"not":{"required":["c"]}}]}`,
	want:   `{"properties":{"a":{"type":"integer","allOf":[{"minimum":1}]},"b":{}},"required":["b","a"]}`, rules: `{"not":{"required":["c"]}}`,
}, {
	name:   "alternatives",
	schema: `{"$defs":{"x":{"properties":{"k":{"const":2},"b":{}}}},"oneOf":[{"properties":{"k":{"const":1}},"required":["k"]},{"$ref":"#/$defs/x"}]}`,
	want:   `{"properties":{"k":{"anyOf":[{"const":1},{"const":2}]},"b":{}}}`,
	rules:  `{"oneOf":[{"properties":{"k":{"const":1}},"required":["k"]},{"properties":{"k":{"const":2},"b":{}}}]}`,
}, {
	name:   "names, and a rule that has them",
	schema: `{"properties":{"ids[]":{"description":"Which."}},"required":["ids[]"],"dependentRequired":{"ids[]":["b"]}}`,
	want:   `{"properties":{"param_ids_HASH":{"description":"ids[]: Which."}},"required":["param_ids_HASH"]}`, rules: `{"dependentRequired":{"ids[]":["b"]}}`,
}, {
	name:   "a reference to what has moved",
	schema: `{"properties":{"起":{"type":"string"},"to":{"$ref":"#/properties/起"}}}`,
	want:   `{"properties":{"param_HASH":{"type":"string","description":"起"},"to":{"$ref":"#/$defs/part_HASH"}},"$defs":{"part_HASH":{"type":"string"}}}`,
}, {
	name:   "a schema that contains itself",
	schema: `{"allOf":[{"properties":{"next":{"$ref":"#"}}}]}`,
	want:   `{"properties":{"next":{"$ref":"#/$defs/part_HASH"}},"$defs":{"part_HASH":{"allOf":[{"properties":{"next":{"$ref":"#/$defs/part_HASH"}}}]}}}`,
}, {
	name: "no parameters", schema: `{"type":"object"}`, want: `{"type":"object","properties":{}}`,
}, {
	name:   "an inner array of anything",
	schema: `{"properties":{"rows":{"items":{"type":["array"]},"default":[{"type":"array"}]}}}`,
	want:   `{"properties":{"rows":{"items":{"type":["array"],"items":{}},"default":[{"type":"array"}]}}}`,
}}

func TestTheFormForClients(t *testing.T) {
	t.Parallel()
	for _, c := range flattenings {
		flat := flatten(json.RawMessage(c.schema))
		got := regexp.MustCompile(`_[0-9a-f]{8}`).ReplaceAllString(string(withEmptyParts(flat.aliases.apply(flat.schema))), "_HASH")
		if rules := strings.Join(flat.rules, " "); got != c.want || rules != c.rules {
			t.Errorf("%s:\n got %s and %s\nwant %s and %s", c.name, got, rules, c.want, c.rules)
		}
	}
}

func TestAnAliasTakesNoOtherParametersName(t *testing.T) {
	t.Parallel()
	usual := aliasesFor([]string{"数量"})[0].listed
	if got := aliasesFor([]string{"价格", "数量"})[1].listed; got != usual {
		t.Errorf("another parameter changed %s to %s", usual, got)
	}
	if got := aliasesFor([]string{"数量", usual}); len(got) != 1 || got[0].listed == usual {
		t.Errorf("got %v", got)
	}
}

func FuzzTheFormForClients(f *testing.F) {
	for _, c := range flattenings {
		f.Add(c.schema)
	}
	f.Fuzz(func(t *testing.T, schema string) {
		s, err := toolWith(schema)
		if err != nil || len(s.Tools) == 0 || !gjson.ParseBytes(s.Tools[0].InputSchema).IsObject() {
			return
		}
		flat := flatten(s.Tools[0].InputSchema)
		got := withEmptyParts(flat.aliases.apply(flat.schema))
		if _, err := toolWith(string(got)); err != nil {
			t.Fatalf("%s is no schema: %v", got, err)
		}
		for name := range gjson.GetBytes(got, "properties").Map() {
			if !acceptedParameter.MatchString(name) {
				t.Errorf("%s has the parameter %q", got, name)
			}
		}
		for _, keyword := range append([]string{"allOf"}, refusedAtTop...) {
			if gjson.GetBytes(got, keyword).Exists() {
				t.Errorf("%s has %s", got, keyword)
			}
		}
	})
}

func TestManyReferencesToALargePartAreNotAllCopied(t *testing.T) {
	t.Parallel()
	schema := `{"$defs":{"x":{"title":"` + strings.Repeat("x", 500_000) + `"}},"anyOf":[` + strings.Repeat(`{"$ref":"#/$defs/x"},`, 1000) + `{}]}`
	if size := len(flatten(json.RawMessage(schema)).rules[0]); size > 200*len(schema) {
		t.Errorf("the rule has %d bytes", size)
	}
}
