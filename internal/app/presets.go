package app

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// presetsLock is held by whoever reads presets in order to write them.
const presetsLock = "presets"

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
}

// PresetChange is applied in the order of its fields.
type PresetChange struct {
	// Values, if any, replace all of the preset's. Where one is still the mask that
	// [App.Preset] showed, the secret behind it stays.
	Values json.RawMessage
	// Unset lists the dotted paths to remove.
	Unset []string
	Set   []Assignment
	// Form, if any, says which type each of Set has. Without one, a number or a boolean
	// that is replaced by another stays one, and all else is a string.
	Form Form
}

// Form is a [*script.Template] or a [*script.Tool].
type Form interface {
	Fields() []script.Field
	Assign(values json.RawMessage, path, text string) (json.RawMessage, error)
}

// CheckPresetName lets a form refuse a name before it asks for the values.
func CheckPresetName(name string) error { return checkName("preset", name) }

// Assignment is text that was typed for the value at a dotted path.
type Assignment struct{ Path, Text string }

func summarizePreset(p store.Preset) PresetSummary {
	return PresetSummary{p.Name, keysOf(p.Values), p.UpdatedAt}
}

// Presets lists the presets by name.
func (a *App) Presets(ctx context.Context) (task.List[PresetSummary], error) {
	stored, err := a.store.Presets(ctx)
	if err != nil {
		return nil, err
	}
	var summaries []PresetSummary
	for _, p := range stored {
		summaries = append(summaries, summarizePreset(p))
	}
	return summaries, nil
}

// Preset returns a preset. Unless reveal is set, each value is masked that
// its name, or the schema of any installed script, makes a secret.
func (a *App) Preset(ctx context.Context, name string, reveal bool) (PresetDetail, error) {
	p, err := a.store.Preset(ctx, name)
	if err != nil || reveal {
		return PresetDetail{summarizePreset(p), p.Values}, err
	}
	mask, err := a.presetMask(ctx)
	if err != nil {
		return PresetDetail{}, err
	}
	p.Values = mask(p.Values)
	return PresetDetail{summarizePreset(p), p.Values}, nil
}

// SetPreset changes a preset, or creates it.
func (a *App) SetPreset(ctx context.Context, name string, change PresetChange) (PresetSummary, error) {
	if err := CheckPresetName(name); err != nil {
		return PresetSummary{}, err
	}
	mask, err := a.presetMask(ctx)
	if err != nil {
		return PresetSummary{}, err
	}
	var p store.Preset
	err = a.store.Update(ctx, func(tx *store.Tx) (err error) {
		if err := tx.Lock(ctx, presetsLock); err != nil {
			return err
		}
		if p, err = tx.Preset(ctx, name); err != nil && !store.IsNotFound(err) {
			return err
		}
		if p.Values, err = change.applyTo(p.Values, mask); err != nil {
			return err
		}
		if err := tx.PutPreset(ctx, name, p.Values); err != nil {
			return err
		}
		p, err = tx.Preset(ctx, name) // for its time
		return err
	})
	return summarizePreset(p), err
}

func (c PresetChange) applyTo(values json.RawMessage, mask func(json.RawMessage) json.RawMessage) (_ json.RawMessage, err error) {
	if c.Values != nil {
		given, err := checkValues(c.Values)
		if err != nil {
			return nil, err
		}
		if values, err = unmask(given, mask(values), values); err != nil {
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
			return nil, errors.New("a preset's value needs a key")
		}
		if values, err = assign(values, set.Path, set.Text); err != nil {
			return nil, err
		}
	}
	return checkValues(values)
}

// RemovePreset removes a preset.
func (a *App) RemovePreset(ctx context.Context, name string) error {
	return a.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, presetsLock); err != nil {
			return err
		}
		return tx.RemovePreset(ctx, name)
	})
}
