package runner

import (
	"context"
	"encoding/hex"
	"encoding/json"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
)

// ErrKeyReused refuses a request whose idempotency key came with a different request before.
var ErrKeyReused = refusal.New("this idempotency key was used for a different request: give each request its own")

// onceKey is an idempotency key with what it was given for. The zero value is none.
type onceKey struct{ name, fingerprint string }

func (r *Runner) onceKey(ctx context.Context, name string, request any) (onceKey, error) {
	const maxLength = 255
	if name == "" {
		return onceKey{}, nil
	} else if len(name) > maxLength {
		return onceKey{}, refusal.Errorf("an idempotency key is at most %d bytes long", maxLength)
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return onceKey{}, err
	}
	v, err := r.store.Vault(ctx)
	if err != nil {
		return onceKey{}, err
	}
	// Keyed, since a request may hold a secret that is short enough to guess.
	return onceKey{name, hex.EncodeToString(v.Sign("submission " + string(encoded)))}, nil
}

// earlier returns the id of the task or batch that the key has made, or "".
func (k onceKey) earlier(ctx context.Context, q store.Queries) (string, error) {
	if k.name == "" {
		return "", nil
	}
	made, found, err := q.Submission(ctx, k.name)
	if found && made.Fingerprint != k.fingerprint {
		return "", ErrKeyReused
	}
	return made.TaskID + made.BatchID, err
}

// update runs change, which makes what is named in makes, unless the key has made something earlier.
func (k onceKey) update(ctx context.Context, s *store.Store, makes store.Submission, change func(*store.Tx) error) (earlier string, err error) {
	if k.name == "" {
		return "", s.Update(ctx, change)
	}
	makes.Fingerprint = k.fingerprint
	err = s.Update(ctx, func(tx *store.Tx) (err error) {
		if err := tx.Lock(ctx, "key "+k.name); err != nil {
			return err
		}
		if earlier, err = k.earlier(ctx, tx.Queries); earlier != "" || err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		return tx.AddSubmission(ctx, k.name, makes)
	})
	return earlier, err
}
