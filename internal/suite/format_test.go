package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/redact"
)

const schemaFile = "../../suite.schema.json"

func parseText(text string) (*suite, Mistakes) {
	s, r := parse("a.test.yaml", []byte(text), func(name string) string { return map[string]string{"SET": `x", y: z`}[name] })
	return s, r.mistakes
}

// withCase puts keys on line 4.
func withCase(keys string) string {
	return "script: a.user.js\ncases:\n  - name: a\n    " + keys + "\n"
}

func TestSchemaHasTheParsersKeys(t *testing.T) {
	type object struct{ Properties map[string]any }
	var schema struct {
		object
		Defs map[string]object `json:"$defs"`
	}
	if text, err := os.ReadFile(schemaFile); err != nil || json.Unmarshal(text, &schema) != nil {
		t.Fatalf("cannot read the schema: %v", err)
	}
	schema.Defs["suite"] = schema.object
	r := &reader{}
	for name, known := range map[string]fields{
		"suite": r.suiteFields(&suite{}), "case": r.caseFields(&testCase{}), "expect": r.expectFields(nil), "file": r.fileFields(nil), "mock": r.mockFields(nil),
	} {
		if got, want := slices.Sorted(maps.Keys(schema.Defs[name].Properties)), slices.Sorted(maps.Keys(known)); !slices.Equal(got, want) {
			t.Errorf("%s: the schema has %v, and the parser %v", name, got, want)
		}
	}
}

func TestSchemaAndParserAgree(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile(schemaFile)
	for keys, mistake := range map[string]string{
		"timeout: 1m30s":             "",
		"retries: 10":                "",
		"skip: true":                 "",
		"viewport: 390x844":          "",
		"viewport: 390":              "WIDTHxHEIGHT",
		"mobile: phone":              "true or false",
		"skip: ''":                   "not empty",
		"match: https://a.example/*": "for a case with run",
		"run: [a]":                   "must be text",
		"expect: {status: failed, error: 404, files: [a, {name: b, contains: c}], data: null}": "",
		"mock: [{url: /a, body: {a: 1}, headers: {X: 1}, times: 2}, {url: '*', fail: true}]":   "",
		"expcet: {}":                               "did you mean expect?",
		"timeout: 30":                              "with its unit",
		"timeout: 0s":                              "with its unit",
		"retries: 11":                              "from 0 to 10",
		"input: [1]":                               "must be a mapping",
		"expect:":                                  "must be a mapping",
		"expect: {status: 200}":                    "pageStatus",
		"expect: {error: x}":                       "status: failed",
		"expect: {message: ''}":                    "not empty",
		"expect: {files: [{contains: a}]}":         "needs name",
		"mock: {url: /a}":                          "must be a list",
		"mock: [{url: a.example}]":                 "must begin with",
		"mock: [{url: /a, fail: true, body: x}]":   "has no status",
		"mock: [{url: /a, fail: yes}]":             "true or false",
		"mock: [{url: /a, body: x, file: run.go}]": "not both",
	} {
		_, mistakes := parseText(withCase(keys))
		if got := mistakes.Error(); (got == "") != (mistake == "") || !strings.Contains(got, mistake) || got != "" && !strings.HasPrefix(got, "a.test.yaml:4: ") {
			t.Errorf("%s: got %q, want %q at line 4", keys, got, mistake)
		}
		var document any
		if err := yaml.Unmarshal([]byte(withCase(keys)), &document); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(document); (err == nil) != (mistake == "") {
			t.Errorf("%s: the schema says %v", keys, err)
		}
	}
}

