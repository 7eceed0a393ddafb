package store

import (
	"context"
	"time"

	"github.com/feedwright/feedwright/internal/task"
)

// Lane is the tasks of one profile on one site, of which only so many may run at once. A queued
// task is given a job only when its lane has room, so the queue holds nothing that cannot run.
type Lane struct{ Site, Profile string }

const notPaused = `NOT EXISTS (SELECT 1 FROM profiles WHERE profiles.name = tasks.profile AND paused <> '')`

// NextInLane lists the tasks for which a lane has room, and holds the lane until the transaction ends.
// Single tasks come before a batch's, and older ones before newer.
func (tx *Tx) NextInLane(ctx context.Context, lane Lane, limit int) ([]task.Summary, error) {
	if err := tx.Lock(ctx, "lane "+lane.Site+" "+lane.Profile); err != nil {
		return nil, err
	}
	var taken int
	var waiting bool
	_, err := all(ctx, tx.Queries, func(*struct{}) []any { return []any{&taken, &waiting} }, `SELECT
		(SELECT count(*) FROM tasks WHERE job_id > 0 AND site = $1 AND profile = $2),
		(SELECT min(id) FROM tasks WHERE job_id = 0 AND site = $1 AND profile = $2) IS NOT NULL`, lane.Site, lane.Profile)
	if err != nil || taken >= limit || !waiting {
		return nil, err
	}
	// Two queries can each follow the index, where one would sort the whole lane.
	// The || keeps the planner from the index of all batches' tasks.
	var next []task.Summary
	for _, kind := range []string{`batch_id = ''`, `batch_id || '' <> ''`} {
		found, err := all(ctx, tx.Queries, summaryFields, `SELECT `+summaryColumns+` FROM tasks
			WHERE job_id = 0 AND site = $1 AND profile = $2 AND `+kind+` AND NOT EXISTS (SELECT 1 FROM profiles WHERE name = $2 AND paused <> '')
			ORDER BY id LIMIT $3`, lane.Site, lane.Profile, limit-taken-len(next))
		if next = append(next, found...); err != nil || taken+len(next) == limit {
			return next, err
		}
	}
	return next, nil
}

// SetTaskJob notes that a queued task has been given a job.
func (tx *Tx) SetTaskJob(ctx context.Context, id string, job int64) error {
	_, err := tx.exec(ctx, `UPDATE tasks SET job_id = $2 WHERE id = $1 AND status = 'queued'`, id, job)
	return err
}

// waitingLanes jumps through the index from one lane to the next. DISTINCT would read every waiting task.
const waitingLanes = `WITH RECURSIVE
	sites(site) AS (
		SELECT min(site) FROM tasks WHERE job_id = 0
		UNION ALL
		SELECT (SELECT min(site) FROM tasks WHERE job_id = 0 AND site > sites.site) FROM sites WHERE site IS NOT NULL),
	lanes(site, profile) AS (
		SELECT site, (SELECT min(profile) FROM tasks WHERE job_id = 0 AND site = sites.site) FROM sites WHERE site IS NOT NULL
		UNION ALL
		SELECT site, (SELECT min(profile) FROM tasks WHERE job_id = 0 AND site = lanes.site AND profile > lanes.profile) FROM lanes WHERE profile IS NOT NULL)
	SELECT site, profile FROM lanes WHERE profile IS NOT NULL`

// OpenLanes lists the lanes that have room for a task that waits.
func (q Queries) OpenLanes(ctx context.Context, limit int) ([]Lane, error) {
	return all(ctx, q, func(l *Lane) []any { return []any{&l.Site, &l.Profile} }, `SELECT site, profile FROM (`+waitingLanes+`) tasks
		WHERE `+notPaused+` AND (SELECT count(*) FROM tasks t WHERE t.job_id > 0 AND t.site = tasks.site AND t.profile = tasks.profile) < $1`, limit)
}

