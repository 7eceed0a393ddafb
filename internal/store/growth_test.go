package store_test

import (
	"errors"
	"testing"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

func TestChoresUsePlainIndexScansBeforeAnyVacuum(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), storetest.Open(t, store.Config{Database: storetest.Postgres(t)})
	db, _ := s.Connection()
	_, err := db.ExecContext(ctx, `ALTER TABLE tasks SET (autovacuum_enabled = false);
		INSERT INTO tasks (id, status, source, script_id, script_name, code, tool, profile, site, batch_id, batch_row, schedule_id, owner, lease_until, job_id, notify, size, created_at, started_at)
		SELECT n, 'running', '', '', '', repeat('c', 500), '', '', '', '', 0, '', 'me', 0, n, FALSE, 0, 0, 0 FROM generate_series(1, 3000) n;
		UPDATE tasks SET status = 'succeeded', job_id = -1 WHERE job_id > 3`)
	must(t, err)

	must(t, s.Update(ctx, func(tx *store.Tx) error {
		// The rows that a plain index scan reads are counted for the index, and those of any other scan for the table.
		otherReads := func() (rows int) {
			must(t, tx.SQL.QueryRowContext(ctx, `SELECT pg_stat_get_xact_tuples_returned('tasks'::regclass) + pg_stat_get_xact_tuples_fetched('tasks'::regclass)`).Scan(&rows))
			return rows
		}
		before := otherReads()
		wanted, wantedErr := tx.WantedTasks(ctx, "me")
		holders, holdersErr := tx.Holders(ctx, store.Scope{})
		jobs, jobsErr := tx.Jobs(ctx)
		if len(wanted) != 3 || len(holders) != 1 || len(jobs) != 3 {
			t.Errorf("got %v, %v and %v", wanted, holders, jobs)
		}
		if rows := otherReads() - before; rows > 0 {
			t.Errorf("%d rows were read by a sequential or a bitmap scan", rows)
		}
		return errors.Join(wantedErr, holdersErr, jobsErr)
	}))
}
