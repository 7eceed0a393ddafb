package store

import (
	"context"
	"time"
)

// Worker is a process that serves the queue.
type Worker struct {
	ID string `json:"id"`
	// Kind is the command that it runs: serve or worker.
	Kind    string `json:"kind"`
	Host    string `json:"host"`
	PID     int    `json:"pid"`
	Version string `json:"version"`
	// Browser is empty until it is known, and while there is a BrowserError.
	Browser string `json:"browser"`
	// BrowserError says why its browser did not start at the last attempt.
	BrowserError string    `json:"browserError,omitempty"`
	Concurrency  int       `json:"concurrency"`
	Running      int       `json:"running"`
	StartedAt    time.Time `json:"startedAt"`
	SeenAt       time.Time `json:"seenAt"`
	// Alive says that its last heartbeat is younger than a lease.
	Alive bool `json:"alive"`
}

// FailsTasks reports whether it takes tasks, and has no browser for them. A server that takes none needs no browser for its API.
func (w Worker) FailsTasks() bool { return w.Alive && w.Concurrency > 0 && w.BrowserError != "" }

// SaveWorker is a worker's heartbeat.
func (q Queries) SaveWorker(ctx context.Context, w Worker) error {
	_, err := q.exec(ctx, `INSERT INTO workers VALUES ($1, $2, $3, $4, $5, $6, $7, {now}, {now}, $8)
		ON CONFLICT (id) DO UPDATE SET browser = $6, browser_error = $8, seen_at = {now}`,
		w.ID, w.Kind, w.Host, w.PID, w.Version, w.Browser, w.Concurrency, w.BrowserError)
	return err
}

// RemoveWorker removes a worker, and any that have been silent for an hour.
func (q Queries) RemoveWorker(ctx context.Context, id string) error {
	_, err := q.exec(ctx, `DELETE FROM workers WHERE id = $1 OR seen_at < {now} - 3600000`, id)
	return err
}

// Workers lists the workers, the oldest first.
func (q Queries) Workers(ctx context.Context) ([]Worker, error) {
	return all(ctx, q, func(w *Worker) []any {
		return []any{&w.ID, &w.Kind, &w.Host, &w.PID, &w.Version, &w.Browser, &w.BrowserError, &w.Concurrency, asTime(&w.StartedAt), asTime(&w.SeenAt), &w.Alive, &w.Running}
	}, `SELECT id, kind, host, pid, version, browser, browser_error, concurrency, started_at, seen_at, seen_at > {now} - $1,
		(SELECT count(*) FROM tasks WHERE status = 'running' AND owner = workers.id) FROM workers ORDER BY started_at, id`, Lease.Milliseconds())
}
