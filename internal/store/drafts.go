package store

import (
	"context"
	"time"
)

// Draft is a script that waits for the user's review. A script has at most one.
type Draft struct {
	ID, ScriptID, Name, Version string
	SavedAt                     time.Time
}

const draftColumns = `id, script_id, name, version, saved_at`

func draftFields(d *Draft) []any {
	return []any{&d.ID, &d.ScriptID, &d.Name, &d.Version, asTime(&d.SavedAt)}
}

// Drafts lists every draft, by name.
func (q Queries) Drafts(ctx context.Context) ([]Draft, error) {
	return all(ctx, q, draftFields, `SELECT `+draftColumns+` FROM drafts ORDER BY name, id`)
}

// Draft returns the draft with an id.
func (q Queries) Draft(ctx context.Context, id string) (Draft, error) {
	return one(ctx, q, "draft", id, draftFields, `SELECT `+draftColumns+` FROM drafts WHERE id = $1`, id)
}

// DraftSource returns a draft's text.
func (q Queries) DraftSource(ctx context.Context, id string) ([]byte, error) {
	return one(ctx, q, "draft", id, itself[[]byte], `SELECT source FROM drafts WHERE id = $1`, id)
}

// LockDrafts is for whoever counts the drafts before adding one.
func (tx *Tx) LockDrafts(ctx context.Context) error { return tx.Lock(ctx, "drafts") }

// PutDraft adds a draft, in place of its script's earlier one.
func (tx *Tx) PutDraft(ctx context.Context, d Draft, source []byte) error {
	_, err := tx.exec(ctx, `INSERT INTO drafts (`+draftColumns+`, source) VALUES ($1, $2, $3, $4, {now}, $5)
		ON CONFLICT (script_id) DO UPDATE SET id = $1, version = $4, saved_at = {now}, source = $5`, d.ID, d.ScriptID, d.Name, d.Version, source)
	return err
}

// RemoveDraft removes the draft with an id.
func (q Queries) RemoveDraft(ctx context.Context, id string) error {
	return q.execOn(ctx, "draft", id, `DELETE FROM drafts WHERE id = $1`, id)
}
