package scripts

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// MaxDrafts is how many drafts may wait for a review.
const MaxDrafts = 20

// Draft is a script that an AI client has saved. It cannot run until the user installs it.
type Draft struct {
	// ID stands for exactly this source, so that a later draft cannot pass for the one that the user has read.
	ID string `json:"id"`
	// ScriptID is the id that it has once it is installed.
	ScriptID string    `json:"scriptId"`
	Name     string    `json:"name"`
	Version  string    `json:"version"`
	SavedAt  time.Time `json:"savedAt"`
}

var draftID = regexp.MustCompile(`^draft-[0-9a-f]{16}$`)

// IsDraftID reports whether text has the form of a [Draft.ID].
func IsDraftID(text string) bool { return draftID.MatchString(text) }

// SaveDraft keeps a script for the user to review, in place of its earlier draft. It downloads nothing.
func (m *Manager) SaveDraft(ctx context.Context, s *script.Script) (Draft, error) {
	if err := checkNames(s); err != nil {
		return Draft{}, err
	}
	if _, err := m.predecessor(ctx, s); err != nil {
		return Draft{}, err
	}
	draft := store.Draft{ID: "draft-" + digest(s.Source)[:16], ScriptID: IDOf(s), Name: s.Name, Version: s.Version}
	err := m.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.LockDrafts(ctx); err != nil {
			return err
		}
		waiting, err := tx.Drafts(ctx)
		if err != nil {
			return err
		}
		if len(waiting) >= MaxDrafts && !slices.ContainsFunc(waiting, func(d store.Draft) bool { return d.ScriptID == draft.ScriptID }) {
			return refusal.Errorf("%d drafts are waiting, which is the limit: the user must install or discard one first", MaxDrafts)
		}
		if err := tx.PutDraft(ctx, draft, []byte(s.Source)); err != nil {
			return err
		}
		draft, err = tx.Draft(ctx, draft.ID) // for its time
		return err
	})
	return Draft(draft), err
}

// Drafts lists the drafts by name.
func (m *Manager) Drafts(ctx context.Context) (task.List[Draft], error) {
	stored, err := m.store.Drafts(ctx)
	var drafts []Draft
	for _, d := range stored {
		drafts = append(drafts, Draft(d))
	}
	return drafts, err
}

// ReviewDraft reviews a draft. The user did not choose its code, so it needs approval even if it asks for nothing new.
func (m *Manager) ReviewDraft(ctx context.Context, id string) (*Review, error) {
	source, err := m.store.DraftSource(ctx, id)
	if err != nil {
		return nil, err
	}
	r, err := m.ReviewPasted(ctx, source)
	if err != nil {
		return nil, err
	}
	r.Draft, r.NeedsApproval = id, true
	return r, nil
}

// DiscardDraft removes a draft.
func (m *Manager) DiscardDraft(ctx context.Context, id string) (Draft, error) {
	draft, err := m.store.Draft(ctx, id)
	if err != nil {
		return Draft{}, err
	}
	return Draft(draft), m.store.RemoveDraft(ctx, id)
}
