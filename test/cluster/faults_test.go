//go:build unix

package cluster_test

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/test/cluster"
)

// skipLease makes it as if a lease's time had passed since a process last wrote. A real process has no clock to replace.
func (r *rig) skipLease(database string, p *cluster.Process) {
	r.t.Helper()
	conn, err := pgx.Connect(r.ctx, database)
	r.must(err)
	defer conn.Close(r.ctx)
	changed, err := conn.Exec(r.ctx, `WITH silent AS (UPDATE workers SET seen_at = seen_at - $2 WHERE pid = $1 RETURNING id)
		UPDATE tasks SET lease_until = lease_until - $2 WHERE status = 'running' AND owner IN (SELECT id FROM silent)`, p.Pid, store.Lease.Milliseconds())
	r.must(err)
	expect(r.t, "the number of its leases", changed.RowsAffected(), 1)
}

func TestAKilledWorkersTaskIsLostAndNotRunAgain(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	r := setup(t, database)
	doomed := r.worker(1)
	id := r.hold()
	r.must(doomed.Kill())
	r.skipLease(database, doomed)
	r.worker(1)
	r.Site.Release()

	r.ends(id, "worker_lost")
	r.works()
	expect(t, "the number of starts", r.Site.Visits().Begun["A1"], 1)

	r.until("only the dead worker is listed as silent", func() bool {
		workers := r.workers()
		return len(workers) == 3 && workers[0].Alive && workers[1].PID == doomed.Pid && !workers[1].Alive && workers[2].Alive
	})
}

func TestAFrozenWorkerCannotChangeTheVerdict(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	r := setup(t, database)
	sleeper := r.worker(1)
	id := r.hold()
	r.must(sleeper.Signal(syscall.SIGSTOP))
	t.Cleanup(func() { _ = sleeper.Signal(syscall.SIGCONT) })
	r.skipLease(database, sleeper)
	r.Site.Release()
	r.ends(id, "worker_lost")

	r.must(sleeper.Signal(syscall.SIGCONT))
	r.must(sleeper.Says(r.ctx, "a verdict is never changed"))
	r.must(sleeper.Says(r.ctx, "error=worker_lost"))
	r.works()
	expect(t, "the data", r.ends(id, "worker_lost").Data, "")
	expect(t, "the number of starts", r.Site.Visits().Begun["A1"], 1)
}

func TestAResultOutlastsAnOutageLongerThanItsLease(t *testing.T) {
	t.Parallel()
	database, err := cluster.NewPostgres(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { expect(t, "the error of closing PostgreSQL", database.Close(), nil) })
	r := setup(t, database.URL)
	worker := r.worker(1)
	id := r.hold()
	waiting := r.submit(cluster.Input{Name: "A2"})

	r.must(database.Crash())
	r.Site.Release()
	r.until("the handler ends", func() bool { return r.Site.Visits().Ended["A1"] > 0 })
	probe := r.Command(r.ctx, "worker", "health")
	_ = probe.Run()
	expect(t, "the probe's exit status", probe.ProcessState.ExitCode(), 3)

	// The worker is the last to find the database again. Neither the server nor a command may take it for dead.
	r.must(worker.Signal(syscall.SIGSTOP))
	t.Cleanup(func() { _ = worker.Signal(syscall.SIGCONT) })
	r.must(database.Start(r.ctx))
	r.skipLease(database.URL, worker)
	r.run("task", "list")
	expect(t, "the status", r.report(id).Verdict(), "running")
	r.must(worker.Signal(syscall.SIGCONT))

	expect(t, "the data", r.ends(id, "succeeded").Data, "A1")
	r.ends(waiting, "succeeded")
	r.works()
	expect(t, "the starts", fmt.Sprint(r.Site.Visits().Begun), "map[A1:1 A2:1 next:1]")
}

func TestARollingRestartInMidBatchLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	const rows = 16
	r := setup(t, storetest.Postgres(t), "FEEDWRIGHT_SITE_CONCURRENCY=3")
	old := []*cluster.Process{r.worker(2), r.worker(2)}
	var lines []string
	for i := range rows {
		lines = append(lines, fmt.Sprint("A", i))
	}
	var batch struct {
		ID, State string
		Succeeded int
	}
	r.must(r.Call(r.ctx, http.MethodPost, "/api/v1/batches", map[string]any{
		"script": "Probe", "field": "name", "lines": lines, "concurrency": 8, "input": map[string]any{"held": true, "waitMs": 100},
	}, &batch))
	// Three tasks in two pairs of slots: each old worker is stopped in the middle of one.
	r.until("the site is full", func() bool { return len(r.Site.Visits().Begun) >= 3 })
	for _, worker := range old {
		r.must(worker.Signal(syscall.SIGTERM))
		r.must(worker.Says(r.ctx, "stopping"))
		r.worker(2)
	}
	r.Site.Release()
	for _, worker := range old {
		r.exits(worker, 0)
	}
	r.until("the batch ends", func() bool {
		r.must(r.Call(r.ctx, http.MethodGet, "/api/v1/batches/"+batch.ID, nil, &batch))
		return batch.State != "running"
	})

	expect(t, "the number of rows that succeeded", batch.Succeeded, rows)
	visits := r.Site.Visits()
	for _, name := range lines {
		expect(t, "the number of starts of "+name, visits.Begun[name], 1)
	}
	expect(t, "the most tasks on the site at once", visits.Busiest, 3)
	expect(t, "the number of processes listed", len(r.workers()), 3)
}

func TestAnUnfitWorkerSaysSoAndTakesNoTask(t *testing.T) {
	t.Parallel()
	r := setup(t, storetest.Postgres(t))
	id := r.submit(cluster.Input{Name: "A1"})
	for setting, complaint := range map[string]string{
		"FEEDWRIGHT_SECRET_KEY=" + strings.Repeat("another", 5): "the wrong key",
		"FEEDWRIGHT_BROWSER=/nowhere/chromium":                  "cannot use the browser",
	} {
		unfit, err := r.Start("worker", setting)
		r.must(err)
		r.exits(unfit, 3)
		r.must(unfit.Says(r.ctx, complaint))
	}
	expect(t, "the status", r.report(id).Verdict(), "queued")
	expect(t, "the number of processes listed", len(r.workers()), 1)
}
