package publishing

import (
	"encoding/json"
	"testing"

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
