package app

import (
	"context"
	"errors"
	"net/url"

	"github.com/feedwright/feedwright/internal/screen"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

// LogInLive is [App.LogIn] for a person at another machine. The login is saved however it ends, but
// the profile's waiting tasks go on only if the person said that they were done.
func (a *App) LogInLive(ctx context.Context, name, address string, viewer screen.Viewer) (done bool, err error) {
	profile, err := a.prepareVisit(ctx, name, address)
	if err != nil {
		return false, err
	}
	if done, err = a.executor.VisitRemotely(ctx, profile, address, viewer); err != nil || !done {
		return false, err
	}
	_, err = a.ResumeProfile(context.WithoutCancel(ctx), name)
	return err == nil, err
}

// prepareVisit creates a new profile only once the browser runs.
func (a *App) prepareVisit(ctx context.Context, name, address string) (*profiles.Profile, error) {
	if err := checkName("profile", name); err != nil {
		return nil, err
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return nil, errors.New("the address must begin with https:// or http://, as in https://shop.example/login")
	}
	if _, err := a.executor.Start(ctx); err != nil {
		return nil, err
	}
	if _, err := a.SetProfile(ctx, name, ProfileChange{}); err != nil {
		return nil, err
	}
	return a.browserProfile(ctx, name)
}

// BlockedAt returns the page on which a profile was last turned away, or "".
func (a *App) BlockedAt(ctx context.Context, name string) (string, error) {
	blocked, err := a.history.Tasks(ctx, store.TaskFilter{Profile: name, Status: task.Failed, ErrorCode: script.CodeBlocked, Limit: 1})
	if err != nil || len(blocked) == 0 {
		return "", err
	}
	report, err := a.history.Report(ctx, blocked[0].TaskID)
	switch {
	case err != nil:
		return "", err
	case report.Page != nil:
		return report.Page.URL, nil
	case blocked[0].Site != "":
		return "https://" + blocked[0].Site + "/", nil
	default:
		return "", nil
	}
}

// liveLoginLink is empty if no server has said where it is.
func (a *App) liveLoginLink(ctx context.Context, name string) (string, error) {
	base, err := a.store.Setting(ctx, "public_url")
	if base == "" {
		return "", err
	}
	return base + "/profiles/login?name=" + url.QueryEscape(name), err
}
