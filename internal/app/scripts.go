package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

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
	Revision    string    `json:"revision"`
	Origin      string    `json:"origin,omitempty"`
	InstalledAt time.Time `json:"installedAt"`
	UpdatedAt   time.Time `json:"updatedAt"`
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

// scriptID is the same on every machine. No namespace has a line break.
func scriptID(s *script.Script) string { return digest(s.Namespace + "\n" + s.Name)[:12] }

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func summarizeScript(s store.Script) ScriptSummary {
	return ScriptSummary{
		ID: s.ID, Name: s.Name, Namespace: s.Namespace, Version: s.Version, Enabled: s.Enabled, Published: s.Published,
		Edited: s.Code != s.Pristine, Revision: digest(string(s.Code)), Origin: s.Origin, InstalledAt: s.InstalledAt, UpdatedAt: s.UpdatedAt,
	}
}

// Scripts lists the installed scripts by name.
func (a *App) Scripts(ctx context.Context) (task.List[ScriptSummary], error) {
	stored, err := a.store.Scripts(ctx)
	var summaries []ScriptSummary
	for _, s := range stored {
		summaries = append(summaries, summarizeScript(s))
	}
	return summaries, err
}

// FindScript returns the script with an id or a name.
func (a *App) FindScript(ctx context.Context, idOrName string) (ScriptSummary, error) {
	installed, err := a.findScript(ctx, idOrName)
	return summarizeScript(installed), err
}

// Script describes an installed script, enabled or not.
func (a *App) Script(ctx context.Context, idOrName string) (*ScriptDetail, error) {
	installed, err := a.findScript(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	p, err := a.programOf(ctx, installed)
	if err != nil {
		return nil, err
	}
	return &ScriptDetail{summarizeScript(installed), contentsOf(p), p.Script}, nil
}

// EnableScript lets a script run, or stops it from running.
func (a *App) EnableScript(ctx context.Context, idOrName string, enabled bool) (ScriptSummary, error) {
	return a.changeScript(ctx, idOrName, func(tx *store.Tx, s *store.Script) error {
		s.Enabled = enabled
		return tx.PutScript(ctx, *s)
	})
}

// RemoveScript uninstalls a script, and so releases its sites. Its tasks and every preset stay.
func (a *App) RemoveScript(ctx context.Context, idOrName string) (ScriptSummary, error) {
	return a.changeScript(ctx, idOrName, func(tx *store.Tx, s *store.Script) error { return tx.RemoveScript(ctx, s.ID) })
}

// changeScript gives change a script that nobody else can write meanwhile.
func (a *App) changeScript(ctx context.Context, idOrName string, change func(*store.Tx, *store.Script) error) (ScriptSummary, error) {
	s, err := a.findScript(ctx, idOrName)
	if err != nil {
		return ScriptSummary{}, err
	}
	err = a.store.Update(ctx, func(tx *store.Tx) (err error) {
		if s, err = lockScript(ctx, tx, s.ID); err != nil {
			return err
		}
		return change(tx, &s)
	})
	return summarizeScript(s), err
}

func lockScript(ctx context.Context, tx *store.Tx, id string) (store.Script, error) {
	if err := tx.Lock(ctx, "script "+id); err != nil {
		return store.Script{}, err
	}
	return tx.Script(ctx, id)
}

// ApprovedSites lists the sites that the user has approved.
func (a *App) ApprovedSites(ctx context.Context) (task.List[ApprovedSite], error) {
	stored, err := a.store.Scripts(ctx)
	bySite := map[string]ApprovedSite{}
	for _, s := range stored {
		summary := summarizeScript(s)
		for _, site := range s.Sites {
			bySite[site] = ApprovedSite{site, append(bySite[site].Scripts, summary)}
		}
	}
	return slices.SortedFunc(maps.Values(bySite), func(a, b ApprovedSite) int { return cmp.Compare(a.Site, b.Site) }), err
}
