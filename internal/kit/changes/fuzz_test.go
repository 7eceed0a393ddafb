package changes

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

func FuzzCompare(f *testing.F) {
	f.Add(`{"orders":[{"id":1,"price":2},{"id":2}],"at":1}`, `{"orders":[{"id":2},{"id":1,"price":3},{"id":4}],"at":2}`, "id", "at")
	f.Add(`[1,2,2]`, `[2,1]`, "", "")
	f.Fuzz(func(t *testing.T, before, after, key, ignore string) {
		if !json.Valid([]byte(before)) || !json.Valid([]byte(after)) {
			return
		}
		rules := Rules{Key: key, Ignore: []string{ignore}}
		row := func(data string) []Result { return []Result{{ID: "A", Label: "A", Data: json.RawMessage(data)}} }
		compare := func(baseline, run []Result) ([]Change, []Result) {
			found, next, err := rules.Compare(baseline, run)
			if err != nil {
				t.Fatal(err)
			}
			return found, next
		}
		if found, next := compare(row(before), row("")); len(found) > 0 || !reflect.DeepEqual(next, row(before)) {
			t.Errorf("a failed row gave %v and the baseline %v", found, next)
		}
		if found, _ := compare(row(before), row(" "+before)); len(found) > 0 {
			t.Errorf("the same data gave %v", found)
		}
		forward, _ := compare(row(before), row(after))
		backward, _ := compare(row(after), row(before))
		count := func(found []Change, kind Kind) int {
			return len(slices.DeleteFunc(slices.Clone(found), func(c Change) bool { return c.Kind != kind }))
		}
		if len(forward) != len(backward) || count(forward, Added) != count(backward, Removed) {
			t.Errorf("one way gave %v, and the other %v", forward, backward)
		}
		if _, err := json.Marshal(forward); err != nil {
			t.Error(err)
		}
	})
}
