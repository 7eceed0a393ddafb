// Package scripts installs, updates and reviews scripts, and turns them into programs that can run.
package scripts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/app/scripts/download"
	"github.com/feedwright/feedwright/internal/app/scripts/library"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Manager is safe for concurrent use.
type Manager struct {
	// history keeps the source of a script that is run from a file.
	store, history *store.Store
	download       download.Client
	libraries      library.Loader
	programs       programCache
}

// New returns a manager of the scripts in s. history is the store that holds the tasks.
func New(s, history *store.Store, client download.Client) *Manager {
	return &Manager{store: s, history: history, download: client, libraries: library.Loader{Client: client, Cache: s}}
}

// ScriptSummary is an installed script, as a list shows it.
type ScriptSummary struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Version   string `json:"version"`
	Enabled   bool   `json:"enabled"`
	Published bool   `json:"published"`
	// Edited is set while the source differs from what was installed.
	Edited bool `json:"edited"`
	// Revision changes with the code. An edit names the one that it began from.
	Revision string `json:"revision"`
	Origin   string `json:"origin,omitempty"`
	// UpdateAddress is where updates still come from, after a file has replaced the version from there.
	UpdateAddress string    `json:"updateAddress,omitempty"`
	InstalledAt   time.Time `json:"installedAt"`
	UpdatedAt     time.Time `json:"updatedAt"`
}

// ScriptDetail is an installed script with all that it declares.
type ScriptDetail struct {
	ScriptSummary
	Contents
	Parsed *script.Script `json:"-"`
}

// ApprovedSite is a site, and the scripts that may reach it.
type ApprovedSite struct {
	Site    string          `json:"site"`
	Scripts []ScriptSummary `json:"scripts"`
}

// IDOf returns the id that a script has, or would have if it were installed. It is the same on every machine.
// No namespace has a line break.
func IDOf(s *script.Script) string { return digest(s.Namespace + "\n" + s.Name)[:12] }

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func summarizeScript(s store.Script) ScriptSummary {
	return ScriptSummary{
		ID: s.ID, Name: s.Name, Namespace: s.Namespace, Version: s.Version, Enabled: s.Enabled, Published: s.Published,
		Edited: s.Code != s.Pristine, Revision: digest(string(s.Code)), Origin: s.Origin, UpdateAddress: s.UpdateAddress,
		InstalledAt: s.InstalledAt, UpdatedAt: s.UpdatedAt,
	}
}

// List lists the installed scripts by name.
func (m *Manager) List(ctx context.Context) (task.List[ScriptSummary], error) {
	stored, err := m.store.Scripts(ctx)
	var summaries []ScriptSummary
	for _, s := range stored {
		summaries = append(summaries, summarizeScript(s))
	}
	return summaries, err
}

// Find returns the script with an id or a name.
func (m *Manager) Find(ctx context.Context, idOrName string) (ScriptSummary, error) {
	installed, err := m.findScript(ctx, idOrName)
	return summarizeScript(installed), err
}

// Get describes an installed script, enabled or not.
func (m *Manager) Get(ctx context.Context, idOrName string) (*ScriptDetail, error) {
	installed, err := m.findScript(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	p, err := m.ProgramOf(ctx, installed)
	if err != nil {
		return nil, err
	}
	return &ScriptDetail{summarizeScript(installed), contentsOf(p), p.Script}, nil
}

// Enable lets a script run, or stops it from running.
func (m *Manager) Enable(ctx context.Context, idOrName string, enabled bool) (ScriptSummary, error) {
	return m.Change(ctx, idOrName, func(tx *store.Tx, s *store.Script) error {
		s.Enabled = enabled
		return tx.PutScript(ctx, *s)
	})
}

// Remove uninstalls a script, and so releases its sites. Its tasks and every preset stay.
func (m *Manager) Remove(ctx context.Context, idOrName string) (ScriptSummary, error) {
	return m.Change(ctx, idOrName, func(tx *store.Tx, s *store.Script) error {
		if err := handOverMarks(ctx, tx, s.Code); err != nil {
			return err
		}
		return tx.RemoveScript(ctx, s.ID)
	})
}

// Change gives change a script that nobody else can write meanwhile.
func (m *Manager) Change(ctx context.Context, idOrName string, change func(*store.Tx, *store.Script) error) (ScriptSummary, error) {
	s, err := m.findScript(ctx, idOrName)
	if err != nil {
		return ScriptSummary{}, err
	}
	err = m.store.Update(ctx, func(tx *store.Tx) (err error) {
		if s, err = lockScript(ctx, tx, s.ID); err != nil {
			return err
		}
		return change(tx, &s)
	})
	return summarizeScript(s), err
}

func lockScript(ctx context.Context, tx *store.Tx, id string) (store.Script, error) {
	if err := tx.LockScript(ctx, id); err != nil {
		return store.Script{}, err
	}
	return tx.Script(ctx, id)
}

// ApprovedSites lists the sites that the user has approved.
func (m *Manager) ApprovedSites(ctx context.Context) (task.List[ApprovedSite], error) {
	stored, err := m.store.Scripts(ctx)
	bySite := map[string]ApprovedSite{}
	for _, s := range stored {
		summary := summarizeScript(s)
		for _, site := range s.Sites {
			bySite[site] = ApprovedSite{site, append(bySite[site].Scripts, summary)}
		}
	}
	return slices.SortedFunc(maps.Values(bySite), func(a, b ApprovedSite) int { return cmp.Compare(a.Site, b.Site) }), err
}

// Names returns each installed script's name for a locale, by its id.
func (m *Manager) Names(ctx context.Context, locale string) (map[string]string, error) {
	installed, err := m.store.Scripts(ctx)
	names := map[string]string{}
	for _, s := range installed {
		if p, err := m.ProgramOf(ctx, s); err == nil { // else its tasks keep the name that they have
			names[s.ID], _ = p.Localized(locale)
		}
	}
	return names, err
}
