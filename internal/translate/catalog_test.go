package translate

import (
	"fmt"
	"strings"
	"testing"
)

var samples = map[section]struct{ english, chinese string }{
	messages:   {"the tab was closed", "标签页已被关闭"},
	complaints: {"must not repeat an item", "不能有重复项"},
	terms:      {"the next page", "下一页"},
}

func TestEntriesUseEachArgumentOnce(t *testing.T) {
	for _, entries := range catalog() {
		seen := map[string]bool{}
		for _, e := range entries {
			if seen[e.english] || e.chinese == "" {
				t.Errorf("%q needs exactly one translation", e.english)
			}
			seen[e.english] = true
			uses := make([]int, len(e.arguments))
			for _, found := range placeholders().FindAllString(e.chinese, -1) {
				uses[found[1]-'1']++
			}
			for i, n := range uses {
				if n != 1 {
					t.Errorf("%q uses argument %d of %q %d times", e.chinese, i+1, e.english, n)
				}
			}
		}
	}
}

// An entry fails here if another one hides it, or if its arguments cannot be told apart.
func TestEntriesRoundTrip(t *testing.T) {
	for s, entries := range catalog() {
		for _, e := range entries {
			var english strings.Builder
			english.WriteString(e.prefix)
			var values []string
			for i, a := range e.arguments {
				given, shown := sample(i, a)
				english.WriteString(given + a.until)
				values = append(values, shown)
			}
			if got, want := newTranslator().find(s, english.String()), e.render(values); got != want {
				t.Errorf("%s\n got %s\nwant %s", &english, got, want)
			}
		}
	}
}

func sample(i int, a argument) (given, shown string) {
	switch {
	case a.verb == 'd' || a.verb == 'f':
		given = fmt.Sprint(70 + i)
	case a.verb == 'q':
		given = fmt.Sprintf(`"row %d: \"the tab crashed\"; task"`, i)
	case a.section != "":
		return samples[a.section].english, samples[a.section].chinese
	default:
		given = fmt.Sprintf("value%d", i)
	}
	if a.omitted {
		return given, ""
	}
	return given, given
}
