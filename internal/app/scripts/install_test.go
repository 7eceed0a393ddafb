package scripts_test

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

// shelf is an app with no browser: enough for scripts and presets.
type shelf struct {
	*app.App
	t     *testing.T
	store *store.Store
}

func newShelf(t *testing.T, config store.Config) shelf {
	s := storetest.Open(t, config)
	a := app.New(app.Config{Store: s})
	t.Cleanup(a.Close)
	return shelf{a, t, s}
}

func probeSource(version string, metadata ...string) []byte {
	lines := append([]string{"==UserScript==", "@name Probe", "@version " + version, "@match https://shop.example/*"}, metadata...)
	return []byte("// " + strings.Join(lines, "\n// ") + "\n// ==/UserScript==\n")
}

func (s shelf) review(version string, metadata ...string) *scripts.Review {
	s.t.Helper()
	r, err := s.Scripts.ReviewPasted(s.t.Context(), probeSource(version, metadata...))
	if err != nil {
		s.t.Fatal(err)
	}
	return r
}

func (s shelf) install(r *scripts.Review, approved string, want error) {
	s.t.Helper()
	if _, err := s.Scripts.Install(s.t.Context(), r, scripts.Consent{Approved: approved}); !errors.Is(err, want) {
		s.t.Fatalf("installing %s gave %v, want %v", r.Version, err, want)
	}
}

func TestApprovalIsForExactlyWhatWasReviewed(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := newShelf(t, config)
		hash := s.review("1").Hash
		s.install(s.review("1"), "", scripts.ErrNeedsApproval)
		s.install(s.review("1", "@description swapped"), hash, scripts.ErrScriptChanged)
		s.install(s.review("1"), hash, nil)

		s.install(s.review("2", "@connect api.example"), "", scripts.ErrNeedsApproval)
		s.install(s.review("2", "@grant unsafeWindow"), "", scripts.ErrNeedsApproval)
		evaluating, err := s.Scripts.ReviewPasted(t.Context(), append(probeSource("2"), "\nFeedwright.page.evaluate(() => 1)"...))
		if err != nil {
			t.Fatal(err)
		}
		s.install(evaluating, "", scripts.ErrNeedsApproval)
		late := s.review("3")
		s.install(s.review("2", "@match https://shop.example/more/*"), "", nil)
		s.install(late, late.Hash, scripts.ErrScriptChanged)
		s.install(s.review("3"), late.Hash, scripts.ErrScriptChanged)

		if _, err := s.Scripts.ReviewPasted(t.Context(), probeSource("3", "@require install.go")); err == nil || !strings.Contains(err.Error(), "local path") {
			t.Errorf("a pasted script named a file: %v", err)
		}
	})
}

func TestOneOfManyConcurrentInstallsWins(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := newShelf(t, config)
		var reviews []*scripts.Review
		for version := range 8 {
			reviews = append(reviews, s.review(strconv.Itoa(version)))
		}
		var wg sync.WaitGroup
		var won atomic.Int32
		for _, r := range reviews {
			wg.Go(func() {
				if _, err := s.Scripts.Install(t.Context(), r, scripts.Consent{Approved: r.Hash}); err == nil {
					won.Add(1)
				} else if !errors.Is(err, scripts.ErrScriptChanged) {
					t.Error(err)
				}
			})
		}
		if wg.Wait(); won.Load() != 1 {
			t.Errorf("%d installs succeeded", won.Load())
		}
	})
}

func TestAnUpdateKeepsTheUsersChoices(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s, ctx := newShelf(t, config), t.Context()
		first := s.review("1", "@connect api.example")
		s.install(first, first.Hash, nil)
		update := s.review("2")
		err := s.store.Update(ctx, func(tx *store.Tx) error {
			stored, err := tx.Script(ctx, first.ID)
			stored.Enabled, stored.Published, stored.MCPProfile, stored.MCPPreset = false, true, "li", "shop"
			return errors.Join(err, tx.PutScript(ctx, stored))
		})
		if err != nil {
			t.Fatal(err)
		}
		s.install(update, "", nil)
		got, err := s.store.Script(ctx, first.ID)
		if err != nil || got.Version != "2" || got.Enabled || !got.Published || got.MCPProfile != "li" || got.MCPPreset != "shop" {
			t.Errorf("got %+v, %v", got, err)
		}
		// The site that version 2 gave up is no longer approved.
		s.install(s.review("3", "@connect api.example"), "", scripts.ErrNeedsApproval)
		if _, err := s.Scripts.ReviewEdit(ctx, first.ID, update.Installed.Revision, probeSource("1")); !errors.Is(err, scripts.ErrScriptChanged) {
			t.Errorf("an edit of the old version gave %v", err)
		}
	})
}
