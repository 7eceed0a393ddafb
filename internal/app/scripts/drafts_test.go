package scripts_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/script"
)

func (s shelf) saveDraft(source []byte) (scripts.Draft, error) {
	parsed, err := script.Parse(source)
	if err != nil {
		s.t.Fatal(err)
	}
	return s.Scripts.SaveDraft(s.t.Context(), parsed)
}

func TestDrafts(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := newShelf(t, config)
		first := s.review("1")
		s.install(first, first.Hash, nil)
		if _, err := s.saveDraft(probeSource("1")); !errors.As(err, new(*scripts.NotHigherError)) {
			t.Errorf("a draft that could not be installed gave %v", err)
		}
		replaced, _ := s.saveDraft(probeSource("2"))
		for i := range scripts.MaxDrafts {
			_, err := s.saveDraft(bytes.Replace(probeSource("1"), []byte("Probe"), fmt.Append(nil, "Probe ", i), 1))
			if isOver := i == scripts.MaxDrafts-1; refusal.Is(err) != isOver {
				t.Fatalf("draft %d gave %v", i+2, err)
			}
		}
		latest, err := s.saveDraft(probeSource("3"))
		if err != nil || !scripts.IsDraftID(latest.ID) {
			t.Fatalf("replacing a draft gave %+v, %v", latest, err)
		}
		if _, err := s.Scripts.ReviewDraft(t.Context(), replaced.ID); !store.IsNotFound(err) {
			t.Errorf("the id of a replaced draft gave %v", err)
		}
		review, err := s.Scripts.ReviewDraft(t.Context(), latest.ID)
		if err != nil {
			t.Fatal(err)
		}
		s.install(review, "", scripts.ErrNeedsApproval) // though it asks for no new site
		s.install(review, review.Hash, nil)
		if left, err := s.Scripts.Drafts(t.Context()); len(left) != scripts.MaxDrafts-1 {
			t.Errorf("%d drafts are left: %v", len(left), err)
		}
	})
}
