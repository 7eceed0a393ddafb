// Package vault encrypts what is stored, with AES-256-GCM under a key derived from the user's secret.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
)

// The first byte of a stored value says how to read the rest.
const (
	plain  = 0
	sealed = 1
)

// ErrUnreadable means another key, or a value that was changed or moved.
var ErrUnreadable = errors.New("it was encrypted with another key, or has been altered")

// Vault is safe for concurrent use.
type Vault struct {
	aead       cipher.AEAD
	signingKey []byte
}

// New derives the keys from secret, which should be long and random: nothing slows a guesser down.
func New(secret string) (*Vault, error) {
	keys, err := hkdf.Key(sha256.New, []byte(secret), nil, "feedwright vault 1", 64)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(keys[:32])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Vault{aead: aead, signingKey: keys[32:]}, err
}

// Seal encrypts value. It opens only under the same label, so it cannot be moved to another row.
func (v *Vault) Seal(label string, value []byte) []byte {
	return v.aead.Seal([]byte{sealed}, nil, value, []byte(label))
}

// Open undoes Seal.
func (v *Vault) Open(label string, stored []byte) ([]byte, error) {
	if len(stored) == 0 || stored[0] != sealed {
		return nil, ErrUnreadable
	}
	value, err := v.aead.Open(nil, nil, stored[1:], []byte(label))
	if err != nil {
		return nil, ErrUnreadable
	}
	return value, nil
}

// Sign returns a MAC of message.
func (v *Vault) Sign(message string) []byte {
	mac := hmac.New(sha256.New, v.signingKey)
	mac.Write([]byte(message))
	return mac.Sum(nil)
}

// Plain marks a value that holds no secret, and so can be stored and read without a key.
func Plain(value []byte) []byte { return append([]byte{plain}, value...) }

// OpenPlain undoes Plain. It reports false for a sealed value.
func OpenPlain(stored []byte) ([]byte, bool) {
	if len(stored) == 0 || stored[0] != plain {
		return nil, false
	}
	return stored[1:], true
}
