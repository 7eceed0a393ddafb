package presets

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/names"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// ExportedPreset is a preset with its secrets in the clear. An export is a JSON array of them.
type ExportedPreset struct {
	Name   string          `json:"name"`
	Values json.RawMessage `json:"values"`
	// Secrets and Template are those of [PresetDetail].
	Secrets  []string `json:"secrets,omitempty"`
	Template string   `json:"template,omitempty"`
}

// PresetsExistError lists the presets that an import would overwrite with other values.
type PresetsExistError struct{ Names []string }

func (e *PresetsExistError) Error() string {
	return "the import would overwrite these presets: " + strings.Join(e.Names, ", ")
}

// Code implements [task.Coded].
func (*PresetsExistError) Code() script.Code { return script.CodeInvalidInput }

// Export returns the presets with these names or, given none, all.
func (m *Manager) Export(ctx context.Context, names []string) (task.List[ExportedPreset], error) {
	stored, err := m.store.Presets(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(stored, func(p store.Preset) bool { return p.Name == name }) {
			return nil, &store.NotFoundError{Kind: "preset", Name: name}
		}
	}
	installed, err := m.scripts.Parsed(ctx)
	if err != nil {
		return nil, err
	}
	var exported []ExportedPreset
	for _, p := range stored {
		if len(names) == 0 || slices.Contains(names, p.Name) {
			p.AddSecrets(script.SecretPaths(p.Values, installed...)...)
			exported = append(exported, ExportedPreset{p.Name, p.Values, p.Secrets, p.Template})
		}
	}
	return exported, nil
}

// Import stores all of an export or none of it, and returns the names in it.
// It overwrites only the presets named in overwrite: others give a [*PresetsExistError].
func (m *Manager) Import(ctx context.Context, export json.RawMessage, overwrite []string) (task.List[string], error) {
	presets, err := parseExport(export)
	if err != nil {
		return nil, err
	}
	var names []string
	err = m.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.LockPresets(ctx); err != nil {
			return err
		}
		var taken []string
		for _, p := range presets {
			stored, err := tx.Preset(ctx, p.Name)
			if err != nil && !store.IsNotFound(err) {
				return err
			}
			if err == nil && !slices.Contains(overwrite, p.Name) && contentOf(gjson.ParseBytes(stored.Values)) != contentOf(gjson.ParseBytes(p.Values)) {
				taken = append(taken, p.Name)
			}
			stored.Name, stored.Values, stored.Template = p.Name, p.Values, cmp.Or(p.Template, stored.Template)
			stored.AddSecrets(p.Secrets...)
			if err := put(ctx, tx, stored); err != nil {
				return err
			}
			names = append(names, p.Name)
		}
		if len(taken) > 0 {
			return &PresetsExistError{taken}
		}
		return nil
	})
	return names, err
}

func parseExport(export json.RawMessage) ([]ExportedPreset, error) {
	const maxPresets = 10_000
	var presets []ExportedPreset
	if json.Unmarshal(export, &presets) != nil || presets == nil {
		return nil, refusal.Settingf("values", `this is not an export of presets, which looks like [{"name":"shop","values":{}}]. If these are one preset's values, set them in that preset`)
	}
	if len(presets) > maxPresets {
		return nil, refusal.Errorf("there are more presets than the limit of %d: split the file", maxPresets)
	}
	seen := map[string]bool{}
	for i, p := range presets {
		err := names.Check("preset", p.Name)
		switch {
		case err != nil:
		case seen[p.Name]:
			err = refusal.Errorf("%q is there twice: remove one", p.Name)
		case !gjson.ParseBytes(p.Values).IsObject():
			err = refusal.Errorf(`%q needs "values", a JSON object`, p.Name)
		default:
			presets[i].Values, err = checkValues(p.Values)
		}
		if err != nil {
			return nil, fmt.Errorf("nothing was imported, because of preset number %d: %w", i+1, err)
		}
		seen[p.Name] = true
	}
	return presets, nil
}