func TestMistakesThatNoSchemaFinds(t *testing.T) {
	levels := []string{"input: {a0: &a0 [x, x, x, x, x, x, x, x]"}
	for i := range 12 {
		levels = append(levels, fmt.Sprintf("a%d: &a%[1]d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8)))
	}
	bomb := strings.Join(levels, ", ")
	for text, want := range map[string]string{
		"":                                "is empty",
		"script:\u00a0a\ncases: []":       "a plain space after script",
		"script: a\ncases: []":            ":2: the suite has no case",
		"script: \xcc\xa8\xb5\xc6":        "save the file as UTF-8",
		"cases: [{name: a}]":              "needs run or script",
		"cases: [{name: a, run: b}]":      "needs url",
		withCase("run: b\n    script: c"): ":4: a case has run or script, not both",
		withCase("run: >\n      // why\n      check()"): ":4: YAML joins these lines",
		withCase("name: b"):                             `:4: "name" is given twice`,
		withCase("\n  - name: a"):                       `:5: the case at line 3 is called "a" too`,
		withCase("url: ${UNSET}"):                       ":4: the environment variable UNSET is not set",
		withCase("expect: {schema: {type: no}}"):        ":4: schema",
		withCase("\n---\nscript: b"):                    "a second YAML document",
		withCase("input: &a {b: *a}"):                   "nested more than",
		withCase(bomb + "}"):                            "larger than 64 MiB",
	} {
		if _, mistakes := parseText(text); !strings.Contains(mistakes.Error(), want) {
			t.Errorf("%.80q: got %q, want %q", text, mistakes, want)
		}
	}
}

func TestValuesStayAsWritten(t *testing.T) {
	s, mistakes := parseText(withCase(`input: {<<: {z: 1, id: 0}, id: 007, long: 12345678901234567890123, day: 2026-01-31, no: no, env: "${SET}", text: "$${SET}"}`))
	const want = `{"id":"007","long":12345678901234567890123,"day":"2026-01-31","no":"no","env":"x\", y: z","text":"${SET}","z":1}`
	if got := string(s.cases[0].params.Input); len(mistakes) > 0 || got != want {
		t.Errorf("got %s and %v, want %s", got, mistakes, want)
	}
}

func TestSubset(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":5,"b":[{"c":null}]}`, `{"a":5.0,"b":[{"c":null,"d":1}],"e":1}`, `[]`},
		{`{"a":9007199254740993}`, `{"a":9007199254740992}`, `[{data.a 9007199254740993 9007199254740992}]`},
		{`{"a":"5","b":null}`, `{"a":5}`, `[{data.a "5" 5} {data.b null nothing; the fields are: a}]`},
		{`[]`, `[1]`, `[{data.length 0 1}]`},
		{`{}`, `[]`, `[{data {} []}]`},
		{`1`, `{}`, `[{data 1 {}}]`},
		{`{"token":"x"}`, `{"token":"abc"}`, `[{data.token "x" "***"}]`},
	} {
		d := &comparison{mask: redact.New("abc")}
		if d.subset("data", decode([]byte(c[0])), decode([]byte(c[1]))); fmt.Sprint(d.found) != c[2] {
			t.Errorf("%s in %s: got %v, want %s", c[0], c[1], d.found, c[2])
		}
	}
}

func TestPatterns(t *testing.T) {
	const address = "https://a.example/p/%E7%81%AF?page=2"
	for text, want := range map[string]bool{
		"/p/*": true, "/p/灯": true, "*": true, "**/p/*": true, "https://a.example/p/*?page=2": true,
		"/p": false, "/灯": false, "/p/*?page=3": false, "http://a.example/*": false, "https://a.example": false,
	} {
		pattern, err := compilePattern(text)
		if err != nil || (&mock{pattern: pattern}).fits(executor.Request{URL: address}) != want {
			t.Errorf("%s: want %v; error %v", text, want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withCase("input: &a {<<: {b: [1, '${SET}']}}\n    expect: {data: *a, schema: {type: object}}"))
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "file") {
			return // a mock's file could be any on this machine
		}
		s, mistakes := parseText(text)
		if len(mistakes) == 0 && len(s.cases) == 0 {
			t.Error("a suite without a case was accepted")
		}
		for _, c := range s.cases {
			if len(mistakes) == 0 && c.params.Input != nil && !json.Valid(c.params.Input) {
				t.Errorf("the input is not JSON: %s", c.params.Input)
			}
		}
	})
}

func TestASuiteMayHaveAByteOrderMark(t *testing.T) {
	for _, saved := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		text, err := saved.NewEncoder().String(withCase("input: {id: 灯}"))
		if s, mistakes := parseText(text); err != nil || len(mistakes) > 0 || len(s.cases) != 1 {
			t.Errorf("%v gave %v, %v", saved, err, mistakes)
		}
	}
}
