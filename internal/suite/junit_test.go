package suite

import (
	"strings"
	"testing"
)

func TestJenkinsFindsTheSuiteAfterTheLastDot(t *testing.T) {
	for file, want := range map[string]string{
		"product.test.yaml":              "product",
		"checks/shop.example.TEST.yml":   "checks.shop_example",
		"../v1.2/./商品.test.yaml":         "v1_2.商品",
		"/builds/.hidden/other-name.yml": "builds._hidden.other-name",
		".test.yaml":                     "_test",
	} {
		var out strings.Builder
		if err := (&Report{Cases: []Result{{File: file}}}).WriteJUnit(&out); err != nil || !strings.Contains(out.String(), `classname="`+want+`" file="`+file+`"`) {
			t.Errorf("%s: %v, and no class %s in\n%s", file, err, want, &out)
		}
	}
}
