package store

import "context"

// CountBlock notes that a lane's task was blocked, and returns how many in a row have been.
func (tx *Tx) CountBlock(ctx context.Context, lane Lane) (int, error) {
	return scalar[int](ctx, tx.Queries, `INSERT INTO blocks SELECT name, $2, 1 FROM profiles WHERE name = $1
		ON CONFLICT (profile, site) DO UPDATE SET times = blocks.times + 1 RETURNING times`, lane.Profile, lane.Site)
}

// ClearBlocks notes that a lane's task was not blocked.
func (tx *Tx) ClearBlocks(ctx context.Context, lane Lane) error {
	_, err := tx.exec(ctx, `DELETE FROM blocks WHERE profile = $1 AND site = $2`, lane.Profile, lane.Site)
	return err
}

// PauseProfile makes a profile's queued tasks wait. It reports false if they already do.
func (tx *Tx) PauseProfile(ctx context.Context, name, reason string) (bool, error) {
	n, err := tx.exec(ctx, `UPDATE profiles SET paused = $2 WHERE name = $1 AND paused = ''`, name, reason)
	return n == 1, err
}

// ResumeProfile undoes PauseProfile, and starts the count of blocks afresh.
func (tx *Tx) ResumeProfile(ctx context.Context, name string) error {
	if _, err := tx.exec(ctx, `DELETE FROM blocks WHERE profile = $1`, name); err != nil {
		return err
	}
	return tx.execOn(ctx, "profile", name, `UPDATE profiles SET paused = '' WHERE name = $1`, name)
}
