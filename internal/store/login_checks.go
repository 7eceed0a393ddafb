package store

import (
	"context"
	"time"
)

// LoginCheck is what is known of whether a profile's login works.
type LoginCheck struct {
	// URL is a page that only a logged-in visitor sees. Without one, the login is not checked.
	URL string
	// CheckedAt is when the latest check began, and WorkedAt when one last found the login working.
	CheckedAt, WorkedAt time.Time
	// Problem is what the last finished check found wrong.
	Problem string
}

// CheckTiming says when a login is due for a check.
type CheckTiming struct {
	// Every is the usual gap, Retry the gap after a check with no answer, and Lead the time before a schedule's run.
	Every, Retry, Lead time.Duration
	// Answered is how a problem begins that is an answer.
	Answered string
}

// SetCheckURL sets a profile's check page, or clears it, and forgets what another page showed.
func (tx *Tx) SetCheckURL(ctx context.Context, name, address string) error {
	const forget = `UPDATE profiles SET checked_at = 0, worked_at = 0, check_problem = '', `
	if address == "" {
		return tx.execOn(ctx, "profile", name, forget+`check_url = NULL WHERE name = $1`, name)
	}
	sealed, err := tx.seal(ctx, "check "+name, address, true)
	if err != nil {
		return err
	}
	return tx.execOn(ctx, "profile", name, forget+`check_url = $2 WHERE name = $1`, name, sealed)
}

// ForgetCheck makes a new login due for a check, and voids a check of the old one that is under way.
func (tx *Tx) ForgetCheck(ctx context.Context, name string) error {
	return tx.execOn(ctx, "profile", name, `UPDATE profiles SET checked_at = 0, check_problem = '' WHERE name = $1`, name)
}

// DueChecks lists the profiles whose logins are due for a check, with only their names and CheckedAt.
func (q Queries) DueChecks(ctx context.Context, timing CheckTiming) ([]Profile, error) {
	return all(ctx, q, func(p *Profile) []any { return []any{&p.Name, asTime(&p.Check.CheckedAt)} },
		`SELECT name, checked_at FROM profiles WHERE check_url IS NOT NULL AND (
			checked_at + $1 <= {now}
			OR (checked_at + $2 <= {now} AND worked_at < checked_at AND check_problem NOT LIKE $4)
			OR EXISTS (SELECT 1 FROM schedules WHERE profile = profiles.name AND next_run_at > {now}
				AND next_run_at - $3 <= {now} AND next_run_at - $3 > checked_at))
		ORDER BY checked_at`, timing.Every.Milliseconds(), timing.Retry.Milliseconds(), timing.Lead.Milliseconds(), timing.Answered+"%")
}

// BeginCheck notes that a check begins, and returns the profile as it then is.
func (tx *Tx) BeginCheck(ctx context.Context, name string) (Profile, error) {
	if err := tx.execOn(ctx, "profile", name, `UPDATE profiles SET checked_at = {now} WHERE name = $1`, name); err != nil {
		return Profile{}, err
	}
	return tx.Profile(ctx, name)
}

// EndCheck keeps what a check found. No problem means that the login works.
func (tx *Tx) EndCheck(ctx context.Context, name, problem string) error {
	if problem == "" {
		return tx.execOn(ctx, "profile", name, `UPDATE profiles SET check_problem = '', worked_at = {now} WHERE name = $1`, name)
	}
	return tx.execOn(ctx, "profile", name, `UPDATE profiles SET check_problem = $2 WHERE name = $1`, name, problem)
}

// LockedProfile returns a profile that no other transaction changes until this one ends.
func (tx *Tx) LockedProfile(ctx context.Context, name string) (Profile, error) {
	if err := tx.Lock(ctx, "login "+name); err != nil {
		return Profile{}, err
	}
	return tx.Profile(ctx, name)
}
