package executor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/feedwright/feedwright/profiles"
)

// login keeps a browser context and a profile's store in step. Each side is compared only with
// its own earlier self, so neither undoes what the other, or another process, did meanwhile.
type login struct {
	store profiles.Store // nil for a task without a profile
	// stored and held are the store and the browser as they were last seen. They differ where
	// Chrome refused a cookie or shortened its life.
	stored, held profiles.State
}

// pull brings the store's changes into the browser.
func (id *identity) pull(ctx context.Context) error {
	id.mu.Lock()
	defer id.mu.Unlock()
	l := &id.login
	if l.store == nil {
		return nil
	}
	latest, err := l.store.Load(ctx)
	if err != nil {
		return storeError{fmt.Errorf("cannot load the profile %q: %w", id.key.profile, err)}
	}
	changes := l.stored.Diff(latest)
	if changes.Empty() {
		return nil
	}
	if changes.Set, err = id.writeCookies(changes); err != nil {
		return err
	}
	if err := id.writeStorage(ctx, changes.Storage); err != nil {
		return err
	}
	l.stored, l.held = latest, l.held.Apply(changes)
	return nil
}

// writeCookies returns the cookies that were set, as the browser now holds them.
func (id *identity) writeCookies(changes profiles.Changes) ([]profiles.Cookie, error) {
	writes := slices.Clone(changes.Removed)
	for i := range writes {
		writes[i].Expires = 1
	}
	if err := (jar{id}).SetCookies(append(writes, changes.Set...)); err != nil {
		return nil, err
	}
	values := map[profiles.Cookie]string{}
	for _, cookie := range changes.Set {
		values[cookie.Slot()] = cookie.Value
	}
	held, err := jar{id}.Cookies()
	return slices.DeleteFunc(held, func(cookie profiles.Cookie) bool {
		value, written := values[cookie.Slot()]
		return !written || value != cookie.Value
	}), err
}

// push saves what changed in the browser: its cookies, and the local storage of origins.
// The tab, if not nil, is one that still answers.
func (id *identity) push(ctx context.Context, origins []string, t *tab) (err error) {
	id.mu.Lock()
	defer id.mu.Unlock()
	l := &id.login
	if l.store == nil {
		return nil
	}
	now := profiles.State{Storage: l.held.Storage}
	if now.Cookies, err = (jar{id}).Cookies(); err != nil {
		return err
	}
	var storageErr error // which must not cost the cookies
	if len(origins) > 0 {
		now.Storage = map[string]map[string]string{}
		maps.Copy(now.Storage, l.held.Storage)
		storageErr = id.readStorage(ctx, now.Storage, origins, t)
	}
	if changes := l.held.Diff(now); !changes.Empty() {
		if err := l.store.Save(ctx, changes); err != nil {
			return err
		}
		l.stored = l.stored.Apply(changes)
	}
	l.held = now
	return storageErr
}
