// Package logins keeps profiles: their settings, and the login that a person made or imported.
package logins

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/logins/cookiefile"
	"github.com/feedwright/feedwright/internal/kit/names"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/profiles"
)

// Manager is safe for concurrent use.
type Manager struct {
	store    *store.Store
	executor *executor.Executor
	logins   sync.Map // profiles.Store by name
}

// New returns a manager of the profiles in s.
func New(s *store.Store, browser *executor.Executor) *Manager {
	return &Manager{store: s, executor: browser}
}

// Profile is what may be shown of a profile: no cookie's value, no stored value and no proxy's password.
type Profile struct {
	Name     string            `json:"name"`
	Settings profiles.Settings `json:"settings"`
	// Paused says why the profile's queued tasks wait, if they do.
	Paused  string           `json:"paused,omitempty"`
	Cookies []CookieSummary  `json:"cookies"`
	Storage []StorageSummary `json:"localStorage"`
	// Databases counts IndexedDB's databases, and Session the items of session storage.
	Databases []StorageSummary `json:"indexedDB"`
	Session   []StorageSummary `json:"sessionStorage"`
	// Check is nil if the profile has no check page.
	Check *Check `json:"check,omitempty"`
	// Sites are the domains that have cookies or storage.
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

// StorageSummary counts one kind of an origin's storage.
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
	// Check is a page that only a logged-in visitor sees.
	Check *string `json:"check,omitempty"`
}

// List lists every profile.
func (m *Manager) List(ctx context.Context) ([]Profile, error) {
	stored, err := m.store.Profiles(ctx)
	if err != nil {
		return nil, err
	}
	list := []Profile{}
	for _, p := range stored {
		shown, err := m.describeProfile(ctx, p)
		if err == nil {
			list = append(list, shown)
		} else if !store.IsNotFound(err) { // removed meanwhile
			return nil, err
		}
	}
	return list, nil
}

// Get describes the profile with a name.
func (m *Manager) Get(ctx context.Context, name string) (Profile, error) {
	stored, err := m.store.Profile(ctx, name)
	if err != nil {
		return Profile{}, err
	}
	return m.describeProfile(ctx, stored)
}

// Set changes a profile's settings, and creates the profile if it is new.
func (m *Manager) Set(ctx context.Context, name string, change ProfileChange) (Profile, error) {
	if err := names.Check("profile", name); err != nil {
		return Profile{}, err
	}
	err := m.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.ChangeProfile(ctx, name, change.applyTo); err != nil || change.Check == nil {
			return err
		}
		return setCheckURL(ctx, tx, name, strings.TrimSpace(*change.Check))
	})
	if err != nil {
		return Profile{}, err
	}
	return m.Get(ctx, name)
}

// Remove removes a profile and its login.
func (m *Manager) Remove(ctx context.Context, name string) error {
	defer m.logins.Delete(name)
	return m.store.RemoveProfile(ctx, name)
}

// LogIn opens address in a window with a profile, which it creates if it is new, and keeps what the
// person does there until they close the window or ctx ends. opening is called once the browser runs,
// and onLoss with each thing that cannot be kept.
func (m *Manager) LogIn(ctx context.Context, name, address string, opening func(), onLoss func(note string)) (Profile, error) {
	profile, err := m.prepareVisit(ctx, name, address)
	if err != nil {
		return Profile{}, err
	}
	profile.OnLoss = onLoss
	opening()
	if err := m.executor.Visit(ctx, profile, address); err != nil {
		return Profile{}, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := m.store.Update(ctx, func(tx *store.Tx) error { return welcomeLogin(ctx, tx, name) }); err != nil {
		return Profile{}, err
	}
	return m.Get(ctx, name)
}

func (c ProfileChange) applyTo(s *profiles.Settings) (err error) {
	if c.Proxy != nil {
		if s.Proxy, err = unmaskProxy(strings.TrimSpace(*c.Proxy), *s); err != nil {
			return err
		}
	}
	for setting, text := range map[*string]*string{&s.UserAgent: c.UserAgent, &s.Locale: c.Locale, &s.Timezone: c.Timezone} {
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
				return refusal.Mark(err)
			}
		}
	}
	if c.Stealth != nil {
		s.Stealth = *c.Stealth
	}
	return refusal.Mark(s.Validate())
}

func (m *Manager) describeProfile(ctx context.Context, stored store.Profile) (Profile, error) {
	state, err := m.liveLogin(ctx, stored.Name)
	if err != nil {
		return Profile{}, err
	}
	p := Profile{Name: stored.Name, Settings: stored.Settings, Paused: stored.Paused, UpdatedAt: stored.UpdatedAt, Cookies: []CookieSummary{}, Sites: []string{}}
	p.Storage, p.Databases, p.Session = summarizeStorage(state.Storage), summarizeStorage(state.Databases), summarizeStorage(state.Session)
	p.Check = describeCheck(stored.Check)
	p.Settings.Proxy = maskProxy(stored.Settings)
	for _, cookie := range state.Cookies {
		p.Cookies = append(p.Cookies, summarizeCookie(cookie))
		p.Sites = append(p.Sites, strings.TrimPrefix(cookie.Domain, "."))
	}
	slices.SortFunc(p.Cookies, func(x, y CookieSummary) int { return strings.Compare(x.Domain+" "+x.Name, y.Domain+" "+y.Name) })
	for _, origin := range cookiefile.Origins(state) {
		if u, err := url.Parse(origin); err == nil {
			p.Sites = append(p.Sites, u.Hostname())
		}
	}
	slices.Sort(p.Sites)
	p.Sites = slices.Compact(p.Sites)
	return p, nil
}

// liveLogin is a profile's state without the cookies that have expired since it was saved.
func (m *Manager) liveLogin(ctx context.Context, name string) (profiles.State, error) {
	state, err := m.store.Login(name).Load(ctx)
	return state.Apply(profiles.Changes{}), err
}

func summarizeStorage[V any](storage map[string]map[string]V) []StorageSummary {
	summaries := []StorageSummary{}
	for _, origin := range slices.Sorted(maps.Keys(storage)) {
		summaries = append(summaries, StorageSummary{Origin: origin, Items: len(storage[origin])})
	}
	return summaries
}

func summarizeCookie(c profiles.Cookie) CookieSummary {
	summary := CookieSummary{Name: c.Name, Domain: c.Domain, Path: c.Path}
	if c.Expires != 0 {
		summary.ExpiresAt = time.Unix(c.Expires, 0).UTC()
	}
	return summary
}

// Resume lets a paused profile's tasks run again.
func (m *Manager) Resume(ctx context.Context, name string) (Profile, error) {
	if err := m.store.Update(ctx, func(tx *store.Tx) error { return tx.ResumeProfile(ctx, name) }); err != nil {
		return Profile{}, err
	}
	return m.Get(ctx, name)
}

// ForBrowser returns a profile whose login is read from, and saved to, the database.
func (m *Manager) ForBrowser(ctx context.Context, name string) (*profiles.Profile, error) {
	stored, err := m.store.Profile(ctx, name)
	if err != nil {
		return nil, err
	}
	login, _ := m.logins.LoadOrStore(name, m.store.Login(name))
	return &profiles.Profile{Name: name, Settings: stored.Settings, Store: login.(profiles.Store)}, nil //nolint:errcheck // nothing else is put there
}

// Pauses lists the profiles that wait for a person.
func (m *Manager) Pauses(ctx context.Context) ([]store.Pause, error) { return m.store.Pauses(ctx) }
