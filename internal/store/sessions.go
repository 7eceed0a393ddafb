package store

import (
	"context"
	"time"
)

// AddSession stores a console session, and removes those that have expired or are older than the newest keep.
func (q Queries) AddSession(ctx context.Context, key, tokenMark string, lifetime time.Duration, keep int) error {
	if _, err := q.exec(ctx, `INSERT INTO console_sessions VALUES ($1, $2, {now} + $3)`, key, tokenMark, lifetime.Milliseconds()); err != nil {
		return err
	}
	_, err := q.exec(ctx, `DELETE FROM console_sessions WHERE expires_at <= {now}
		OR secret_hash NOT IN (SELECT secret_hash FROM console_sessions ORDER BY expires_at DESC LIMIT $1)`, keep)
	return err
}

// SessionTimeLeft is not above zero for a session that has ended, or never was.
func (q Queries) SessionTimeLeft(ctx context.Context, key string) (time.Duration, error) {
	left, err := scalar[int64](ctx, q, `SELECT expires_at - {now} FROM console_sessions WHERE secret_hash = $1`, key)
	return time.Duration(left) * time.Millisecond, err
}

// RemoveSession ends a session.
func (q Queries) RemoveSession(ctx context.Context, key string) error {
	_, err := q.exec(ctx, `DELETE FROM console_sessions WHERE secret_hash = $1`, key)
	return err
}

// RemoveSessionsOfOtherTokens ends the sessions that have another mark.
func (q Queries) RemoveSessionsOfOtherTokens(ctx context.Context, tokenMark string) error {
	_, err := q.exec(ctx, `DELETE FROM console_sessions WHERE token_mark <> $1`, tokenMark)
	return err
}
