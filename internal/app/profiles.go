package app

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/profiles"
)

// Profile is what may be shown of a profile: no cookie's value, no stored value and no proxy's password.
type Profile struct {
	Name     string            `json:"name"`
	Settings profiles.Settings `json:"settings"`
	// Paused says why the profile's queued tasks wait, if they do.
	Paused  string           `json:"paused,omitempty"`
	Cookies []CookieSummary  `json:"cookies"`
	Storage []StorageSummary `json:"localStorage"`
	// Sites are the domains that have cookies or local storage.
	Sites     []string  `json:"sites"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// CookieSummary is a cookie without its value.
type CookieSummary struct {
	Name   string `json:"name"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// ExpiresAt is zero for a session cookie.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// StorageSummary counts an origin's local storage.
type StorageSummary struct {
	Origin string `json:"origin"`
	Items  int    `json:"items"`
}

// ProfileChange holds settings as people type them. Nil leaves a setting as it is, and an empty value clears it.
type ProfileChange struct {
	UserAgent *string `json:"userAgent,omitempty"`
	Locale    *string `json:"locale,omitempty"`
	Timezone  *string `json:"timezone,omitempty"`
	Viewport  *string `json:"viewport,omitempty"`
	Proxy     *string `json:"proxy,omitempty"`
	Stealth   *bool   `json:"stealth,omitempty"`
}

// Profiles lists every profile.
func (a *App) Profiles(ctx context.Context) ([]Profile, error) {
	stored, err := a.store.Profiles(ctx)
	if err != nil {
		return nil, err
	}
	list := []Profile{}
	for _, p := range stored {
		shown, err := a.describeProfile(ctx, p)
		if err == nil {
			list = append(list, shown)
		} else if !store.IsNotFound(err) { // removed meanwhile
			return nil, err
		}
	}
	return list, nil
}

// Profile describes the profile with a name.
func (a *App) Profile(ctx context.Context, name string) (Profile, error) {
	stored, err := a.store.Profile(ctx, name)
	if err != nil {
		return Profile{}, err
	}
	return a.describeProfile(ctx, stored)
}

// SetProfile changes a profile's settings, and creates the profile if it is new.
func (a *App) SetProfile(ctx context.Context, name string, change ProfileChange) (Profile, error) {
	if err := checkName("profile", name); err != nil {
		return Profile{}, err
	}
	if err := a.store.Update(ctx, func(tx *store.Tx) error { return tx.ChangeProfile(ctx, name, change.applyTo) }); err != nil {
		return Profile{}, err
	}
	return a.Profile(ctx, name)
}

// RemoveProfile removes a profile and its login.
func (a *App) RemoveProfile(ctx context.Context, name string) error {
	defer a.logins.Delete(name)
	return a.store.RemoveProfile(ctx, name)
}

// LogIn opens address in a window with a profile, which it creates if it is new, and keeps what the
// person does there until they close the window or ctx ends. opening is called once the browser runs.
func (a *App) LogIn(ctx context.Context, name, address string, opening func()) (Profile, error) {
	profile, err := a.prepareVisit(ctx, name, address)
	if err != nil {
		return Profile{}, err
	}
	opening()
	if err := a.executor.Visit(ctx, profile, address); err != nil {
		return Profile{}, err
	}
	return a.ResumeProfile(context.WithoutCancel(ctx), name)
}

func (c ProfileChange) applyTo(s *profiles.Settings) (err error) {
	if c.Proxy != nil && *c.Proxy == maskProxy(*s) {
		c.Proxy = nil // a form sent back what it was shown
	}
	for setting, text := range map[*string]*string{&s.UserAgent: c.UserAgent, &s.Locale: c.Locale, &s.Timezone: c.Timezone, &s.Proxy: c.Proxy} {
		if text != nil {
			*setting = strings.TrimSpace(*text)
		}
	}
	posix, _, _ := strings.Cut(s.Locale, ".") // zh_CN.UTF-8
	if tag, err := language.Raw.Parse(posix); err == nil {
		s.Locale = tag.String()
	}
	if c.Viewport != nil {
		if s.Viewport = (profiles.Viewport{}); *c.Viewport != "" {
			if s.Viewport, err = profiles.ParseViewport(*c.Viewport); err != nil {
				return err
			}
		}
	}
	if c.Stealth != nil {
		s.Stealth = *c.Stealth
	}
	return s.Validate()
}

func (a *App) describeProfile(ctx context.Context, stored store.Profile) (Profile, error) {
	state, err := a.liveLogin(ctx, stored.Name)
	if err != nil {
		return Profile{}, err
	}
	p := Profile{Name: stored.Name, Settings: stored.Settings, Paused: stored.Paused, UpdatedAt: stored.UpdatedAt, Cookies: []CookieSummary{}, Storage: []StorageSummary{}, Sites: []string{}}
	p.Settings.Proxy = maskProxy(stored.Settings)
	for _, cookie := range state.Cookies {
		p.Cookies = append(p.Cookies, summariseCookie(cookie))
		p.Sites = append(p.Sites, strings.TrimPrefix(cookie.Domain, "."))
	}
	slices.SortFunc(p.Cookies, func(x, y CookieSummary) int { return strings.Compare(x.Domain+" "+x.Name, y.Domain+" "+y.Name) })
	for _, origin := range slices.Sorted(maps.Keys(state.Storage)) {
		p.Storage = append(p.Storage, StorageSummary{Origin: origin, Items: len(state.Storage[origin])})
		if u, err := url.Parse(origin); err == nil {
			p.Sites = append(p.Sites, u.Hostname())
		}
	}
	slices.Sort(p.Sites)
	p.Sites = slices.Compact(p.Sites)
	return p, nil
}

// liveLogin is a profile's state without the cookies that have expired since it was saved.
func (a *App) liveLogin(ctx context.Context, name string) (profiles.State, error) {
	state, err := a.store.Login(name).Load(ctx)
	return state.Apply(profiles.Changes{}), err
}

func summariseCookie(c profiles.Cookie) CookieSummary {
	summary := CookieSummary{Name: c.Name, Domain: c.Domain, Path: c.Path}
	if c.Expires != 0 {
		summary.ExpiresAt = time.Unix(c.Expires, 0).UTC()
	}
	return summary
}

func maskProxy(s profiles.Settings) string {
	proxy, _ := s.ProxyURL() // it was valid when it was stored
	if proxy == nil {
		return ""
	}
	if password, _ := proxy.User.Password(); proxy.User != nil && password == "" {
		proxy.User = url.User("xxxxx") // a user name alone is a key
	}
	return proxy.Redacted()
}
