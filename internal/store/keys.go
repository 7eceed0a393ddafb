package store

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync/atomic"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/vault"
)

// keyCheck is the setting that tells the key which everything was sealed with from any other.
const keyCheck = "key_check"

// keys finds the key when it is first needed, so that what holds no secret works without one.
type keys struct {
	secret, home string
	verified     atomic.Pointer[vault.Vault]
}

func (k *keys) file() string { return filepath.Join(k.home, "secret.key") }

func (k *keys) load(mayCreate bool) (*vault.Vault, error) {
	secret, err := k.secret, error(nil)
	switch {
	case secret != "":
	case k.home == "":
		err = errors.New("there is no key for stored secrets, and no data folder to keep one in: set FEEDWRIGHT_SECRET_KEY")
	case mayCreate:
		secret, err = vault.EnsureSecret(k.file())
	default:
		if secret, err = vault.ReadSecret(k.file()); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("the key for this database's secrets is missing: set FEEDWRIGHT_SECRET_KEY to it, or restore %s. Nothing was changed", k.file())
		}
	}
	if err != nil {
		return nil, err
	}
	return vault.New(secret)
}

// Vault returns the database's key. The first key that is used becomes the only one accepted.
func (q Queries) Vault(ctx context.Context) (*vault.Vault, error) {
	k := &q.store.keys
	if v := k.verified.Load(); v != nil {
		return v, nil
	}
	stored, err := q.Setting(ctx, keyCheck)
	if err != nil {
		return nil, err
	}
	first := stored == ""
	v, err := k.load(first)
	if err != nil {
		return nil, &Fault{keyError{err}}
	}
	check := hex.EncodeToString(v.Sign(keyCheck))
	if first {
		stored, err = scalar[string](ctx, q, `INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = settings.value RETURNING value`, keyCheck, check)
		if err != nil {
			return nil, err
		}
	}
	if stored != check {
		from := "FEEDWRIGHT_SECRET_KEY"
		if k.secret == "" {
			from = k.file()
		}
		return nil, &Fault{keyError{fmt.Errorf("%s is the wrong key for this database's secrets: set FEEDWRIGHT_SECRET_KEY to the key that they were stored with. Nothing was changed", from)}}
	}
	if _, inTx := q.write.(interface{ Rollback() error }); !inTx { // a transaction may yet take the check back
		k.verified.Store(v)
	}
	return v, nil
}

// seal encodes value as JSON, and encrypts it if it is secret.
func (q Queries) seal(ctx context.Context, label string, value any, secret bool) ([]byte, error) {
	encoded, err := plainjson.Marshal(value)
	if err != nil {
		return nil, err
	}
	return q.sealBytes(ctx, label, encoded, secret)
}

func (q Queries) sealBytes(ctx context.Context, label string, value []byte, secret bool) ([]byte, error) {
	if !secret {
		return vault.Plain(value), nil
	}
	v, err := q.Vault(ctx)
	if err != nil {
		return nil, err
	}
	return v.Seal(label, value), nil
}

func (q Queries) unseal(ctx context.Context, label string, stored []byte, into any) error {
	encoded, err := q.unsealBytes(ctx, label, stored)
	if err != nil {
		return err
	}
	return q.failed(ctx, json.Unmarshal(encoded, into))
}

func (q Queries) unsealBytes(ctx context.Context, label string, stored []byte) ([]byte, error) {
	if value, plain := vault.OpenPlain(stored); plain {
		return value, nil
	}
	v, err := q.Vault(ctx)
	if err != nil {
		return nil, err
	}
	value, err := v.Open(label, stored)
	if err != nil {
		return nil, &Fault{keyError{fmt.Errorf("cannot read the %s: %w", label, err)}}
	}
	return value, nil
}
