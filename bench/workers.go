package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwright/feedwright/test/cluster"
)

const slots = 4 // of each worker

// testbed is a server with a PostgreSQL of its own, which has its default settings, fsync included.
type testbed struct {
	*cluster.Cluster
	database *cluster.Postgres
}

func (l *lab) withCluster(ctx context.Context, use func(testbed) error) (err error) {
	var c testbed
	if c.database, err = cluster.NewPostgres(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.database.Close()) }()
	c.Cluster, err = cluster.New(filepath.Join(l.scratch, "feedwright"), c.database.URL, "FEEDWRIGHT_BROWSER="+l.browser, "FEEDWRIGHT_SITE_CONCURRENCY=100")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	if err := c.Serve(ctx); err != nil {
		return err
	}
	return use(c)
}

// runTasks has 50 clients each submit a task and wait for its report, until all are done. A task's name is its index.
func (c testbed) runTasks(ctx context.Context, tasks int, wait time.Duration) ([]cluster.Report, error) {
	reports := make([]cluster.Report, tasks)
	clients, ctx := errgroup.WithContext(ctx)
	clients.SetLimit(50)
	for i := range tasks {
		clients.Go(func() error {
			id, err := c.Submit(ctx, cluster.Input{Name: fmt.Sprint(i), WaitMs: int(wait.Milliseconds())})
			if err != nil {
				return err
			}
			reports[i], err = c.Await(ctx, id)
			return err
		})
	}
	return reports, clients.Wait()
}

// rate returns tasks a second, if all have the verdict.
func (c testbed) rate(ctx context.Context, tasks int, wait time.Duration, verdict string) (float64, error) {
	start := time.Now()
	reports, err := c.runTasks(ctx, tasks, wait)
	if err != nil {
		return 0, err
	}
	for _, report := range reports {
		if report.Verdict() != verdict {
			return 0, fmt.Errorf("a task ended as %s, not %s", report.Verdict(), verdict)
		}
	}
	return float64(tasks) / time.Since(start).Seconds(), nil
}

func benchmarkWorkers(ctx context.Context, l *lab) error {
	if err := l.withCluster(ctx, func(c testbed) error { return c.scaling(ctx, l.options) }); err != nil {
		return err
	}
	return l.withCluster(ctx, func(c testbed) error { return c.jobRate(ctx, l.options) })
}

func (c testbed) scaling(ctx context.Context, o options) error {
	const wait = time.Second
	tasks := (o.tasks/(3*slots) + 1) * 3 * slots // whole waves, for one worker and for three
	fmt.Printf("%d offscreen tasks that each wait %s, and %d slots a worker.\n\n", tasks, wait, slots)
	printHeader("workers", "tasks a second", "against one", "CPU a task, ms", "memory a worker, MB")
	var workers []*cluster.Process
	var one samples
	for _, count := range []int{1, 3} {
		for len(workers) < count {
			worker, err := c.Worker(ctx, slots)
			if err != nil {
				return err
			}
			workers = append(workers, worker)
		}
		if _, err := c.rate(ctx, 2*count*slots, wait, "succeeded"); err != nil { // starts the browsers
			return err
		}
		var rates, cpu, memory samples
		for range o.rounds {
			before := family(workers...).cpu()
			rate, err := c.rate(ctx, tasks, wait, "succeeded")
			if err != nil {
				return err
			}
			after := family(workers...)
			rates, cpu = append(rates, rate), append(cpu, (after.cpu()-before).Seconds()*1000/float64(tasks))
			memory = append(memory, after.megabytes()/float64(count))
		}
		if count == 1 {
			one = rates
		}
		printRow(fmt.Sprint(count), rates.format(1), rates.relativeTo(one), cpu.format(0), memory.format(0))
	}
	return nil
}

// jobRate uses three servers that have no browser. Their tasks cost nothing to run, and are
// queued, claimed, recorded and read like any other.
func (c testbed) jobRate(ctx context.Context, o options) error {
	for range 3 {
		p, err := c.Start("serve", "FEEDWRIGHT_LISTEN=127.0.0.1:0", "FEEDWRIGHT_BROWSER=/nowhere", fmt.Sprint("FEEDWRIGHT_CONCURRENCY=", slots))
		if err != nil {
			return err
		}
		if err := p.Says(ctx, "msg=serving"); err != nil {
			return err
		}
	}
	tasks := 20 * o.tasks
	var rates, cpu samples
	for range o.rounds {
		before := family(c.database.Process).cpu()
		rate, err := c.rate(ctx, tasks, 0, "browser_unavailable")
		if err != nil {
			return err
		}
		rates, cpu = append(rates, rate), append(cpu, (family(c.database.Process).cpu()-before).Seconds()*1000/float64(tasks))
	}
	fmt.Printf("\nWith %d tasks of one site that cost nothing to run, one database carries %s a second, and spends %s ms of CPU on each.\n",
		tasks, rates.format(0), cpu.format(1))
	return nil
}

// family is some processes with all that they have started.
func family(roots ...*cluster.Process) (all tree) {
	for _, root := range roots {
		if p, ok := readProcess(root.Pid); ok {
			all = append(append(all, p), descendants(p.pid)...)
		}
	}
	return all
}
