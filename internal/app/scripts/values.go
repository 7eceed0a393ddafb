package scripts

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Value is one that a script has kept with GM_setValue, with its secrets masked.
type Value struct {
	Profile   string          `json:"profile,omitempty"`
	Key       string          `json:"key"`
	Value     json.RawMessage `json:"value"`
	UpdatedAt time.Time       `json:"updatedAt"`
}

// Values lists the values of the script with an id, by profile and key.
func (m *Manager) Values(ctx context.Context, id string) (task.List[Value], error) {
	stored, err := m.store.ScriptValues(ctx, id)
	if err != nil {
		return nil, err
	}
	values := make([]Value, len(stored))
	for i, v := range stored {
		shown := cmp.Or(v.Masked, &v)
		values[i] = Value{Profile: v.Profile, Key: shown.Key, Value: shown.Value, UpdatedAt: v.UpdatedAt}
		if redact.IsSecretName(v.Key) {
			values[i].Value = json.RawMessage(`"` + redact.Mask + `"`)
		}
	}
	slices.SortFunc(values, func(a, b Value) int { return cmp.Or(cmp.Compare(a.Profile, b.Profile), cmp.Compare(a.Key, b.Key)) })
	return values, nil
}

// ClearValues removes the values of the script with an id: those of one profile, or all if profile is nil.
func (m *Manager) ClearValues(ctx context.Context, id string, profile *string) (removed int, err error) {
	err = m.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.LockScript(ctx, id); err != nil {
			return err
		}
		removed, err = tx.ClearValues(ctx, id, profile)
		return err
	})
	return removed, err
}
