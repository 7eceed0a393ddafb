package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/script"
)

func scriptWithFields(t *testing.T, properties string) *script.Script {
	t.Helper()
	s, err := script.Parse([]byte(`// ==UserScript==
// @name Files
// @match https://shop.example/*
// @sellerfeeds-tool {"name":"t","inputSchema":{"type":"object","$defs":{"file":{"type":"string","format":"file"}},"properties":{` + properties + `}}}
// ==/UserScript==
SellerFeeds.onTask(() => {});`))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyTypedInputNamesFiles(t *testing.T) {
	t.Parallel()
	const file, list = `"a":{"$ref":"#/$defs/file"}`, `"l":{"type":"array","items":{"properties":{"f":{"anyOf":[{"$ref":"#/$defs/file"},{"type":"null"}]}}}}`
	for _, c := range []struct{ properties, input, preset, want string }{
		{file + "," + list, `{"a":"\"C:\\图\\x.jpg\"","l":[{"f":null},{"f":"d/y.png"}],"other":"z"}`, ``, "a=x.jpg l.1.f=y.png "},
		{file, `{"a":"mine"}`, `{"a":"theirs"}`, "a=mine "},
		{file, ``, `{"a":"/secret"}`, "neither a preset nor a default"},
		{`"a":{"format":"file","default":"/secret"}`, ``, ``, "neither a preset nor a default"},
		{`"a":{"format":"file","default":""},"b":{"format":"file"}`, `{"b":"x"}`, ``, "b=x "},
		{file, `{"a":""}`, ``, "a names no file"},
	} {
		got := ""
		if call, err := scriptWithFields(t, c.properties).Bind("", []byte(c.input), []byte(c.preset)); err != nil {
			got = err.Error()
		} else {
			for _, value := range call.Files {
				got += fmt.Sprintf("%s=%s ", value.Field(), value.Name())
			}
		}
		if got != c.want && (strings.HasSuffix(c.want, " ") || !strings.Contains(got, c.want)) {
			t.Errorf("%s with the preset %s gave %q, want %q", c.input, c.preset, got, c.want)
		}
	}
}

func TestAListOfFilesIsTypedAsLinesOrAsJSON(t *testing.T) {
	t.Parallel()
	tool := scriptWithFields(t, `"l":{"type":"array","items":{"$ref":"#/$defs/file"}}`).Tools[0]
	for text, want := range map[string]string{
		"d\\a.jpg\r\n\r\n b.jpg": `{"l":["d\\a.jpg","b.jpg"]}`, `["a","b"]`: `{"l":["a","b"]}`, "[1] a.jpg": `{"l":["[1] a.jpg"]}`,
	} {
		if got, err := tool.Assign(nil, "l", text); string(got) != want {
			t.Errorf("%q gave %s and %v, want %s", text, got, err, want)
		}
	}
}
