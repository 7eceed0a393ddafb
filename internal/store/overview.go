package store

import (
	"context"
	"time"

	"github.com/feedwright/feedwright/internal/task"
)

// Tally counts the tasks with one status that were created in one quarter of an hour,
// which lies within one day in every time zone.
type Tally struct {
	Quarter time.Time
	Status  task.Status
	Tasks   int
	// DurationMs is the sum of theirs.
	DurationMs int64
}

// Tallies counts the tasks since a time that have succeeded or failed.
func (q Queries) Tallies(ctx context.Context, since time.Time) ([]Tally, error) {
	return all(ctx, q, func(t *Tally) []any { return []any{asTime(&t.Quarter), &t.Status, &t.Tasks, &t.DurationMs} },
		`SELECT created_at / 900000 * 900000, status, COUNT(*),
			CAST(SUM(CASE WHEN started_at > 0 AND ended_at > started_at THEN ended_at - started_at ELSE 0 END) AS BIGINT)
		FROM tasks WHERE status IN ('succeeded', 'failed') AND id >= $1 GROUP BY 1, 2`, task.FirstID(since))
}

// Pause is a paused profile.
type Pause struct{ Profile, Reason string }

// Pauses lists the paused profiles by name.
func (q Queries) Pauses(ctx context.Context) ([]Pause, error) {
	return all(ctx, q, func(p *Pause) []any { return []any{&p.Profile, &p.Reason} }, `SELECT name, paused FROM profiles WHERE paused <> '' ORDER BY name`)
}
