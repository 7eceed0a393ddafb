package scripts

import (
	"context"
	"fmt"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
)

// The reasons, to be found with [errors.Is], for which a reviewed script is not installed.
var (
	ErrNeedsApproval = refusal.New("needs your approval")
	ErrLosesEdits    = refusal.New("has been edited here, and the update would overwrite that")
	ErrScriptChanged = refusal.New("the script has changed in the meantime")
)

// Consent is the user's answer to a [Review].
type Consent struct {
	// Approved is the [Review.Hash] of what the user saw and approved, or empty.
	Approved string `json:"approved"`
	// OverwriteEdits gives up the user's own edits.
	OverwriteEdits bool `json:"overwriteEdits"`
}

// Install makes a reviewed script the installed one, wholly or not at all. A caller that cannot hold
// on to a review makes it again: [Consent.Approved] then proves that it is the same.
func (m *Manager) Install(ctx context.Context, r *Review, consent Consent) (*ScriptDetail, error) {
	errStale := fmt.Errorf("%w: review it again", ErrScriptChanged)
	switch {
	case consent.Approved != "" && consent.Approved != r.Hash:
		return nil, errStale
	case r.Draft != "" && consent.Approved == "":
		return nil, fmt.Errorf("the draft of %q %w", r.Name, ErrNeedsApproval)
	case r.NeedsApproval && consent.Approved == "":
		return nil, fmt.Errorf("%q %w for %s", r.Name, ErrNeedsApproval, strings.Join(r.gains(), ", "))
	case r.LosesEdits && !consent.OverwriteEdits:
		return nil, fmt.Errorf("%q %w", r.Name, ErrLosesEdits)
	}

	var s store.Script
	err := m.store.Update(ctx, func(tx *store.Tx) (err error) {
		if s, err = lockScript(ctx, tx, r.ID); store.IsNotFound(err) {
			s = store.Script{ID: r.ID, Namespace: r.Namespace, Name: r.Name, Enabled: true}
		} else if err != nil {
			return err
		}
		if s.Code != r.replaces.Code {
			return errStale
		}
		if r.Draft != "" { // one that has been replaced or discarded since is still what the user approved
			if err := tx.RemoveDraft(ctx, r.Draft); err != nil && !store.IsNotFound(err) {
				return err
			}
		}
		if s.Code != "" {
			if err := handOverMarks(ctx, tx, s.Code); err != nil {
				return err
			}
		}
		if s.Code, err = tx.KeepSources(ctx, r.program.sources()); err != nil {
			return err
		}
		if !r.isEdit {
			s.Pristine = s.Code
		}
		s.Version, s.Origin, s.UpdateAddress, s.Sites = r.Version, r.Origin, r.UpdateAddress, r.Sites
		if err := tx.PutScript(ctx, s); err != nil {
			return err
		}
		s, err = tx.Script(ctx, s.ID) // for its times
		return err
	})
	if err != nil {
		return nil, err
	}
	return &ScriptDetail{summarizeScript(s), r.Contents, r.program.Script}, nil
}
