package script_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/script"
)

const filterSchema = `{"type":"object","additionalProperties":false,"$defs":{"价 格/":{"type":"number","default":1}},"properties":{` +
	`"query":{"type":"string","title":"Query","default":"lamp"},` +
	`"filter":{"type":"object","properties":{"min":{"$ref":"#/$defs/价%20格~1"},"max":{"type":"integer","maximum":1e30}}},` +
	`"login":{"type":"object","required":["pin"],"properties":{"pin":{"type":"string","format":"password","pattern":"^\\d+$"},"keep":{"default":true}}},` +
	`"rows":{"type":"array","items":{"properties":{"count":{"default":0}}}},` +
	`"headers":{"type":"object","additionalProperties":{"type":"integer"}},` +
	`"a.b":{"anyOf":[{"type":"boolean"},{"type":"null"}]},"size":{"enum":[1,"L"]}}}`

func TestBindMerges(t *testing.T) {
	s := parse(t, shop, toolTaking(filterSchema))
	for _, c := range []struct{ input, preset, want string }{
		{``, `null`, `{"query":"lamp","filter":{"min":1}}`},
		{`{"query":""}`, `{"query":"desk","other":1,"filter":{"other":2}}`, `{"query":"","filter":{"min":1}}`},
		{`{"filter":{"max":12345678901234567890}}`, `{"query":"desk","filter":{"min":0.10,"max":2}}`,
			`{"filter":{"max":12345678901234567890,"min":0.10},"query":"desk"}`},
		{``, `{"query":"7","filter":{"max":"7"},"a.b":"true"}`, `{"query":"7","filter":{"max":7,"min":1},"a.b":true}`},
		{`{"a.b":null}`, `{"a.b":true,"headers":{"x":1},"rows":[{}],"login":{"pin":"1"}}`,
			`{"a.b":null,"headers":{"x":1},"rows":[{"count":0}],"login":{"pin":"1","keep":true},"query":"lamp","filter":{"min":1}}`},
	} {
		call := bind(t, s, c.input, c.preset)
		equal(t, string(call.Input), c.want)
		equal(t, string(call.Variables), strings.Replace(c.preset, "null", "{}", 1))
	}
}

func TestBindNamesFieldsButNoValues(t *testing.T) {
	_, err := parse(t, shop, toolTaking(filterSchema)).Bind("", []byte(`{"qeury":1,"login":{"pin":"hunter2"},"filter":{"min":"1"},"size":2,"a.b":1}`), nil)
	equal(t, failsWith(t, err, script.CodeInvalidInput, "login.pin"), []script.FieldError{
		{Field: "a.b", Keyword: "anyOf", Message: "a.b fits none of the schema's alternatives (must be null, not a number; or must be true or false, not a number)"},
		{Field: "filter.min", Keyword: "type", Message: "filter.min must be a number, not a string"},
		{Field: "login.pin", Keyword: "pattern", Message: `login.pin must match the pattern ^\d+$`},
		{Field: "qeury", Keyword: "additionalProperties", Message: "qeury is not a known field: check its spelling, or leave it out"},
		{Field: "size", Keyword: "enum", Message: `size must be one of 1, "L"`},
	})
}

