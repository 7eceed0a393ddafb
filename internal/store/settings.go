package store

import "context"

// Setting returns a stored value, or "".
func (q Queries) Setting(ctx context.Context, name string) (string, error) {
	return scalar[string](ctx, q, `SELECT value FROM settings WHERE name = $1`, name)
}

// SetSetting stores a value.
func (q Queries) SetSetting(ctx context.Context, name, value string) error {
	_, err := q.exec(ctx, `INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
	return err
}
