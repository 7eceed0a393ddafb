package store

import (
	"context"
	"encoding/json"
	"time"
)

// Preset is a named JSON object.
type Preset struct {
	Name      string
	UpdatedAt time.Time
	Values    json.RawMessage

	sealed []byte
}

func presetFields(p *Preset) []any { return []any{&p.Name, asTime(&p.UpdatedAt), &p.sealed} }

// Presets lists every preset.
func (q Queries) Presets(ctx context.Context) ([]Preset, error) {
	presets, err := all(ctx, q, presetFields, `SELECT name, updated_at, sealed FROM presets ORDER BY name`)
	if err != nil {
		return nil, err
	}
	for i := range presets {
		p := &presets[i]
		if err := q.unseal(ctx, "preset "+p.Name, p.sealed, &p.Values); err != nil {
			return nil, err
		}
	}
	return presets, nil
}

// Preset returns the preset with a name.
func (q Queries) Preset(ctx context.Context, name string) (Preset, error) {
	p, err := one(ctx, q, "preset", name, presetFields, `SELECT name, updated_at, sealed FROM presets WHERE name = $1`, name)
	if err != nil {
		return p, err
	}
	err = q.unseal(ctx, "preset "+p.Name, p.sealed, &p.Values)
	return p, err
}

// PutPreset adds or replaces a preset.
func (q Queries) PutPreset(ctx context.Context, name string, values json.RawMessage) error {
	sealed, err := q.seal(ctx, "preset "+name, values, true)
	if err != nil {
		return err
	}
	_, err = q.exec(ctx, `INSERT INTO presets (name, updated_at, sealed) VALUES ($1, {now}, $2) ON CONFLICT (name) DO UPDATE SET updated_at = {now}, sealed = $2`, name, sealed)
	return err
}

// RemovePreset removes a preset.
func (q Queries) RemovePreset(ctx context.Context, name string) error {
	return q.execOn(ctx, "preset", name, `DELETE FROM presets WHERE name = $1`, name)
}
