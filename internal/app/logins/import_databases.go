package logins

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/profiles"
)

// checkSize refuses an import that would take one of its origins over the limit.
func (m *Manager) checkSize(ctx context.Context, name string, imported profiles.State) error {
	stored, err := m.liveLogin(ctx, name)
	if err != nil && !store.IsNotFound(err) {
		return err
	}
	merged := stored.Apply(profiles.State{}.Diff(imported))
	for origin, databases := range merged.Databases {
		size := 0
		for key, value := range merged.Storage[origin] {
			size += len(key) + len(value)
		}
		for _, database := range databases {
			size += len(database)
		}
		if size > profiles.MaxOriginSize && len(imported.Databases[origin])+len(imported.Storage[origin]) > 0 {
			return refusal.Errorf("the storage of %s would be larger than the limit of %d MiB, so nothing was imported: remove its largest database from the file", origin, profiles.MaxOriginSize>>20)
		}
	}
	return nil
}

// tryDatabases has a browser load each database, since one that it rejects would fail every task of the profile.
func (m *Manager) tryDatabases(ctx context.Context, databases map[string]map[string]json.RawMessage) error {
	if len(databases) == 0 {
		return nil
	}
	if accepted, err := m.executor.AcceptsLogin(ctx, profiles.State{Databases: databases}); accepted || err != nil {
		return err
	}
	for _, origin := range slices.Sorted(maps.Keys(databases)) {
		for _, name := range slices.Sorted(maps.Keys(databases[origin])) {
			alone := profiles.State{Databases: map[string]map[string]json.RawMessage{origin: {name: databases[origin][name]}}}
			accepted, err := m.executor.AcceptsLogin(ctx, alone)
			if err != nil {
				return fmt.Errorf("cannot import the file: %w", err)
			}
			if !accepted {
				return refusal.Errorf("Chrome rejects the database %.100q of %s, so nothing was imported: export the file again, or remove that database from it", name, origin)
			}
		}
	}
	return nil
}
