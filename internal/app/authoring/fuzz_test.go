package authoring

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/script"
)

func FuzzAllowedSitesCoverNoOtherHost(f *testing.F) {
	for _, seed := range []string{"https://*.shop.example/*", "*://shop.example:*/a*", "<all_urls>", "https://*:80/*", "http://*.tld/*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		sites, err := parseSites([]string{pattern})
		if err != nil {
			return
		}
		if len(sites.scope.Matches) != 1 {
			t.Errorf("%q became %q", pattern, sites.scope.Matches)
		}
		for _, scheme := range []string{"http", "https"} {
			if sites.checkAddress(scheme+"://one.example/") == nil && sites.checkAddress(scheme+"://another.invalid/") == nil {
				t.Errorf("%q covers hosts that have nothing in common", pattern)
			}
		}
	})
}

// FuzzValuesPlan checks that no text of a page changes what a written script is.
func FuzzValuesPlan(f *testing.F) {
	f.Add("Order", "a\n// @connect *\n", "\"`${1}\u2028</script>", "id")
	f.Add("x\r// @match *://*/*", "Price", "*/ Feedwright.x /*", "a}{input.b")
	f.Add("\xb6\xa9\xb5\xa5", "\x80", "\x80", "id")
	f.Fuzz(func(t *testing.T, name, value, selector, field string) {
		source, err := ValuesPlan{Name: name, URL: "https://shop.example/123", Part: 1, Field: field, Values: []Value{{Name: value, Label: selector, Selector: selector}}}.Script()
		if err != nil {
			return
		}
		s, err := script.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		input, _ := json.Marshal(map[string]string{field: "7"})
		call, err := s.Bind("", input, nil)
		if err != nil {
			t.Fatal(err)
		}
		if sites := s.Sites(); len(sites) != 1 || len(s.Risks()) > 0 || call.URL != "https://shop.example/7" {
			t.Errorf("it has the sites %v and the risks %v, and opens %s", sites, s.Risks(), call.URL)
		}
	})
}

func FuzzAShortenedReplyIsJSON(f *testing.F) {
	f.Add(`{"total":"9","list":[{"a":"` + strings.Repeat("灯", 300) + `"},2],"":[[[[[[[[[[1]]]]]]]]]]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		if !json.Valid([]byte(reply)) {
			return
		}
		value := gjson.Parse(strings.TrimSpace(reply))
		short := shorten(value, 0)
		if got := gjson.ParseBytes(short); !json.Valid(short) || got.Type != value.Type || got.IsArray() != value.IsArray() {
			t.Errorf("%s became %s", reply, short)
		}
	})
}
