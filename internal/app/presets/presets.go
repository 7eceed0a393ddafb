// Package presets keeps the named values that users would otherwise type again and again.
package presets

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/names"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Manager is safe for concurrent use.
type Manager struct {
	store   *store.Store
	scripts *scripts.Manager
}

// New returns a manager of the presets in s.
func New(s *store.Store, installed *scripts.Manager) *Manager {
	return &Manager{store: s, scripts: installed}
}

// PresetSummary is a preset without its values.
type PresetSummary struct {
	Name      string            `json:"name"`
	Keys      task.List[string] `json:"keys"`
	UpdatedAt time.Time         `json:"updatedAt"`
}

// PresetDetail is a preset with its values.
type PresetDetail struct {
	PresetSummary
	Values json.RawMessage `json:"values"`
	// Secrets are the paths that a schema or the user has marked. A value can be secret by its name too.
	Secrets task.List[string] `json:"secrets"`
	// Revision changes with each save.
	Revision string `json:"revision"`
	// Template is the [scripts.TemplateID] of the template with which it was made, if any.
	Template string `json:"-"`
}

// PresetChange is applied in the order of its fields.
type PresetChange struct {
	// Values, if any, replace all of the preset's. Where one is still the mask that
	// [Manager.Get] showed, the secret behind it stays.
	Values json.RawMessage
	// Unset lists the dotted paths to remove.
	Unset []string
	Set   []Assignment
	// Form, if any, says which type each of Set has. Without one, a number or a boolean
	// that is replaced by another stays one, and all else is a string.
	Form Form
	// Secret lists dotted paths to mark as secret, for good. What Form marks is remembered too.
	Secret []string
	// Template, if set, is the [scripts.TemplateID] to remember.
	Template string
	// Revision, if set, refuses the change unless the preset still has it.
	Revision string
}

// Form is a [*script.Template] or a [*script.Tool].
type Form interface {
	Fields() []script.Field
	Assign(values json.RawMessage, path, text string) (json.RawMessage, error)
}

// CheckPresetName lets a form refuse a name before it asks for the values.
func CheckPresetName(name string) error { return names.Check("preset", name) }

// Assignment is text that was typed for the value at a dotted path.
type Assignment struct{ Path, Text string }

func summarizePreset(p store.Preset) PresetSummary {
	return PresetSummary{p.Name, keysOf(p.Values), p.UpdatedAt}
}

// List lists the presets by name.
func (m *Manager) List(ctx context.Context) (task.List[PresetSummary], error) {
	stored, err := m.store.Presets(ctx)
	if err != nil {
		return nil, err
	}
	var summaries []PresetSummary
	for _, p := range stored {
		summaries = append(summaries, summarizePreset(p))
	}
	return summaries, nil
}

// Get returns a preset. Unless reveal is set, its secrets are masked.
func (m *Manager) Get(ctx context.Context, name string, reveal bool) (PresetDetail, error) {
	p, err := m.scripts.MarkedPreset(ctx, name)
	if err != nil {
		return PresetDetail{}, err
	}
	if !reveal {
		p.Values = script.MaskSecrets(p.Values, p.Secrets)
	}
	return PresetDetail{summarizePreset(p), p.Values, p.Secrets, p.Revision, p.Template}, nil
}

// Set changes a preset, or creates it.
func (m *Manager) Set(ctx context.Context, name string, change PresetChange) (PresetSummary, error) {
	if err := CheckPresetName(name); err != nil {
		return PresetSummary{}, err
	}
	installed, err := m.scripts.Parsed(ctx)
	if err != nil {
		return PresetSummary{}, err
	}
	var p store.Preset
	err = m.store.Update(ctx, func(tx *store.Tx) (err error) {
		if err := tx.LockPresets(ctx); err != nil {
			return err
		}
		if p, err = tx.Preset(ctx, name); err != nil && !store.IsNotFound(err) {
			return err
		}
		if change.Revision != "" && change.Revision != p.Revision {
			return refusal.Errorf("the preset %q was changed or removed after you opened it, so nothing was saved: open it again, and repeat your change", name)
		}
		p.AddSecrets(script.SecretPaths(p.Values, installed...)...)
		if p.Values, err = change.applyTo(p); err != nil {
			return err
		}
		marks, err := change.marksOf(p.Values)
		if err != nil {
			return err
		}
		p.AddSecrets(append(marks, script.SecretPaths(p.Values, installed...)...)...)
		p.Name, p.Template = name, cmp.Or(change.Template, p.Template)
		if err := put(ctx, tx, p); err != nil {
			return err
		}
		p, err = tx.Preset(ctx, name) // for its time
		return err
	})
	return summarizePreset(p), err
}

func put(ctx context.Context, tx *store.Tx, p store.Preset) error {
	if err := tx.PutPreset(ctx, p.Name, p.Values); err != nil {
		return err
	}
	return tx.MarkPreset(ctx, p)
}

func (c PresetChange) applyTo(p store.Preset) (values json.RawMessage, err error) {
	if values, err = checkValues(p.Values); err != nil {
		return nil, err
	}
	if c.Values != nil {
		given, err := checkValues(c.Values)
		if err != nil {
			return nil, err
		}
		if values, err = Unmask(given, script.MaskSecrets(values, p.Secrets), values); err != nil {
			return nil, err
		}
	}
	for _, path := range c.Unset {
		if values, err = unsetValue(values, path); err != nil {
			return nil, err
		}
	}
	assign := assignUntyped
	if c.Form != nil {
		assign = c.Form.Assign
	}
	for _, set := range c.Set {
		if set.Path == "" {
			return nil, refusal.New("a preset's value needs a key")
		}
		if values, err = assign(values, set.Path, set.Text); err != nil {
			return nil, err
		}
	}
	return checkValues(values)
}

// Remove removes a preset.
func (m *Manager) Remove(ctx context.Context, name string) error {
	return m.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.LockPresets(ctx); err != nil {
			return err
		}
		return tx.RemovePreset(ctx, name)
	})
}
