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

// largeBatchGrace is the time that a batch which is too large to keep leaves for its export.
const largeBatchGrace = 24 * time.Hour

// unsent lists the tasks and batches of which a notification has yet to be made.
const unsent = `(SELECT subject FROM deliveries WHERE state IN ('pending', 'sending') UNION SELECT id FROM schedule_runs WHERE NOT compared)`

// removableBatch is true of a batch with nothing left to run or to send. One whose rows were
// never all stored cannot run, once its process has had an hour to store them.
const removableBatch = `NOT (serviced AND state = 'running') AND id NOT IN ` + unsent + `
	AND (NOT EXISTS (SELECT 1 FROM batch_rows r WHERE r.batch_id = batches.id AND r.state IN ('pending', 'active'))
		OR (reason = '` + rowsNotStoredReason + `' AND updated_at < {now} - 3600000))
	AND NOT EXISTS (SELECT 1 FROM tasks WHERE batch_id <> '' AND batch_id = batches.id AND status IN ('queued', 'running'))`

// Prune removes ended tasks from before a time, and then the oldest until the rest fit in size
// bytes. A zero time or size sets no limit. It returns how many it removed.
// It never removes a batch with rows to run, an unsent notification, or what that is about.
func (s *Store) Prune(ctx context.Context, before time.Time, size int64) (removed int, err error) {
	limit := task.FirstID(before)
	if size > 0 {
		if err := s.pruneLargeBatches(ctx, size); err != nil {
			return 0, err
		}
		excess, err := s.newestExcess(ctx, size)
		if err != nil {
			return 0, err
		}
		if excess != "" {
			limit = max(limit, excess+"z")
		}
	}
	if err := s.pruneOldBatches(ctx, limit); err != nil {
		return 0, err
	}
	removed, err = s.deleteInSteps(ctx, "tasks", `id < $1 AND status NOT IN ('queued', 'running') AND batch_id = '' AND id NOT IN `+unsent, limit)
	if err != nil {
		return removed, err
	}
	n, err := s.deleteInSteps(ctx, "tasks", `batch_id <> '' AND batch_id NOT IN (SELECT id FROM batches)`)
	if removed += n; err != nil {
		return removed, err
	}
	if _, err = s.deleteInSteps(ctx, "deliveries", `id < $1 AND state IN ('delivered', 'failed')`, limit); err != nil {
		return removed, err
	}
	if _, err = s.deleteInSteps(ctx, "schedule_runs", `id < $1 AND id NOT IN `+unsent+` AND id NOT IN (SELECT id FROM batches)`, limit); err != nil {
		return removed, err
	}
	if err = s.pruneInputFiles(ctx); err != nil {
		return removed, err
	}
	if err = s.pruneSources(ctx); err != nil || s.file == "" {
		return removed, err
	}
	_, err = all(ctx, s.Queries, func(*struct{}) []any { return nil }, `PRAGMA incremental_vacuum`) // it frees a page for each row that is read
	return removed, err
}

// newestExcess returns the id of the newest task that does not fit in size, or "". A batch counts as one
// task, at the time of its last. One that must stay or is large does not count, so it pushes nothing out.
func (s *Store) newestExcess(ctx context.Context, size int64) (string, error) {
	const smallBatches = `SELECT last, total FROM (SELECT batch_id, max(id) AS last, sum(size) AS total FROM tasks WHERE batch_id <> '' GROUP BY batch_id) sums
		WHERE total <= $2 AND batch_id IN (SELECT id FROM batches WHERE ` + removableBatch + `)`
	return scalar[string](ctx, s.Queries, `SELECT id FROM (SELECT id, sum(size) OVER (ORDER BY id DESC) AS total FROM (
			SELECT id, size FROM tasks WHERE batch_id = ''
			UNION ALL
			`+smallBatches+`
		) units) sizes WHERE total > $1 ORDER BY id DESC LIMIT 1`, size, size/2)
}

// pruneLargeBatches removes batches of more than half of size, the oldest first, while the history does not fit.
// As with a single task, there is no grace for one with a task that alone does not fit.
func (s *Store) pruneLargeBatches(ctx context.Context, size int64) error {
	large, err := all(ctx, s.Queries, itself[string], `SELECT batch_id FROM tasks WHERE batch_id <> '' GROUP BY batch_id
		HAVING sum(size) > $1 AND (max(created_at) < {now} - $2 OR max(size) > $3) ORDER BY max(id)`, size/2, largeBatchGrace.Milliseconds(), size)
	if err != nil {
		return err
	}
	for _, id := range large {
		total, err := scalar[int64](ctx, s.Queries, `SELECT CAST(coalesce(sum(size), 0) AS BIGINT) FROM tasks WHERE batch_id = '' OR batch_id IN (SELECT id FROM batches)`)
		if err != nil || total <= size {
			return err
		}
		if err := s.pruneBatch(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// pruneOldBatches removes a batch only as a whole, once its last task is past limit.
func (s *Store) pruneOldBatches(ctx context.Context, limit string) error {
	old, err := all(ctx, s.Queries, itself[string], `SELECT id FROM batches WHERE id < $1
		AND NOT EXISTS (SELECT 1 FROM tasks WHERE batch_id <> '' AND batch_id = batches.id AND tasks.id >= $1)`, limit)
	if err != nil {
		return err
	}
	for _, id := range old {
		if err := s.pruneBatch(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// pruneBatch takes the batch's lock, since someone may be retrying its rows.
func (s *Store) pruneBatch(ctx context.Context, id string) error {
	return s.Update(ctx, func(tx *Tx) error {
		if err := tx.Lock(ctx, "batch "+id); err != nil {
			return err
		}
		_, err := tx.exec(ctx, `DELETE FROM batches WHERE id = $1 AND `+removableBatch, id)
		return err
	})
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