func TestSchemaRules(t *testing.T) {
	for _, c := range []struct{ schema, good, bad, says string }{
		{`{"pattern":"^(?!x)[\\u4e00-\\u9fa5\\_]+$"}`, `"深_圳"`, `"Paris"`, "pattern"},
		{`{"pattern":"^\\p{L}$"}`, `"𠮷"`, `"a\n"`, "pattern"},
		{`{"not":{"pattern":"^(a+)+\\1$"}}`, `"b"`, `"` + strings.Repeat("a", 60) + `!"`, "too long"},
		{`{"patternProperties":{"^(a+)+\\1$":{"type":"null"}}}`, `{"aa":null}`, `{"aa":1}`, "v.aa must be null"},
		{`{"maximum":9007199254740992}`, `9007199254740992`, `9007199254740993`, "at most 9007199254740992"},
		{`{"multipleOf":0.01}`, `19.99`, `0.001`, "multiple of 0.01"},
		{`{"minLength":2}`, `"台灯"`, `"灯"`, "at least 2 characters"},
		{`{"minItems":1}`, `[0]`, `[]`, "at least 1 item"},
		{`{"minimum":0}`, `1e308`, `1e999999999`, "400 digits"},
		{`true`, strings.Repeat("[", 63) + strings.Repeat("]", 63), strings.Repeat("[", 64) + strings.Repeat("]", 64), "64 levels"},
		{`true`, `""`, `"` + strings.Repeat("a", script.MaxInputSize) + `"`, "1 MiB"},
		{`true`, `1`, `1,`, "not valid JSON"},
	} {
		s := parse(t, shop, toolTaking(`{"properties":{"v":`+c.schema+`}}`))
		bind(t, s, `{"v":`+c.good+`}`, "")
		_, err := s.Bind("", []byte(`{"v":`+c.bad+`}`), nil)
		failsWith(t, err, script.CodeInvalidInput, c.says)
	}

	draft7 := parse(t, shop, toolTaking(`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"v":{"items":[{"type":"string"}]}}}`))
	_, err := draft7.Bind("", []byte(`{"v":[1]}`), nil)
	failsWith(t, err, script.CodeInvalidInput, "v.0 must be a string")
	_, err = draft7.Bind("", nil, []byte(`[]`))
	failsWith(t, err, script.CodeInvalidInput, "must be a JSON object")
}

func TestReferencesCannotUnfoldForEver(t *testing.T) {
	var doubling []string
	for i := range 60 {
		doubling = append(doubling, fmt.Sprintf(`"%d":{"properties":{"a":{"$ref":"#/$defs/%d"},"b":{"$ref":"#/$defs/%[2]d"}}}`, i, i+1))
	}
	for _, schema := range []string{
		`{"properties":{"a":{"$ref":"#"},"b":{"$ref":"#","default":{}}}}`,
		`{"$ref":"#/$defs/0","$defs":{` + strings.Join(doubling, ",") + `,"60":{}}}`,
	} {
		call := bind(t, parse(t, shop, toolTaking(schema)), "", "")
		equal(t, len(call.Tool.Fields()), 2)
	}
}

func TestChoosingATool(t *testing.T) {
	s := parse(t, shop, plainTool, `@sellerfeeds-tool {"name":"u"}`)
	for _, name := range []string{"", "v"} {
		_, err := s.Tool(name)
		failsWith(t, err, script.CodeInvalidInput, "t, u")
	}
	if tool, _ := s.Tool("u"); tool != s.Tools[1] {
		t.Errorf("got %+v", tool)
	}
	equal(t, string(bind(t, parse(t, shop), `{"any":1}`, `{"other":2}`).Input), `{"any":1}`)
}

func TestFields(t *testing.T) {
	fields := parse(t, shop, toolTaking(filterSchema)).Tools[0].Fields()
	equal(t, fields, []script.Field{
		{Name: "query", Title: "Query", Type: "string", Default: []byte(`"lamp"`)},
		{Name: "filter", Type: "object", Fields: []script.Field{{Name: "min", Type: "number", Default: []byte("1")}, {Name: "max", Type: "integer"}}},
		{Name: "login", Type: "object", Fields: []script.Field{
			{Name: "pin", Type: "string", Format: "password", Required: true, Secret: true}, {Name: "keep", Default: []byte("true")},
		}},
		{Name: "rows", Type: "array", Item: &script.Field{Fields: []script.Field{{Name: "count", Default: []byte("0")}}}},
		{Name: "headers", Type: "object"},
		{Name: "a.b", Type: "boolean"},
		{Name: "size", Enum: []json.RawMessage{[]byte("1"), []byte(`"L"`)}},
	})
	equal(t, parse(t, shop, `@sellerfeeds-variable {"schema":`+filterSchema+`}`).Templates[0].Fields(), fields)
}

