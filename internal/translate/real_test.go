package translate_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/channels/notify"
	"github.com/feedwright/feedwright/internal/app/logins/cookiefile"
	"github.com/feedwright/feedwright/internal/app/schedules/timetable"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/translate"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

var (
	quoted  = regexp.MustCompile(`"[^"]*"`)
	english = regexp.MustCompile(`\b[a-z]+ [a-z]+ [a-z]+\b|\b(an?|the|is|or|and|not|must|it)\b`)
)

func wantChinese(t *testing.T, message string) {
	t.Helper()
	got := translate.Chinese(message)
	if got == message || english.MatchString(quoted.ReplaceAllString(got, "")) {
		t.Errorf("English is left:\n%s\n%s", message, got)
	}
}

func wantChineseError(t *testing.T, given string, err error) {
	t.Helper()
	if err == nil {
		t.Fatalf("%q was accepted", given)
	}
	wantChinese(t, err.Error())
	if refusal, ok := errors.AsType[*script.Error](err); ok && len(refusal.Fields) > 1 {
		for _, field := range refusal.Fields {
			wantChinese(t, field.Message)
		}
	}
}

func source(lines string) []byte {
	return []byte("// ==UserScript==\n// @name Shop\n// @match https://shop.example/*\n" + lines + "\n// ==/UserScript==\n")
}

func withField(t *testing.T, schema string) *script.Script {
	t.Helper()
	s, err := script.Parse(source(`// @sellerfeeds-tool {"name":"t","inputSchema":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"f":` + schema + `}}}`))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRefusedInput(t *testing.T) {
	for schema, value := range map[string]string{
		`{"type":"string"}`:                         `1`,
		`{"type":["integer","boolean","null"]}`:     `[]`,
		`{"enum":["x; y","z"]}`:                     `1`,
		`{"enum":[1,2,3,4,5,6,7,8,9,10,11]}`:        `0`,
		`{"const":"x"}`:                             `1`,
		`{"const":{"x":1}}`:                         `1`,
		`{"minimum":1.5,"exclusiveMinimum":1}`:      `0`,
		`{"maximum":1,"exclusiveMaximum":2}`:        `3`,
		`{"multipleOf":2}`:                          `3`,
		`{"minLength":1,"pattern":"^x+$"}`:          `""`,
		`{"maxLength":2}`:                           `"xyz"`,
		`{"format":"date-time"}`:                    `"x"`,
		`{"format":"date"}`:                         `"x"`,
		`{"minItems":3,"uniqueItems":true}`:         `[1,1]`,
		`{"maxItems":1,"items":false}`:              `[1,2]`,
		`{"contains":{"const":1}}`:                  `[2]`,
		`{"minProperties":2,"required":["x","数量"]}`: `{}`,
		`{"maxProperties":0}`:                       `{"x":1}`,
		`{"additionalProperties":false}`:            `{"x y":1}`,
		`{"dependencies":{"x":["y"]}}`:              `{"x":1}`,
		`{"not":{}}`:                                `1`,
		`{"oneOf":[{},{}]}`:                         `1`,
		`{"anyOf":[{"type":"string"},{"required":["x"]},{"minProperties":1}]}`: `{}`,
		`{"required":["b","c","d","e","f","g","h","i","j","k","l"]}`:           `{}`,
	} {
		_, err := withField(t, schema).Bind("", []byte(`{"f":`+value+`}`), nil)
		wantChineseError(t, value, err)
	}
	for _, input := range []string{`[]`, `{"f":`, `{'f':1}`} {
		_, err := withField(t, `{}`).Bind("", []byte(input), nil)
		wantChineseError(t, input, err)
		_, err = withField(t, `{}`).Bind("", nil, []byte(input))
		wantChineseError(t, input, err)
	}
	for _, kind := range []string{"integer", "number", "boolean", "array", "object"} {
		_, err := withField(t, `{"type":"`+kind+`"}`).Tools[0].Assign(nil, "f", ",")
		wantChineseError(t, kind, err)
	}
}

func TestScriptProblems(t *testing.T) {
	for _, text := range []string{"x", "// ==UserScript==\n// ==/UserScript==", string(source("")) + "let x = ;", string(source("")) + "f(1 2)"} {
		_, err := script.Parse([]byte(text))
		wantChineseError(t, text, err)
	}
	for _, line := range []string{
		"@match shop.example", "@match https://sh*p.example/*", "@include /(/", "@run-at soon", "@grant GM_openInTab",
		"@require http://shop.example/x.js", "@sellerfeeds-tool {", "@sellerfeeds-tool {x}", `@sellerfeeds-tool {"name":"查询"}`,
		`@sellerfeeds-tool {"name":"t","inputSchema":{"type":"text"}}`, `@sellerfeeds-tool {"name":"t","inputSchema":{"$ref":"x.json"}}`,
		`@sellerfeeds-tool {"name":"t","inputSchema":{"properties":{"f":{"type":"string","default":1}}}}`,
	} {
		s, _ := script.Parse(source("// " + line))
		if len(s.Problems) == 0 {
			t.Errorf("%s has no problem", line)
		}
		for _, problem := range s.Problems {
			wantChinese(t, problem.Message)
		}
	}
}

func TestRefusedFiles(t *testing.T) {
	options := sheet.Options{Name: "订单 1.csv", Fields: []sheet.Field{{Name: "id"}}}
	for _, content := range []string{"", "id\n", "x\n1\n", "id,id\n1,2\n", "id\n\"1\n", "id\n\xb6\xa9\n", "{\"id\":1}\n{", "PK\x03\x04", "\xD0\xCF\x11\xE0", "i\x00d\x00"} {
		_, err := sheet.Read(strings.NewReader(content), options)
		wantChineseError(t, content, err)
	}
	for _, content := range []string{"", "hello", "x=1", "[{", `[{"name":1}]`, `[{"name":"x","value":"1"}]`, `{"x":1}`, "shop.example\tTRUE\t/\tTRUE\tsoon\tx\t1"} {
		_, _, err := cookiefile.Parse([]byte(content), "")
		wantChineseError(t, content, err)
	}
}

func TestRefusedSettings(t *testing.T) {
	for _, rule := range []string{
		"", "* *", "61 * * * *", "* * 0 * *", "x * * * *", "*/0 * * * *", "*/90 * * * *", "1-2-3 * * * *", "1/2/3 * * * *",
		"* * * * mon#6", "0 0 30 2 *", "@often", "@every x", "@every 1ms", "@every 1.5s", "@at noon",
	} {
		_, err := timetable.Parse(rule, "UTC")
		wantChineseError(t, rule, err)
	}
	_, err := timetable.Parse("@daily", "北京")
	wantChineseError(t, "北京", err)
	wantChineseError(t, "settings", profiles.Settings{Locale: "zh_CN", Timezone: "北京", Proxy: "x"}.Validate())
	for _, target := range []notify.Target{{Kind: "fax"}, {Kind: "feishu"}, {Kind: "wecom", Secret: "x"}, {Kind: "email"}, {Kind: "email", URL: "smtp://mail.example"}} {
		_, err := target.Check()
		wantChineseError(t, string(target.Kind), err)
	}
}
