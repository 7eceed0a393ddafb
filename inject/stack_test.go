package inject_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/inject"
)

// Each line says where it is.
var program = inject.Program{
	{Name: "a.user.js", Source: []byte("<a.user.js:1>\r\n<a.user.js:2>\u2028<a.user.js:3>\n")},
	{Name: "empty.js"},
	{Name: "b.js", Source: []byte("<b.js:1>\r<b.js:2>\r")},
	{Name: "c.js", Source: []byte("\n<c.js:2>")},
}

func TestLocateAgreesWithTheFunction(t *testing.T) {
	t.Parallel()
	found := 0
	for i, line := range regexp.MustCompile("\r\n|[\n\r\u2028]").Split(program.Source(nil), -1) {
		if _, rest, ok := strings.Cut(line, "<"); ok {
			found++
			if want, _, _ := strings.Cut(rest, ">"); program.Locate(i+1) != want {
				t.Errorf("line %d: got %s, want %s", i+1, program.Locate(i+1), want)
			}
		}
	}
	if found != 6 {
		t.Errorf("the function holds %d of 6 lines", found)
	}
}

func TestStackKeepsOnlyTheAuthorsFrames(t *testing.T) {
	t.Parallel()
	got := program.Stack(`Error: no price
    at parse (feedwright-script:7:9)
    at https://shop.example/app.js:1:2
    at feedwright-script:3:5
    at feedwright-script:1:120
    at Object.start (feedwright-shim:400:3)`)
	const want = `Error: no price
    at parse (b.js:2:9)
    at https://shop.example/app.js:1:2
    at a.user.js:3:5`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func FuzzAStackShowsNoShim(f *testing.F) {
	f.Add("a\r\nb", "Error: x\n    at f (feedwright-script:99999999999999999999:1)\n    at feedwright-shim:1:1")
	f.Fuzz(func(t *testing.T, source, trace string) {
		program := inject.Program{{Name: "a.js", Source: []byte(source)}, {Name: "b.js"}}
		if stack := program.Stack(trace); strings.Contains(stack, "feedwright-shim") {
			t.Errorf("%q became %q", trace, stack)
		}
	})
}
