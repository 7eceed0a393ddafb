package script_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestHeadersAsPeopleSaveThem(t *testing.T) {
	clean := header(shop, "@version 1.2", "@icon x", "@noframes", plainTool)
	for name, source := range map[string]string{
		"clean":         clean,
		"BOM and CRLF":  "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"tabs":          strings.NewReplacer("// ", "\t//\t", "@name ", "@name\t\t").Replace(clean),
		"no space":      strings.ReplaceAll(clean, "// ", "//"),
		"wide space":    strings.Replace(clean, "@name ", "@name\u3000", 1),
		"blank lines":   strings.ReplaceAll(clean, "\n", " \n\n//\n"),
		"licence":       "/*\n * MIT\n */\n// @name Not this\n" + clean,
		"shebang":       "#!/usr/bin/env node\n" + clean,
		"long header":   strings.Replace(clean, "@icon x", "@icon "+strings.Repeat("x", 200_000), 1),
		"a later block": clean + header("@match https://other.example/*"),
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := script.Parse([]byte(source))
			equal(t, s.Problems, nil)
			equal(t, []any{s.Name, s.Version, s.Matches, s.Mode, s.RunAt, s.MainWorld, len(s.Tools)},
				[]any{"Probe", "1.2", []string{"https://shop.example/*"}, script.ModePage, script.DocumentIdle, false, 1})
		})
	}
}

func TestOneProblemOnItsLine(t *testing.T) {
	const fatal, warning = script.SeverityError, script.SeverityWarning
	for _, c := range []struct {
		line     string
		severity script.Severity
		says     string
	}{
		{"@name Other", warning, "line 2"},
		{"@grant GM_openInTab", warning, "GM_openInTab"},
		{"@sellerfeeds-tools {}", warning, "@sellerfeeds-tools is unknown"},
		{"@run-at later", warning, "document-idle"},
		{"@inject-into frame", warning, "page or content"},
		{"@updateURL http://shop.example/a.user.js", warning, "https://"},
		{"@match https://b.example", warning, "https://b.example/*"},
		{"@match file:///*", warning, "covers nothing"},
		{"@include /(/", warning, "regular expression"},
		{"@connect a.*.example", warning, "*.shop.example"},
		{"@require http://cdn.example/a.js", warning, "https://"},
		{"@require a.js#md5=00", warning, "#sha256="},
		{"@require a.js#sha256=00", fatal, "64 hexadecimal"},
		{"@sellerfeeds-execution-mode worker", fatal, "page, offscreen or driver"},
		{"@sellerfeeds-entry-url /product", fatal, "https://"},
		{"@sellerfeeds-entry-url https://shop.example/{input.a.b}", fatal, "top-level"},
		{"@sellerfeeds-entry-url https://shop.example/{input.id}", warning, "no tool declares"},
		{"@sellerfeeds-entry-url https://shop.example/{id}", warning, "{input.FIELD}"},
		{"@sellerfeeds-entry-url https://other.example/", warning, "@match"},
		{"@sellerfeeds-tool {\"name\":\"a\",\n// \"title\":\"b\"}", fatal, "several lines"},
		{"@sellerfeeds-tool\n// {}", fatal, "several lines"},
		{`@sellerfeeds-tool {"name":"a"`, fatal, "ends too early"},
		{`@sellerfeeds-tool {“name”:1}`, fatal, "straight double quotes"},
		{`@sellerfeeds-tool []`, fatal, "one JSON object"},
		{`@sellerfeeds-tool {"name":"u"}`, warning, "cannot be published"},
		{`@sellerfeeds-variable {"title":"a"}`, warning, `"schema"`},
		{`@sellerfeeds-variable {"schema":{"type":"text"}}`, fatal, `"string"`},
		{`@sellerfeeds-variable {"schema":{"pattern":"("}}`, fatal, "pattern"},
		{`@sellerfeeds-variable {"schema":{"$ref":"#/$defs/none"}}`, fatal, "#/$defs/none"},
		{`@sellerfeeds-variable {"schema":{"$ref":"other.json"}}`, fatal, "other.json, which is outside"},
		{`@sellerfeeds-variable {"schema":{"$ref":"file:///no/such.json"}}`, fatal, "outside"},
		{`@sellerfeeds-variable {"schema":{"$ref":"http://json-schema.org/draft-07/schema"}}`, fatal, "outside"},
		{`@sellerfeeds-variable {"schema":{"properties":{"n":{"type":"integer","default":"1"}}}}`, warning, "schema#/properties/n"},
	} {
		s, err := script.Parse([]byte(header(c.line, shop, plainTool)))
		if len(s.Problems) != 1 || s.Problems[0].Line != 3 || s.Problems[0].Severity != c.severity ||
			!strings.Contains(s.Problems[0].Message, c.says) || (err != nil) != (c.severity == fatal) {
			t.Errorf("%s: got %+v, %v", c.line, s.Problems, err)
		}
	}
}

