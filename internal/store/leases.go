package store

import (
	"context"

	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// WantedTasks lists those of owner's tasks that should go on running.
func (q Queries) WantedTasks(ctx context.Context, owner string) ([]string, error) {
	return all(ctx, q, itself[string], `SELECT id FROM tasks WHERE status = 'running' AND owner = $1 AND NOT cancelling`, owner)
}

// RenewLease says that owner still runs a task.
func (q Queries) RenewLease(ctx context.Context, id, owner string) error {
	_, err := q.exec(ctx, `UPDATE tasks SET lease_until = {now} + $3 WHERE id = $1 AND owner = $2 AND status = 'running'`, id, owner, Lease.Milliseconds())
	return err
}

// Holder is a process with running tasks.
type Holder struct {
	Owner string
	// Late says that one of its leases has run out.
	Late bool
}

// Scope is one task, the tasks of one batch or, if zero, all tasks.
type Scope struct{ TaskID, BatchID string }

const runningInScope = `status = 'running' AND $1 IN ('', id) AND $2 IN ('', batch_id)`

// Holders lists the processes with running tasks in a scope.
func (q Queries) Holders(ctx context.Context, in Scope) ([]Holder, error) {
	late := `min(lease_until) < {now}`
	if q.store.postgres != nil {
		// No lease could be renewed while the server was down, so those from before get time to be.
		late += ` AND NOT (now() < pg_postmaster_start_time() + interval '15 seconds'
			AND min(started_at) BETWEEN 1 AND extract(epoch FROM pg_postmaster_start_time()) * 1000)`
	}
	return all(ctx, q, func(h *Holder) []any { return []any{&h.Owner, &h.Late} },
		`SELECT owner, `+late+` FROM tasks WHERE `+runningInScope+` GROUP BY owner`, in.TaskID, in.BatchID)
}

// LoseTasks fails owner's tasks in a scope as worker_lost: all if it is known to be dead, else those whose lease has run out.
func (tx *Tx) LoseTasks(ctx context.Context, in Scope, owner string, dead bool) ([]task.Summary, error) {
	return all(ctx, tx.Queries, summaryFields, `UPDATE tasks SET job_id = -1, status = 'failed', error_code = $5, summary = $6, ended_at = {now}
		WHERE `+runningInScope+` AND owner = $3 AND ($4 OR lease_until < {now}) RETURNING `+summaryColumns,
		in.TaskID, in.BatchID, owner, dead, script.CodeWorkerLost, "the process that ran this task died or stopped answering. The script may have done some or all of its work, so it was not run again")
}