// ClaimTask makes a queued task owner's. It reports false if another has, or if its profile is paused.
// With needsJob, it also does so for a task that has no job, and so no place in its lane.
func (q Queries) ClaimTask(ctx context.Context, id, owner string, at time.Time, needsJob bool) (bool, error) {
	n, err := q.exec(ctx, `UPDATE tasks SET status = 'running', owner = $2, started_at = $3, lease_until = {now} + $4, job_id = CASE WHEN job_id = 0 THEN -1 ELSE job_id END
		WHERE id = $1 AND status = 'queued' AND (job_id > 0 OR NOT $5) AND `+notPaused, id, owner, at, Lease.Milliseconds(), needsJob)
	if n == 1 || err != nil {
		return n == 1, err
	}
	_, err = q.exec(ctx, `UPDATE tasks SET job_id = 0 WHERE id = $1 AND status = 'queued' AND NOT `+notPaused, id)
	return false, err
}

// ReturnTask queues again a task of owner's whose handler was certainly not called.
func (q Queries) ReturnTask(ctx context.Context, id, owner string) (bool, error) {
	n, err := q.exec(ctx, `UPDATE tasks SET status = 'queued', owner = '', started_at = 0, job_id = 0
		WHERE id = $1 AND owner = $2 AND status = 'running' AND NOT cancelling`, id, owner)
	return n == 1, err
}

// Job is a job of the queue that a task or a delivery has been given.
type Job struct {
	ID int64
	// Unclaimed says that no process has begun its work.
	Unclaimed bool
}

// Jobs lists the jobs that rows hold. There are few, since lanes and channels limit them.
func (q Queries) Jobs(ctx context.Context) ([]Job, error) {
	return all(ctx, q, func(j *Job) []any { return []any{&j.ID, &j.Unclaimed} }, `SELECT job_id, status = 'queued' FROM tasks WHERE job_id > 0
		UNION ALL SELECT job_id, TRUE FROM deliveries WHERE job_id <> 0 AND job_id > 0`)
}

// ForgetJob lets the task or delivery that holds a job have a new one, unless it has been claimed.
func (q Queries) ForgetJob(ctx context.Context, job int64) error {
	if _, err := q.exec(ctx, `UPDATE tasks SET job_id = 0 WHERE job_id > 0 AND job_id = $1 AND status || '' = 'queued'`, job); err != nil { // || avoids the index of statuses
		return err
	}
	_, err := q.exec(ctx, `UPDATE deliveries SET job_id = 0 WHERE job_id <> 0 AND job_id = $1`, job)
	return err
}

// CountTasks counts the tasks that have a status.
func (q Queries) CountTasks(ctx context.Context, status task.Status) (int, error) {
	return scalar[int](ctx, q, `SELECT count(*) FROM tasks WHERE status = $1`, status)
}

// ServicedBatches lists the batches whose rows are for the workers to start.
func (q Queries) ServicedBatches(ctx context.Context) ([]Batch, error) {
	return all(ctx, q, batchFields, `SELECT `+batchColumns+` FROM batches WHERE serviced AND state = 'running' ORDER BY id`)
}

// Submission is a request that had an idempotency key. It is remembered as long as its task or its batch.
type Submission struct{ TaskID, BatchID, Fingerprint string }

// Submission returns the one with a key, if any.
func (q Queries) Submission(ctx context.Context, key string) (Submission, bool, error) {
	found, err := all(ctx, q, func(s *Submission) []any { return []any{&s.TaskID, &s.BatchID, &s.Fingerprint} },
		`SELECT coalesce(task_id, ''), coalesce(batch_id, ''), fingerprint FROM submissions WHERE name = $1`, key)
	if len(found) == 0 {
		return Submission{}, false, err
	}
	return found[0], true, nil
}

// AddSubmission remembers a key.
func (tx *Tx) AddSubmission(ctx context.Context, key string, s Submission) error {
	_, err := tx.exec(ctx, `INSERT INTO submissions VALUES ($1, nullif($2, ''), nullif($3, ''), $4)`, key, s.TaskID, s.BatchID, s.Fingerprint)
	return err
}
