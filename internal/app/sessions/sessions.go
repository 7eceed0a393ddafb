// Package sessions keeps who has signed in to the console, so that a restart signs nobody out.
package sessions

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/feedwright/feedwright/internal/store"
)

const (
	// Lifetime counts from signing in.
	Lifetime = 7 * 24 * time.Hour
	// Max is how many there can be. One more ends the oldest.
	Max = 200
)

// Manager finds a session by the secret in its cookie, and only together with the token that began it.
type Manager struct{ store *store.Store }

// New returns a Manager.
func New(s *store.Store) *Manager { return &Manager{store: s} }

// key is stored in place of the secret, so that a copy of the database signs nobody in.
func key(token, secret string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(secret))
	return hex.EncodeToString(mac.Sum(nil))
}

// mark tells one token from another. It needs the database's key, so a weak token cannot be guessed from it.
func (m *Manager) mark(ctx context.Context, token string) (string, error) {
	v, err := m.store.Vault(ctx)
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(v.Sign("console-sessions:" + token)), nil
}

// Begin stores a session.
func (m *Manager) Begin(ctx context.Context, token, secret string) error {
	mark, err := m.mark(ctx, token)
	if err != nil {
		return err
	}
	return m.store.AddSession(ctx, key(token, secret), mark, Lifetime, Max)
}

// TimeLeft is not above zero unless the session goes on.
func (m *Manager) TimeLeft(ctx context.Context, token, secret string) (time.Duration, error) {
	return m.store.SessionTimeLeft(ctx, key(token, secret))
}

// End ends a session on every server.
func (m *Manager) End(ctx context.Context, token, secret string) error {
	return m.store.RemoveSession(ctx, key(token, secret))
}

// EndThoseOfOtherTokens makes a change of the token final: going back to an earlier one revives no session.
func (m *Manager) EndThoseOfOtherTokens(ctx context.Context, token string) error {
	mark, err := m.mark(ctx, token)
	if err != nil {
		return err
	}
	return m.store.RemoveSessionsOfOtherTokens(ctx, mark)
}
