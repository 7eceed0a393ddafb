//go:build unix

package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/test/cluster"
)

func TestWorkersStartTogetherOnAnEmptyDatabaseAndShareAPause(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.Postgres(t))
	for range 2 {
		_, err := r.Start("worker")
		r.must(err)
	}
	r.must(r.Serve(r.ctx))
	for _, worker := range r.Processes()[:2] {
		r.must(worker.Says(r.ctx, "msg=working"))
	}

	r.run("profile", "set", "shop")
	for i := range 3 {
		r.ends(r.submit(cluster.Input{Name: fmt.Sprint("B", i), Profile: "shop", Blocked: true}), "blocked")
	}
	waiting := r.submit(cluster.Input{Name: "A1", Profile: "shop"})
	r.works() // a later task, without the profile
	expect(t, "the status under a paused profile", r.report(waiting).Verdict(), "queued")
	r.run("profile", "resume", "shop")
	r.ends(waiting, "succeeded")
}

func TestTheListAndTheProbeShowAWorker(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.Postgres(t))
	health := func() string {
		probe := r.Command(r.ctx, "worker", "health")
		output, _ := probe.Output()
		return fmt.Sprint(string(output), probe.ProcessState.ExitCode())
	}
	expect(t, "the probe with no worker", health(), "unhealthy\n1")
	worker := r.worker(3)
	expect(t, "the probe with one", health(), "healthy\n0")

	r.must(r.Serve(r.ctx))
	r.hold()
	table := string(r.run("worker", "list"))
	for _, part := range []string{fmt.Sprint(worker.Pid), "alive", "1/3", "Chrome/", "serve"} {
		if !strings.Contains(table, part) {
			t.Errorf("the list lacks %q:\n%s", part, table)
		}
	}
}
