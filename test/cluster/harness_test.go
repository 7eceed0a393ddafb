//go:build unix

package cluster_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/test/cluster"
)

var program string

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		fmt.Println("skipped: 'make test-long' runs the cluster")
		return
	}
	dir, err := os.MkdirTemp("", "feedwright-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "feedwright")
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-o", program, "../../cmd/feedwright").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	// These tests mostly wait for other processes, so they need not take turns for the cores.
	if err := flag.Set("test.parallel", "16"); err != nil {
		panic(err)
	}
	m.Run()
}

// rig is a cluster whose every failure ends the test.
type rig struct {
	*cluster.Cluster
	t   *testing.T
	ctx context.Context
}

// newRig starts no process.
func newRig(t *testing.T, database string, settings ...string) *rig {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	r := &rig{t: t, ctx: ctx}
	var err error
	r.Cluster, err = cluster.New(program, database, settings...)
	r.must(err)
	t.Cleanup(func() {
		for _, p := range r.Processes() {
			if t.Failed() {
				t.Logf("process %d:\n%s", p.Pid, p.Log())
			}
		}
		r.must(r.Close())
	})
	return r
}

func setup(t *testing.T, database string, settings ...string) *rig {
	t.Helper()
	r := newRig(t, database, settings...)
	r.must(r.Serve(r.ctx))
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) until(what string, condition func() bool) {
	r.t.Helper()
	if err := cluster.Until(r.ctx, condition); err != nil {
		r.t.Fatalf("waiting until %s: %v", what, err)
	}
}

func (r *rig) run(args ...string) []byte {
	r.t.Helper()
	output, err := r.Run(r.ctx, args...)
	r.must(err)
	return output
}

func (r *rig) worker(concurrency int) *cluster.Process {
	r.t.Helper()
	p, err := r.Worker(r.ctx, concurrency)
	r.must(err)
	return p
}

func (r *rig) workers() (workers []store.Worker) {
	r.t.Helper()
	r.must(json.Unmarshal(r.run("worker", "list", "--json"), &workers))
	return workers
}

func (r *rig) submit(input cluster.Input) (id string) {
	r.t.Helper()
	id, err := r.Submit(r.ctx, input)
	r.must(err)
	return id
}

// hold returns the task A1, whose handler has begun, and waits for the site's release.
func (r *rig) hold() (id string) {
	r.t.Helper()
	const name = "A1"
	id = r.submit(cluster.Input{Name: name, Held: true})
	r.until(name+" begins", func() bool { return r.Site.Visits().Begun[name] > 0 })
	return id
}

func (r *rig) report(id string) (report cluster.Report) {
	r.t.Helper()
	r.must(r.Call(r.ctx, http.MethodGet, "/api/v1/tasks/"+id, nil, &report))
	return report
}

func (r *rig) ends(id, verdict string) cluster.Report {
	r.t.Helper()
	report, err := r.Await(r.ctx, id)
	r.must(err)
	expect(r.t, "the verdict", report.Verdict(), verdict)
	return report
}

// works shows that some worker takes a new task.
func (r *rig) works() {
	r.t.Helper()
	r.ends(r.submit(cluster.Input{Name: "next"}), "succeeded")
}

func (r *rig) exits(p *cluster.Process, want int) {
	r.t.Helper()
	status, err := p.Status(r.ctx)
	r.must(err)
	expect(r.t, "the exit status", status, want)
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
