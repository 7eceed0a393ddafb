package store

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"time"
)

// ValueOwner is whom stored values belong to: a script, installed or not, and a profile or "".
type ValueOwner struct {
	ScriptID, Profile string
	// Installed says that the values go when the script is removed, so that none may come after.
	Installed bool
}

// ScriptValue is one of the values that a script keeps.
type ScriptValue struct {
	Profile   string    `json:"-"`
	UpdatedAt time.Time `json:"-"`
	Key       string    `json:"key"`
	// Value is nil for one that is to be deleted.
	Value json.RawMessage `json:"value"`
	// Masked, if set, is what may be shown, since the key or the value holds a secret of the task that set it.
	Masked *ScriptValue `json:"masked,omitempty"`

	keyHash string
	sealed  []byte
}

func valueLabel(scriptID, keyHash string) string { return "value " + scriptID + " " + keyHash }

// ScriptValues lists a script's values under every profile, in no order.
func (q Queries) ScriptValues(ctx context.Context, scriptID string) ([]ScriptValue, error) {
	return q.scriptValues(ctx, scriptID, `script_id = $1`, scriptID)
}

// OwnValues lists the values of one owner, in no order.
func (q Queries) OwnValues(ctx context.Context, owner ValueOwner) ([]ScriptValue, error) {
	return q.scriptValues(ctx, owner.ScriptID, `script_id = $1 AND coalesce(profile, '') = $2`, owner.ScriptID, owner.Profile)
}

func (q Queries) scriptValues(ctx context.Context, scriptID, condition string, args ...any) ([]ScriptValue, error) {
	fields := func(v *ScriptValue) []any { return []any{&v.Profile, asTime(&v.UpdatedAt), &v.keyHash, &v.sealed} }
	values, err := all(ctx, q, fields, `SELECT coalesce(profile, ''), updated_at, key_hash, sealed FROM script_values WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	for i := range values {
		v := &values[i]
		if err := q.unseal(ctx, valueLabel(scriptID, v.keyHash), v.sealed, v); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// ChangeValues sets and deletes values. It does nothing if their script or their profile has been removed.
func (s *Store) ChangeValues(ctx context.Context, owner ValueOwner, changes []ScriptValue) error {
	key, err := s.Vault(ctx)
	if err != nil {
		return err
	}
	return s.Update(ctx, func(tx *Tx) error {
		if exists, err := tx.lockOwner(ctx, owner); !exists {
			return err
		}
		for _, v := range changes {
			v.keyHash = hex.EncodeToString(key.Sign(owner.ScriptID + "\n" + owner.Profile + "\n" + v.Key))
			if err := tx.changeValue(ctx, owner, v); err != nil {
				return err
			}
		}
		return nil
	})
}

func (tx *Tx) lockOwner(ctx context.Context, owner ValueOwner) (exists bool, err error) {
	if err := tx.LockScript(ctx, owner.ScriptID); err != nil {
		return false, err
	}
	if owner.Installed {
		if _, err := tx.Script(ctx, owner.ScriptID); IsNotFound(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	if owner.Profile == "" {
		return true, nil
	}
	count, err := scalar[int](ctx, tx.Queries, `SELECT count(*) FROM profiles WHERE name = $1`, owner.Profile)
	return count > 0, err
}

func (tx *Tx) changeValue(ctx context.Context, owner ValueOwner, v ScriptValue) error {
	if v.Value == nil {
		_, err := tx.exec(ctx, `DELETE FROM script_values WHERE script_id = $1 AND key_hash = $2`, owner.ScriptID, v.keyHash)
		return err
	}
	sealed, err := tx.seal(ctx, valueLabel(owner.ScriptID, v.keyHash), v, true)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO script_values (script_id, key_hash, profile, updated_at, sealed) VALUES ($1, $2, nullif($3, ''), {now}, $4)
		ON CONFLICT (script_id, key_hash) DO UPDATE SET updated_at = {now}, sealed = $4`, owner.ScriptID, v.keyHash, owner.Profile, sealed)
	return err
}

// ClearValues removes a script's values under one profile, or under all if profile is nil.
func (q Queries) ClearValues(ctx context.Context, scriptID string, profile *string) (removed int, err error) {
	if profile == nil {
		return q.exec(ctx, `DELETE FROM script_values WHERE script_id = $1`, scriptID)
	}
	return q.exec(ctx, `DELETE FROM script_values WHERE script_id = $1 AND coalesce(profile, '') = $2`, scriptID, *profile)
}