func TestAssignSpellsDatesAndChoicesAsTheSchemaDoes(t *testing.T) {
	tool := parse(t, shop, toolTaking(`{"properties":{"day":{"type":"string","format":"date"},"size":{"enum":["XL","a","A"]}}}`)).Tools[0]
	for _, c := range [][3]string{{"day", "2026年1月5日", "2026-01-05"}, {"day", "today", "today"}, {"size", "xl", "XL"}, {"size", "A", "A"}} {
		got, _ := tool.Assign(nil, c[0], c[1])
		equal(t, string(got), `{"`+c[0]+`":"`+c[2]+`"}`)
	}
	if _, err := tool.Assign(nil, "day", "5/1/2026"); err == nil {
		t.Error("an ambiguous date was taken")
	}
}

func TestAssign(t *testing.T) {
	tool := parse(t, shop, toolTaking(filterSchema)).Tools[0]
	for typed, want := range map[string]string{
		"query= 007":                      `{"query":" 007"}`,
		"unknown=1":                       `{"unknown":"1"}`,
		"filter.max= +007 ":               `{"filter":{"max":7}}`,
		"filter.max=0":                    `{"filter":{"max":0}}`,
		"filter.max=12345678901234567890": `{"filter":{"max":12345678901234567890}}`,
		"filter.min=-.50":                 `{"filter":{"min":-0.50}}`,
		`filter={"min": 2}`:               `{"filter":{"min":2}}`,
		"rows=[{}]":                       `{"rows":[{}]}`,
		"headers.x=1":                     `{"headers":{"x":1}}`,
		"a.b=TRUE":                        `{"a.b":true}`,
		"a.b=":                            `{"a.b":null}`,
		"size=1":                          `{"size":1}`,
		"size=L":                          `{"size":"L"}`,
	} {
		path, text, _ := strings.Cut(typed, "=")
		got, _ := tool.Assign(nil, path, text)
		equal(t, string(got), want)
	}
	for typed, says := range map[string]string{
		"filter.min=1,5": "filter.min must be a number",
		"filter.min=.":   "filter.min must be a number",
		"filter.max=":    "filter.max must be an integer",
		"a.b=maybe":      "true or false",
		"rows=a,b":       `["a","b"]`,
		"rows=[1":        "rows ends too early",
		"query.x=1":      "query is not an object",
		"filter.=1":      "not a field's path",
		"\xde=\x94":      "not UTF-8",
	} {
		path, text, _ := strings.Cut(typed, "=")
		_, err := tool.Assign([]byte(`{"query":"a"}`), path, text)
		failsWith(t, err, script.CodeInvalidInput, says)
	}
}

func TestSecrets(t *testing.T) {
	s := parse(t, shop, toolTaking(filterSchema), `@sellerfeeds-variable {"schema":{"properties":{"hook":{"writeOnly":true}}}}`)
	call := bind(t, s, `{"query":"1 by long-token","login":{"pin":"1"},"headers":{"apiKey":7,"keyword":7}}`,
		`{"base_token":"long-token","hook":["private"],"author":"Ann"}`)
	equal(t, call.Secrets(), []string{"1", "7", "long-token", "private"})
	equal(t, call.SecretFields(), []string{"apiKey", "base_token", "hook", "pin"})
	equal(t, string(call.MaskedInput()),
		`{"query":"1 by ***","login":{"pin":"***","keep":true},"headers":{"apiKey":"***","keyword":7},"filter":{"min":1}}`)
}

func FuzzAssign(f *testing.F) {
	f.Add("filter.min", "1.5e3")
	s := parse(f, shop, toolTaking(filterSchema))
	f.Fuzz(func(t *testing.T, path, text string) {
		input, err := s.Tools[0].Assign(nil, path, text)
		if err != nil {
			return
		}
		if !json.Valid(input) {
			t.Fatalf("wrote %s", input)
		}
		if _, err := s.Bind("", input, input); err != nil {
			failsWith(t, err, script.CodeInvalidInput, "")
		}
	})
}

func BenchmarkBind(b *testing.B) {
	s := parse(b, shop, toolTaking(filterSchema), "@sellerfeeds-entry-url https://shop.example/?q={input.query}")
	for b.Loop() {
		bind(b, s, `{"query":"desk","filter":{"max":9}}`, `{"token":"long-token"}`)
	}
}
