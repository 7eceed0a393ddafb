package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"time"
)

// Preset is a named JSON object.
type Preset struct {
	Name      string
	UpdatedAt time.Time
	Values    json.RawMessage
	// Revision changes with each [Queries.PutPreset].
	Revision string
	// Secrets are the paths that a schema or the user has ever marked as secret.
	Secrets []string
	// Template identifies the template with which it was made, if any.
	Template string

	sealed []byte
}

const selectPresets = `SELECT name, updated_at, revision, secrets, template, sealed FROM presets `

func presetFields(p *Preset) []any {
	return []any{&p.Name, asTime(&p.UpdatedAt), &p.Revision, asJSON(&p.Secrets), asJSON(&p.Template), &p.sealed}
}

// Presets lists every preset.
func (q Queries) Presets(ctx context.Context) ([]Preset, error) {
	presets, err := all(ctx, q, presetFields, selectPresets+`ORDER BY name`)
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
	p, err := one(ctx, q, "preset", name, presetFields, selectPresets+`WHERE name = $1`, name)
	if err != nil {
		return p, err
	}
	err = q.unseal(ctx, "preset "+p.Name, p.sealed, &p.Values)
	return p, err
}

// PutPreset adds a preset, or replaces its values.
func (q Queries) PutPreset(ctx context.Context, name string, values json.RawMessage) error {
	sealed, err := q.seal(ctx, "preset "+name, values, true)
	if err != nil {
		return err
	}
	_, err = q.exec(ctx, `INSERT INTO presets (name, updated_at, sealed, revision) VALUES ($1, {now}, $2, $3)
		ON CONFLICT (name) DO UPDATE SET updated_at = {now}, sealed = $2, revision = $3`, name, sealed, rand.Text())
	return err
}

// LockPresets is for whoever reads presets in order to write them.
func (tx *Tx) LockPresets(ctx context.Context) error { return tx.Lock(ctx, "presets") }

// MarkPreset stores the secrets and the template of a preset that was read under [Tx.LockPresets].
func (tx *Tx) MarkPreset(ctx context.Context, p Preset) error {
	secrets, _ := json.Marshal(p.Secrets) // strings always encode
	template, _ := json.Marshal(p.Template)
	return tx.execOn(ctx, "preset", p.Name, `UPDATE presets SET secrets = $2, template = $3 WHERE name = $1`, p.Name, secrets, template)
}

// AddSecrets adds paths to the preset's secrets.
func (p *Preset) AddSecrets(paths ...string) {
	p.Secrets = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Secrets, paths))))
}

// RemovePreset removes a preset.
func (q Queries) RemovePreset(ctx context.Context, name string) error {
	return q.execOn(ctx, "preset", name, `DELETE FROM presets WHERE name = $1`, name)
}
