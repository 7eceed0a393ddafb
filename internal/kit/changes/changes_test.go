package changes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func compare(t testing.TB, rules Rules, baseline, run []Result) (string, []Result) {
	t.Helper()
	found, next, err := rules.Compare(baseline, run)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, c := range found {
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s|%s", c.Kind, c.Key, c.Field, string(c.Before), string(c.After)))
	}
	return strings.Join(lines, " "), next
}

func only(data string) []Result { return []Result{{Data: json.RawMessage(data)}} }

func TestCompareData(t *testing.T) {
	rules := Rules{Key: "id", Ignore: []string{"at", "seller.seen"}}
	for _, c := range [][3]string{
		{`{"a":1,"b":{"c":2}}`, `{"b":{"c":3},"a":1}`, `changed||b.c|2|3`},
		{`{"n":9007199254740992}`, `{"n":9007199254740993}`, `changed||n|9007199254740992|9007199254740993`},
		{`{"at":1,"seller":{"seen":1},"seen":1}`, `{"at":2,"seller":{"seen":2},"seen":2}`, `changed||seen|1|2`},
		{`{"l":[{"id":"A","p":1},{"id":"B"}]}`, `{"l":[{"id":7},{"id":"A","p":2,"at":5}]}`, `changed|A|p|1|2 added|7|||{"id":7} removed|B||{"id":"B"}|`},
		{`[{"id":"A","p":1},{"id":"A","p":2}]`, `[{"id":"A","p":2},{"id":"A","p":1}]`, ``},
		{`[{"p":1},{"p":1}]`, `[{"p":1}]`, `removed|||{"p":1}|`},
		{`{"tags":["a"]}`, `{"tags":["b"]}`, `changed||tags|["a"]|["b"]`},
		{`{"p":1}`, `{"p":"1"}`, `changed||p|1|"1"`},
	} {
		if got, _ := compare(t, rules, only(c[0]), only(c[1])); got != c[2] {
			t.Errorf("%s to %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAFailedRowHasNotChanged(t *testing.T) {
	row := func(id, data string) Result { return Result{id, id, json.RawMessage(data)} }
	var baseline []Result
	for i, step := range []struct {
		run  []Result
		want string
	}{
		{[]Result{row("A", "1"), row("B", "")}, ""},
		{[]Result{row("A", ""), row("B", "5"), row("C", "")}, ""},
		{[]Result{row("C", "7"), row("A", "2")}, "added|C|||7 changed|A||1|2 removed|B||5|"},
	} {
		var got string
		if got, baseline = compare(t, Rules{}, baseline, step.run); got != step.want {
			t.Errorf("run %d: got %s, want %s", i, got, step.want)
		}
	}
}

func TestNumbers(t *testing.T) {
	got, err := Rules{Key: "id"}.Numbers(only(`{"total":2,"l":[{"id":1,"p":1.5},{"p":3}]}`))
	if want := []Number{{"1", "p", 1.5}, {"", "total", 2}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		list := func(price int) []Result {
			records := make([]any, size)
			for i := range records {
				records[i] = map[string]any{"id": i, "price": price}
			}
			return []Result{{Data: encode(records)}}
		}
		before, after := list(1), list(2)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if found, _, err := (Rules{Key: "id"}).Compare(before, after); err != nil || len(found) != size {
					b.Fatal(len(found), err)
				}
			}
		})
	}
}
