package presets_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

// shelf is an app with no browser.
type shelf struct {
	*app.App
	t *testing.T
}

func newShelf(t *testing.T, config store.Config) shelf {
	a := app.New(app.Config{Store: storetest.Open(t, config)})
	t.Cleanup(a.Close)
	return shelf{a, t}
}

func (s shelf) install(metadata ...string) {
	s.t.Helper()
	source := "// ==UserScript==\n// @name Probe\n// @match https://shop.example/*\n// " + strings.Join(metadata, "\n// ") + "\n// ==/UserScript==\n"
	review, err := s.Scripts.ReviewPasted(s.t.Context(), []byte(source))
	if err != nil {
		s.t.Fatal(err)
	}
	if _, err := s.Scripts.Install(s.t.Context(), review, scripts.Consent{Approved: review.Hash}); err != nil {
		s.t.Fatal(err)
	}
}

func (s shelf) setValues(values string) error {
	_, err := s.Presets.Set(s.t.Context(), "p", presets.PresetChange{Values: json.RawMessage(values)})
	return err
}

func (s shelf) values(reveal bool) string {
	s.t.Helper()
	p, err := s.Presets.Get(s.t.Context(), "p", reveal)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(p.Values)
}

func TestAFormThatNeverSawASecretKeepsIt(t *testing.T) {
	s := newShelf(t, store.Config{Home: t.TempDir()})
	s.install(`@sellerfeeds-variable {"schema":{"properties":{"pin":{"format":"password"}}}}`,
		`@sellerfeeds-tool {"name":"t","inputSchema":{"properties":{"code":{"writeOnly":true}}}}`)

	const users = `{"users":[{"n":"a","key":"A"},{"n":"b","key":"B"}]}`
	for _, c := range []struct{ stored, shown, given, want string }{
		{`{"pin":12,"code":"x","n":1}`, `{"pin":"***","code":"***","n":1}`, `{"n":2,"pin":"***"}`, `{"n":2,"pin":12}`},
		{`{"token":"t0ps3cr3t","url":"/?t=t0ps3cr3t"}`, `{"token":"***","url":"/?t=***"}`, `{"token":"new","url":"/?t=***"}`, `{"token":"new","url":"/?t=t0ps3cr3t"}`},
		{`{"token":"t0ps3cr3t","url":"/?t=t0ps3cr3t"}`, "", `{"url":"/v2?t=***"}`, ""},
		{`{"token":"T"}`, "", `{"renamedToken":"***"}`, ""},
		{users, "", `{"users":[{"key":"***","n":"b"}]}`, `{"users":[{"key":"B","n":"b"}]}`},
		{users, "", `{"users":[{"n":"c","key":"***"},{"n":"b","key":"***"}]}`, `{"users":[{"n":"c","key":"A"},{"n":"b","key":"B"}]}`},
		{users, "", `{"users":[{"n":"c","key":"***"},{"n":"a","key":"***"}]}`, ""},
		{`{"key":["A","B"]}`, `{"key":["***","***"]}`, `{"key":["***"]}`, ""},
	} {
		if err := s.setValues(c.stored); err != nil {
			t.Fatal(err)
		}
		if shown := s.values(false); c.shown != "" && shown != c.shown {
			t.Errorf("%s is shown as %s, want %s", c.stored, shown, c.shown)
		}
		err, refused := s.setValues(c.given), c.want == ""
		if refused {
			c.want = c.stored
		}
		if got := s.values(true); got != c.want || (err != nil) != refused {
			t.Errorf("%s over %s gave %s and %v, want %s", c.given, c.stored, got, err, c.want)
		}
	}
}

func FuzzSavingWhatWasShownChangesNothing(f *testing.F) {
	f.Add(`{"a.b":{"token":[1.50,{"x":"s3cr3t-value"}]},"s3cr3t-value":"<s3cr3t-value>","":null,"id":12345678901234567890}`)
	f.Add(`{"key":"","auth":{"on":true},"list":[[],{},{"key":"a"},{"key":"b"}]}`)
	f.Fuzz(func(t *testing.T, values string) {
		s := newShelf(t, store.Config{Home: t.TempDir()})
		if s.setValues(values) != nil {
			return
		}
		before := s.values(true)
		if err := s.setValues(s.values(false)); err != nil || s.values(true) != before {
			t.Errorf("%s became %s: %v", before, s.values(true), err)
		}
	})
}

func TestPresetLimits(t *testing.T) {
	s := newShelf(t, store.Config{Home: t.TempDir()})
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	sized := func(size int) string { return `{"a":"` + strings.Repeat("<", size-8) + `"}` }
	for values, allowed := range map[string]bool{nested(64): true, nested(65): false, sized(1 << 20): true, sized(1<<20 + 1): false, `[]`: false} {
		if err := s.setValues(values); (err == nil) != allowed || allowed && s.values(true) != values {
			t.Errorf("%.20s of %d bytes was not stored as it is, or not refused: %v", values, len(values), err)
		}
	}
}

func TestConcurrentChangesToAPresetAllCount(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := newShelf(t, config)
		var wg sync.WaitGroup
		for i := range 8 {
			wg.Go(func() {
				if _, err := s.Presets.Set(t.Context(), "p", presets.PresetChange{Set: []presets.Assignment{{Path: strconv.Itoa(i), Text: "x"}}}); err != nil {
					t.Error(err)
				}
			})
		}
		if wg.Wait(); strings.Count(s.values(true), "x") != 8 {
			t.Errorf("a change was lost: %s", s.values(true))
		}
	})
}
