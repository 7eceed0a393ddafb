package store

import (
	"context"
	"encoding/json"
	"time"
)

// Script is an installed script.
type Script struct {
	ID, Namespace, Name, Version string
	// Code differs from Pristine once the user has edited the script.
	Code, Pristine Code
	// Origin is the address or file that it came from, if any.
	Origin string
	// UpdateAddress is the address that an earlier version came from, if this one came from none.
	UpdateAddress string
	// Sites are those that the user approved.
	Sites              []string
	Enabled, Published bool
	// MCPProfile and MCPPreset are what calls over MCP use.
	MCPProfile, MCPPreset  string
	InstalledAt, UpdatedAt time.Time
}

const scriptColumns = `id, namespace, name, version, code, pristine, origin, sites, enabled, published, mcp_profile, mcp_preset, update_address, installed_at, updated_at`

func scriptFields(s *Script) []any {
	return []any{
		&s.ID, &s.Namespace, &s.Name, &s.Version, &s.Code, &s.Pristine, &s.Origin, asJSON(&s.Sites),
		&s.Enabled, &s.Published, &s.MCPProfile, &s.MCPPreset, &s.UpdateAddress, asTime(&s.InstalledAt), asTime(&s.UpdatedAt),
	}
}

// Scripts lists every script.
func (q Queries) Scripts(ctx context.Context) ([]Script, error) {
	return all(ctx, q, scriptFields, `SELECT `+scriptColumns+` FROM scripts ORDER BY name, id`)
}

// Script returns the script with an id.
func (q Queries) Script(ctx context.Context, id string) (Script, error) {
	return one(ctx, q, "script", id, scriptFields, `SELECT `+scriptColumns+` FROM scripts WHERE id = $1`, id)
}

// ScriptsCalled lists the scripts with that id or name.
func (q Queries) ScriptsCalled(ctx context.Context, name string) ([]Script, error) {
	return all(ctx, q, scriptFields, `SELECT `+scriptColumns+` FROM scripts WHERE id = $1 OR name = $1 ORDER BY id`, name)
}

// PutScript adds or replaces a script. To change one, read it in the same transaction, under [Tx.LockScript].
func (tx *Tx) PutScript(ctx context.Context, s Script) error {
	sites, err := json.Marshal(s.Sites)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO scripts (`+scriptColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, {now}, {now})
		ON CONFLICT (id) DO UPDATE SET version = $4, code = $5, pristine = $6, origin = $7, sites = $8, enabled = $9, published = $10,
			mcp_profile = $11, mcp_preset = $12, update_address = $13, updated_at = {now}`,
		s.ID, s.Namespace, s.Name, s.Version, s.Code, s.Pristine, s.Origin, sites, s.Enabled, s.Published, s.MCPProfile, s.MCPPreset, s.UpdateAddress)
	return err
}

// LockScript is for whoever changes a script or its values.
func (tx *Tx) LockScript(ctx context.Context, id string) error { return tx.Lock(ctx, "script "+id) }

// RemoveScript removes the script's values too, and leaves its tasks in the history.
func (q Queries) RemoveScript(ctx context.Context, id string) error {
	if _, err := q.ClearValues(ctx, id, nil); err != nil {
		return err
	}
	return q.execOn(ctx, "script", id, `DELETE FROM scripts WHERE id = $1`, id)
}
