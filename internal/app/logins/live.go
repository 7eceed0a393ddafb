package logins

import (
	"context"
	"net/url"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/names"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/profiles"
)

// LogInLive is [Manager.LogIn] for a person at another machine. The login is saved however it ends, but
// the profile's waiting tasks go on only if the person said that they were done.
func (m *Manager) LogInLive(ctx context.Context, name, address string, viewer executor.Viewer, onLoss func(note string)) (done bool, err error) {
	profile, err := m.prepareVisit(ctx, name, address)
	if err != nil {
		return false, err
	}
	profile.OnLoss = onLoss
	if done, err = m.executor.VisitRemotely(ctx, profile, address, viewer); err != nil || !done {
		return false, err
	}
	ctx = context.WithoutCancel(ctx)
	err = m.store.Update(ctx, func(tx *store.Tx) error { return welcomeLogin(ctx, tx, name) })
	return err == nil, err
}

// prepareVisit creates a new profile only once the browser runs.
func (m *Manager) prepareVisit(ctx context.Context, name, address string) (*profiles.Profile, error) {
	if err := names.Check("profile", name); err != nil {
		return nil, err
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return nil, refusal.New("the address must begin with https:// or http://, as in https://shop.example/login")
	}
	if _, err := m.executor.Start(ctx); err != nil {
		return nil, err
	}
	if _, err := m.Set(ctx, name, ProfileChange{}); err != nil {
		return nil, err
	}
	return m.ForBrowser(ctx, name)
}