func TestUnusableScripts(t *testing.T) {
	for says, source := range map[string]string{
		"not a userscript":        "alert(1)",
		"never ends":              "// ==UserScript==\n// @name A",
		"no name":                 strings.Replace(header(shop), "@name", "@name:en", 1),
		"no site":                 header("@connect shop.example"),
		"line 3: @match shop":     header("@match shop.example"),
		"line 4: the script is n": header(shop, "@description \xcc\xa8\xb5\xc6"),
		"2 MiB":                   header(shop) + strings.Repeat(" ", script.MaxSourceSize),
	} {
		s, err := script.Parse([]byte(source))
		failsWith(t, err, script.CodeInvalidScript, says)
		_, err = s.Bind("", nil, nil)
		failsWith(t, err, script.CodeInvalidScript, says)
	}
}

func TestLocalized(t *testing.T) {
	s := parse(t, shop, "@name:zh-CN 查询", "@name:zh-TW 查詢", "@description Reads", "@description:de Liest")
	for locale, want := range map[string]string{
		"zh_tw": "查詢 Reads", "zh": "查询 Reads", "de-AT": "Probe Liest", "fr": "Probe Reads", "": "Probe Reads",
	} {
		name, description := s.Localized(locale)
		equal(t, name+" "+description, want)
	}
}

func TestRequires(t *testing.T) {
	sum := sha256.Sum256([]byte("library"))
	s := parse(t, shop, "@require my lib.js", fmt.Sprintf("@require a.js#md5=00,sha256=%X", sum),
		"@require https://cdn.example/b.js#sha256-"+base64.StdEncoding.EncodeToString(sum[:]))
	equal(t, s.Requires, []script.Require{
		{Location: "my lib.js", Line: 4},
		{Location: "a.js", SHA256: sum[:], Line: 5},
		{Location: "https://cdn.example/b.js", SHA256: sum[:], Line: 6},
	})
}

func TestPublishProblems(t *testing.T) {
	for says, line := range map[string]string{
		`"name"`:                   strings.Replace(plainTool, `"t"`, `"查询"`, 1),
		"get_report":               strings.Replace(plainTool, `"t"`, `"get_report"`, 1),
		`it a "description"`:       strings.Replace(plainTool, "Reads.", " ", 1),
		"another of the script":    plainTool + "\n// " + plainTool,
		`"type" is "object"`:       toolTaking(`{}`),
		`a a "type"`:               toolTaking(`{"type":"object","properties":{"a":{"description":"A"}}}`),
		`a a "description"`:        toolTaking(`{"type":"object","properties":{"a":{"type":"string"}}}`),
		`"items"`:                  toolTaking(`{"type":"object","properties":{"a":{"type":["array","null"],"description":"A"}}}`),
		`remove it from "required`: toolTaking(`{"type":"object","required":["a"]}`),
	} {
		if got := parse(t, shop, line).Tools[0].PublishProblems(); len(got) != 1 || !strings.Contains(got[0], says) {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestCompareVersions(t *testing.T) {
	ascending := [][]string{
		{"", "0", "0.0"}, {"0.9.9"}, {"1.0.0-2"}, {"1.0.0-beta"}, {"1.0.0-beta2"}, {"1.0.0-beta10"}, {"1.0.0-rc.1"},
		{"1.0a"}, {"1.0b"}, {"1", "1.0.0", "v1.00", "1.0+build"}, {"1.9"}, {"1.10"}, {"1.99999999999999999999"}, {"2026.1.5"},
	}
	for i, lower := range ascending {
		for j, higher := range ascending[i:] {
			for _, a := range lower {
				for _, b := range higher {
					if want := min(j, 1); script.CompareVersions(b, a) != want || script.CompareVersions(a, b) != -want {
						t.Errorf("%q and %q are in the wrong order", a, b)
					}
				}
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(header(shop, "@include /a+/", "@exclude *.tld/*", "@connect self", "@sellerfeeds-entry-url https://shop.example/{input.a}",
		toolTaking(`{"properties":{"a":{"$ref":"#"},"b":{"default":[1],"items":{"pattern":"a"}}}}`)) + "eval(`${/a/}`)")
	f.Fuzz(func(t *testing.T, source string) {
		s, err := script.Parse([]byte(source))
		if fatal := slices.ContainsFunc(s.Problems, func(p script.Problem) bool { return p.Severity == script.SeverityError }); fatal != (err != nil) {
			t.Errorf("error %v for problems %v", err, s.Problems)
		}
		for _, risk := range s.Risks() {
			if risk.Line < 1 {
				t.Errorf("%v has no line", risk)
			}
		}
		equal(t, len(s.NewSites(s.Sites())), 0)
		if call, err := s.Bind("", nil, nil); err == nil && s.Mode == script.ModePage && !s.Covers(call.URL) {
			t.Errorf("opens %s", call.URL)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	source := []byte(header(shop, toolTaking(filterSchema)) + strings.Repeat("if (a) { await b(`${c}`, /d/); }\n", 200))
	for b.Loop() {
		if _, err := script.Parse(source); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzVersionsAreInOneOrder(f *testing.F) {
	f.Add("1.0-beta.2", "v1.0.0b", "1.00+7")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		ab, bc := script.CompareVersions(a, b), script.CompareVersions(b, c)
		if ab != -script.CompareVersions(b, a) || ab <= 0 && bc <= 0 && script.CompareVersions(a, c) != min(ab, bc) {
			t.Errorf("%q, %q and %q have no order", a, b, c)
		}
	})
}
