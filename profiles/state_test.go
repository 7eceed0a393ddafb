package profiles_test

import (
	"encoding/json"
	"maps"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"

	"github.com/feedwright/feedwright/profiles"
)

// anyState draws from few names, so that two states overlap.
type anyState struct{ profiles.State }

func (anyState) Generate(r *rand.Rand, _ int) reflect.Value {
	values := []string{"", "1", "李"}
	s := profiles.State{Storage: map[string]map[string]string{}}
	for _, domain := range []string{"shop.example", ".shop.example"} {
		for _, site := range []string{"", "https://pay.example"} {
			if r.Intn(2) == 0 {
				s.Cookies = append(s.Cookies, profiles.Cookie{
					Name: "sid", Domain: domain, Path: "/", Partition: profiles.Partition{TopLevelSite: site},
					Value: values[r.Intn(3)], Expires: int64(r.Intn(2)) << 40,
				})
			}
		}
	}
	for _, origin := range []string{"https://shop.example", "http://shop.example"} {
		s.Storage[origin] = map[string]string{}
		for range r.Intn(3) {
			s.Storage[origin][values[r.Intn(3)]] = values[r.Intn(3)]
		}
	}
	return reflect.ValueOf(anyState{s})
}

// flat maps each cookie's slot, and each origin and key, to what is there.
func flat(s profiles.State) map[any]any {
	entries := map[any]any{}
	for _, cookie := range s.Cookies {
		entries[cookie.Slot()] = cookie
	}
	for origin, items := range s.Storage {
		for key, value := range items {
			entries[[2]string{origin, key}] = value
		}
	}
	return entries
}

func TestDiffAndApply(t *testing.T) {
	for name, property := range map[string]any{
		"a diff leads from one state to the other": func(a, b anyState) bool {
			next := a.Apply(a.Diff(b.State))
			return maps.Equal(flat(next), flat(b.State)) && len(next.Cookies) == len(b.Cookies)
		},
		"only equal states have an empty diff": func(a, b anyState) bool {
			return a.Diff(a.State).Empty() && a.Diff(b.State).Empty() == maps.Equal(flat(a.State), flat(b.State))
		},
		"what one browser did not touch stays as another left it": func(start, mine, theirs anyState) bool {
			before, after, want := flat(start.State), flat(mine.State), flat(theirs.State)
			maps.DeleteFunc(want, func(key, _ any) bool { return before[key] != after[key] })
			for key, value := range after {
				if before[key] != value {
					want[key] = value
				}
			}
			return maps.Equal(flat(theirs.Apply(start.Diff(mine.State))), want)
		},
		"applying leaves the old state as it was": func(a, b anyState) bool {
			before, _ := json.Marshal(a)
			a.Apply(a.Diff(b.State))
			after, _ := json.Marshal(a)
			return string(before) == string(after)
		},
	} {
		if err := quick.Check(property, &quick.Config{MaxCount: 500, Rand: rand.New(rand.NewSource(1))}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAnExpiredCookieIsDroppedButIsNoLogout(t *testing.T) {
	old := profiles.State{Cookies: []profiles.Cookie{{Name: "sid", Expires: 1}}}
	if changes := old.Diff(profiles.State{}); !changes.Empty() {
		t.Errorf("changes: %+v", changes)
	}
	if next := old.Apply(profiles.Changes{}); len(next.Cookies) != 0 {
		t.Errorf("kept: %+v", next)
	}
}
