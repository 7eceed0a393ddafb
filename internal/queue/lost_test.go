package queue_test

import (
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/queue"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func TestJobsOfAKilledProcessAreForgotten(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		var clock storetest.Clock
		config.ClockAhead = clock.Ahead
		s, ctx := storetest.Open(t, config), t.Context()
		db, _ := s.Connection()
		q, err := queue.Open(ctx, s, nil, queue.Config{Log: slog.New(slog.DiscardHandler)})
		must(err)
		defer q.Close()
		for _, id := range []string{"claimed", "taken", "waiting"} { // jobs 1, 2 and 3
			must(s.Update(ctx, func(tx *store.Tx) error {
				added := &store.Task{MaskedInput: []byte("{}")}
				added.TaskID, added.Status = id, task.Queued
				job, err := q.AddTask(ctx, tx, id, true)
				return errors.Join(err, tx.AddTask(ctx, added, ""), tx.SetTaskJob(ctx, id, job))
			}))
		}
		after := func(skip time.Duration, wantHeld, wantDiscarded int) {
			t.Helper()
			clock.Advance(skip)
			must(q.ForgetLostJobs(ctx))
			var held, discarded int
			must(db.QueryRowContext(ctx, `SELECT (SELECT sum(job_id) FROM tasks), (SELECT coalesce(sum(id), 0) FROM river_job WHERE state = 'discarded')`).Scan(&held, &discarded))
			if held != wantHeld || discarded != wantDiscarded {
				t.Fatalf("the ids of the held jobs add up to %d, and of the discarded to %d; want %d and %d", held, discarded, wantHeld, wantDiscarded)
			}
		}
		after(time.Hour, 1+2+3, 0)

		_, err = db.ExecContext(ctx, `UPDATE river_job SET state = 'running' WHERE id < 3`)
		must(err)
		_, err = s.ClaimTask(ctx, "claimed", "me", time.Now(), true)
		must(err)
		after(time.Hour, 1+2+3, 0) // the grace counts from the taking, however old the job is
		after(6*time.Second, 1+3, 0)
		after(0, 1+3, 0)
		after(time.Hour, 1+3, 2)
	})
}
