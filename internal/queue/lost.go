package queue

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/store"
)

const (
	// claimGrace is how long a process has from taking a job to claiming its row.
	claimGrace = 5 * time.Second
	// orphanGrace is how long a job may go on after its row has let go of it.
	orphanGrace = time.Minute
)

// suspects holds, for each job that looks lost, since when it has.
type suspects map[int64]time.Time

// overdue replaces the suspects with ids, and returns those that have been suspects for longer than grace.
func (s *suspects) overdue(ids []int64, now time.Time, grace time.Duration) (overdue []int64) {
	next := suspects{}
	for _, id := range ids {
		next[id] = cmp.Or((*s)[id], now)
		if now.Sub(next[id]) > grace {
			overdue = append(overdue, id)
		}
	}
	*s = next
	return overdue
}

// ForgetLostJobs is the chore that cleans up after killed processes. A row whose job was taken, but
// which was never claimed, may have a new job. A running job that no row holds is discarded.
func (q *Queue) ForgetLostJobs(ctx context.Context) error {
	q.forgetting.Lock()
	defer q.forgetting.Unlock()
	jobs, err := q.store.Jobs(ctx)
	if err != nil {
		return err
	}
	available, running, err := q.states(ctx)
	if err != nil {
		return &store.Fault{Err: err}
	}
	var taken []int64
	for _, job := range jobs {
		if job.Unclaimed && !available[job.ID] {
			taken = append(taken, job.ID)
		}
		delete(running, job.ID)
	}
	now := q.store.Now()
	for _, id := range q.lost.overdue(taken, now, claimGrace) {
		if err := q.store.ForgetJob(ctx, id); err != nil {
			return err
		}
	}
	db, _ := q.store.Connection()
	for _, id := range q.orphans.overdue(slices.Collect(maps.Keys(running)), now, orphanGrace) {
		// River removes a discarded job later, by itself.
		if _, err := db.ExecContext(ctx, `UPDATE river_job SET state = 'discarded', finalized_at = coalesce(attempted_at, created_at) WHERE id = $1 AND state = 'running'`, id); err != nil {
			return &store.Fault{Err: err}
		}
	}
	return nil
}

// states returns the ids of the jobs that wait for a process, and of those that one has taken.
func (q *Queue) states(ctx context.Context) (available, running map[int64]bool, err error) {
	db, _ := q.store.Connection()
	rows, err := db.QueryContext(ctx, `SELECT id, state = 'running' FROM river_job WHERE state IN ('available', 'running')`)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	available, running = map[int64]bool{}, map[int64]bool{}
	for rows.Next() {
		var id int64
		var isRunning bool
		if err := rows.Scan(&id, &isRunning); err != nil {
			return nil, nil, err
		}
		if isRunning {
			running[id] = true
		} else {
			available[id] = true
		}
	}
	return available, running, rows.Err()
}
