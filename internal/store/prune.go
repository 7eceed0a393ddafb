package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/task"
)

// pruneStep keeps each transaction short, so that running tasks are not held up.
const pruneStep = 500

// Prune removes ended tasks from before a time, and then the oldest until the rest fit in size
// bytes. A zero time or size sets no limit. It returns how many it removed.
func (s *Store) Prune(ctx context.Context, before time.Time, size int64) (removed int, err error) {
	limit := task.FirstID(before)
	if size > 0 {
		excess, err := scalar[string](ctx, s.Queries, `SELECT id FROM (SELECT id, sum(size) OVER (ORDER BY id DESC) AS total FROM tasks) sizes
			WHERE total > $1 ORDER BY id DESC LIMIT 1`, size)
		if err != nil {
			return 0, err
		}
		if excess != "" {
			limit = max(limit, excess+"z")
		}
	}
	removed, err = s.deleteInSteps(ctx, "tasks", `id < $1 AND status NOT IN ('queued', 'running') AND batch_id = ''`, limit)
	if err != nil {
		return removed, err
	}
	n, err := s.pruneBatches(ctx, limit)
	if removed += n; err != nil {
		return removed, err
	}
	if _, err = s.deleteInSteps(ctx, "deliveries", `id < $1 AND job_id = 0`, limit); err != nil {
		return removed, err
	}
	if err = s.pruneSources(ctx); err != nil || s.file == "" {
		return removed, err
	}
	_, err = all(ctx, s.Queries, func(*struct{}) []any { return nil }, `PRAGMA incremental_vacuum`) // it frees a page for each row that is read
	return removed, err
}

// pruneBatches removes a batch only as a whole, once its last task is past limit.
func (s *Store) pruneBatches(ctx context.Context, limit string) (removed int, err error) {
	const isOld = `id < $1 AND NOT (serviced AND state = 'running') AND NOT EXISTS
		(SELECT 1 FROM tasks WHERE batch_id <> '' AND batch_id = batches.id AND (tasks.id >= $1 OR status IN ('queued', 'running')))`
	if _, err := s.exec(ctx, `DELETE FROM batches WHERE `+isOld, limit); err != nil {
		return 0, err
	}
	return s.deleteInSteps(ctx, "tasks", `batch_id <> '' AND batch_id NOT IN (SELECT id FROM batches)`)
}

func (s *Store) deleteInSteps(ctx context.Context, table, condition string, args ...any) (removed int, err error) {
	statement := fmt.Sprintf(`DELETE FROM %s WHERE id IN (SELECT id FROM %[1]s WHERE %s LIMIT %d)`, table, condition, pruneStep)
	for {
		n, err := s.exec(ctx, statement, args...)
		if removed += n; err != nil || n < pruneStep {
			return removed, err
		}
	}
}

func (s *Store) pruneSources(ctx context.Context) error {
	const stale = `kept_at < {now} - 86400000`
	candidates, err := all(ctx, s.Queries, itself[string], `SELECT hash FROM sources WHERE `+stale)
	if err != nil || len(candidates) == 0 {
		return err
	}
	codes, err := all(ctx, s.Queries, itself[string], `SELECT code FROM tasks UNION SELECT code FROM batches UNION SELECT code FROM scripts UNION SELECT pristine FROM scripts`)
	if err != nil {
		return err
	}
	used := map[string]bool{}
	for hash := range strings.FieldsSeq(strings.Join(codes, " ")) {
		used[hash] = true
	}
	for _, hash := range candidates {
		if !used[hash] {
			if _, err := s.exec(ctx, `DELETE FROM sources WHERE hash = $1 AND `+stale, hash); err != nil {
				return err
			}
		}
	}
	_, err = s.exec(ctx, `DELETE FROM downloads WHERE hash NOT IN (SELECT hash FROM sources)`)
	return err
}
