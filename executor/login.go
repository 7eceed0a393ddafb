package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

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
	if err := id.writeStorage(ctx, changes, latest); err != nil {
		return err
	}
	l.stored, l.held = latest, l.held.Apply(changes)
	return nil
}

// sessionStorage is that of the login, as it was last pulled.
func (id *identity) sessionStorage() map[string]map[string]string {
	id.mu.Lock()
	defer id.mu.Unlock()
	return id.login.stored.Session
}

func (id *identity) heldCookies() []profiles.Cookie {
	id.mu.Lock()
	defer id.mu.Unlock()
	return id.login.held.Cookies
}

func (id *identity) heldDatabases() map[string]map[string]json.RawMessage {
	id.mu.Lock()
	defer id.mu.Unlock()
	return id.login.held.Databases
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

// push saves what changed in the browser, and words what cannot be kept.
func (id *identity) push(ctx context.Context, reader storageReader) (lost []string, err error) {
	id.mu.Lock()
	defer id.mu.Unlock()
	l := &id.login
	if l.store == nil {
		return nil, nil
	}
	now := l.held
	if now.Cookies, err = (jar{id}).Cookies(); err != nil {
		return nil, err
	}
	local, databases, session := id.changes.take()
	now.Session = applySessionEdits(now.Session, session)
	lost, storageErr := reader.read(ctx, &now, local, databases) // which must not cost the cookies
	if storageErr != nil {
		id.changes.putBack(local, databases, nil)
	}
	if changes := l.held.Diff(now); !changes.Empty() {
		if err := l.store.Save(ctx, changes); err != nil {
			id.changes.putBack(local, databases, session)
			return nil, err
		}
		l.stored = l.stored.Apply(changes)
	}
	l.held = now
	return lost, storageErr
}

// syncInterval is how soon a renewed token reaches other processes, which would else send the spent one.
const syncInterval = time.Second

// keepInStep saves and loads the login while a task runs. It ignores errors: the save at the task's end makes up for them, or reports them.
func (id *identity) keepInStep(ctx context.Context, shown *tab) (stop func() (lost []string)) {
	if id.login.store == nil {
		return func() []string { return nil }
	}
	var lost []string
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for wait := syncInterval; ; {
			select {
			case <-stopped:
				return
			case <-time.After(wait):
			}
			began := time.Now()
			limited, cancel := context.WithTimeout(ctx, browserTimeout)
			blank := &blankPages{identity: id}
			notes, err := id.push(limited, storageReader{shown, blank})
			blank.close()
			if lost = slices.Compact(slices.Sorted(slices.Values(append(lost, notes...)))); err == nil {
				_ = id.pull(limited)
			}
			cancel()
			wait = max(syncInterval, 4*time.Since(began)) // a page that keeps rewriting a large database must still get time to run
		}
	}()
	return func() []string {
		close(stopped)
		<-done
		return lost
	}
}
