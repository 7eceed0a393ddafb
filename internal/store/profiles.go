package store

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/feedwright/feedwright/profiles"
)

// Profile is a stored browser identity, without its login.
type Profile struct {
	Name     string
	Settings profiles.Settings
	// Paused says why the profile's tasks wait, if they do.
	Paused    string
	UpdatedAt time.Time
	Check     LoginCheck

	sealed, sealedCheck []byte
}

const selectProfiles = `SELECT name, paused, updated_at, settings, check_url, checked_at, worked_at, check_problem FROM profiles `

func profileFields(p *Profile) []any {
	return []any{&p.Name, &p.Paused, asTime(&p.UpdatedAt), &p.sealed, &p.sealedCheck, asTime(&p.Check.CheckedAt), asTime(&p.Check.WorkedAt), &p.Check.Problem}
}

func (q Queries) unsealProfile(ctx context.Context, p *Profile) error {
	if err := q.unseal(ctx, "profile "+p.Name, p.sealed, &p.Settings); err != nil || len(p.sealedCheck) == 0 {
		return err
	}
	return q.unseal(ctx, "check "+p.Name, p.sealedCheck, &p.Check.URL)
}

// Profiles lists every profile.
func (q Queries) Profiles(ctx context.Context) ([]Profile, error) {
	list, err := all(ctx, q, profileFields, selectProfiles+`ORDER BY name`)
	if err != nil {
		return nil, err
	}
	for i := range list {
		if err := q.unsealProfile(ctx, &list[i]); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// ProfileNames lists the names of all profiles.
func (q Queries) ProfileNames(ctx context.Context) ([]string, error) {
	return all(ctx, q, itself[string], `SELECT name FROM profiles ORDER BY name`)
}

// Profile returns the profile with a name.
func (q Queries) Profile(ctx context.Context, name string) (Profile, error) {
	p, err := one(ctx, q, "profile", name, profileFields, selectProfiles+`WHERE name = $1`, name)
	if err != nil {
		return p, err
	}
	err = q.unsealProfile(ctx, &p)
	return p, err
}

// PutProfile sets a profile's settings. A new profile has no login.
func (q Queries) PutProfile(ctx context.Context, name string, settings profiles.Settings) error {
	sealed, err := q.seal(ctx, "profile "+name, settings, true)
	if err != nil {
		return err
	}
	state, err := q.seal(ctx, "login "+name, profiles.State{}, true)
	if err != nil {
		return err
	}
	_, err = q.exec(ctx, `INSERT INTO profiles (name, revision, updated_at, settings, state) VALUES ($1, $2, {now}, $3, $4)
		ON CONFLICT (name) DO UPDATE SET updated_at = {now}, settings = $3`, name, rand.Text(), sealed, state)
	return err
}

// ChangeProfile has change edit a profile's latest settings, and creates the profile if it is new.
func (tx *Tx) ChangeProfile(ctx context.Context, name string, change func(*profiles.Settings) error) error {
	latest, err := tx.LockedProfile(ctx, name)
	if err != nil && !IsNotFound(err) {
		return err
	}
	if err := change(&latest.Settings); err != nil {
		return err
	}
	return tx.PutProfile(ctx, name, latest.Settings)
}

// RemoveProfile removes a profile and its login.
func (q Queries) RemoveProfile(ctx context.Context, name string) error {
	return q.execOn(ctx, "profile", name, `DELETE FROM profiles WHERE name = $1`, name)
}

type revision struct {
	id    string
	state profiles.State
}

// login reads a profile's state, unless it is still the known one.
func (q Queries) login(ctx context.Context, name string, known revision) (revision, error) {
	var sealed []byte
	latest, err := one(ctx, q, "profile", name, func(r *revision) []any { return []any{&r.id, &sealed} },
		`SELECT revision, CASE WHEN revision <> $2 THEN state END FROM profiles WHERE name = $1`, name, known.id)
	if err != nil || latest.id == known.id {
		return known, err
	}
	err = q.unseal(ctx, "login "+name, sealed, &latest.state)
	return latest, err
}

// ChangeLogin applies changes to a profile's latest state.
func (tx *Tx) ChangeLogin(ctx context.Context, name string, changes profiles.Changes) error {
	if err := tx.Lock(ctx, "login "+name); err != nil {
		return err
	}
	latest, err := tx.login(ctx, name, revision{})
	if err != nil {
		return err
	}
	sealed, err := tx.seal(ctx, "login "+name, latest.state.Apply(changes), true)
	if err != nil {
		return err
	}
	return tx.execOn(ctx, "profile", name, `UPDATE profiles SET revision = $2, state = $3, updated_at = {now} WHERE name = $1`, name, rand.Text(), sealed)
}

// Login returns the store of a profile's cookies and storage.
func (s *Store) Login(name string) profiles.Store { return &login{store: s, name: name} }

type login struct {
	store *Store
	name  string

	mu    sync.Mutex
	known revision
}

func (l *login) Load(ctx context.Context) (profiles.State, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest, err := l.store.login(ctx, l.name, l.known)
	if err != nil {
		return profiles.State{}, err
	}
	l.known = latest
	return latest.state, nil
}

func (l *login) Save(ctx context.Context, changes profiles.Changes) error {
	return l.store.Update(ctx, func(tx *Tx) error { return tx.ChangeLogin(ctx, l.name, changes) })
}
