package scripts

import (
	"context"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// Parsed returns every installed script, enabled or not.
func (m *Manager) Parsed(ctx context.Context) ([]*script.Script, error) {
	installed, err := m.store.Scripts(ctx)
	if err != nil {
		return nil, err
	}
	parsed := make([]*script.Script, len(installed))
	for i, s := range installed {
		p, err := m.ProgramOf(ctx, s)
		if err != nil {
			return nil, err
		}
		parsed[i] = p.Script
	}
	return parsed, nil
}

// MarkedPreset returns a preset whose secrets include those that the installed scripts' schemas mark.
func (m *Manager) MarkedPreset(ctx context.Context, name string) (store.Preset, error) {
	p, err := m.store.Preset(ctx, name)
	if err != nil {
		return p, err
	}
	installed, err := m.Parsed(ctx)
	if err != nil {
		return store.Preset{}, err
	}
	p.AddSecrets(script.SecretPaths(p.Values, installed...)...)
	return p, nil
}

// handOverMarks makes the presets remember what a script marks as secret, before its code goes.
func handOverMarks(ctx context.Context, tx *store.Tx, code store.Code) error {
	sources, err := tx.Sources(ctx, code)
	if err != nil {
		return err
	}
	leaving, err := script.Parse(sources[0])
	if err != nil {
		return nil //nolint:nilerr // a script that no longer parses marks nothing, and must be removable
	}
	if err := tx.LockPresets(ctx); err != nil {
		return err
	}
	presets, err := tx.Presets(ctx)
	if err != nil {
		return err
	}
	for _, p := range presets {
		p.AddSecrets(script.SecretPaths(p.Values, leaving)...)
		if err := tx.MarkPreset(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

// TemplateID identifies a script's template on any machine, and through updates that keep its title.
func TemplateID(s *script.Script, t *script.Template) string { return IDOf(s) + "/" + t.Title }
