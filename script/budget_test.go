package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestReferencesThatBranchWithoutEndAreGivenUp(t *testing.T) {
	t.Parallel()
	var levels []string
	for i := range 60 {
		levels = append(levels, fmt.Sprintf(`"d/%d 灯":{"allOf":[{"$ref":"#/$defs/d~1%d%%20灯"},{"$ref":"#/$defs/d~1%[2]d%%20灯"}]}`, i, i+1))
	}
	const twice = `{"properties":{"a":{"$dynamicRef":"#"}}}`
	for schema, input := range map[string]string{
		`{"properties":{"a":{"$ref":"#/$defs/d~10%20灯","default":1}},"$defs":{` + strings.Join(levels, ",") + `,"d/60 灯":{}}}`: `{"a":1}`,
		`{"allOf":[` + twice + "," + twice + `]}`: strings.Repeat(`{"a":`, 60) + "1" + strings.Repeat("}", 60),
	} {
		s, err := script.Parse([]byte("// ==UserScript==\n// @name n\n// @match https://shop.example/*\n" +
			`// @sellerfeeds-tool {"name":"t","inputSchema":` + schema + "}\n// ==/UserScript==\n"))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.Bind("", []byte(input), nil); err == nil || !strings.Contains(err.Error(), "too long to check") {
			t.Errorf("%.40s: got %v", schema, err)
		}
		if _, err := s.Bind("", nil, nil); err != nil {
			t.Errorf("%.40s: the next input gave %v", schema, err)
		}
	}
}
