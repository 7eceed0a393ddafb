package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/feedwright/feedwright/test/cluster"
)

var seed = flag.Uint64("seed", 1, "decides which faults chaos causes, and when")

// hangLimit is how long anything may stand still. The longest lawful wait is a lease of 30 s, with outages around it.
const hangLimit = 3 * time.Minute

// storm breaks a cluster while it works. The history keeps its default limits, which
// 100,000 small tasks are far from: a task that was pruned would count as lost.
type storm struct {
	testbed
	tasks  int
	start  time.Time
	random *rand.Rand
	server *cluster.Process
	// steady is the worker that is never killed, so that its memory can show a leak.
	steady *cluster.Process
	seen   *census
	trend  trend

	// mu guards the rest.
	mu      sync.Mutex
	workers [2]*cluster.Process
	// databases has each process that PostgreSQL has had, for its log.
	databases []*cluster.Process
	record
}

func benchmarkChaos(ctx context.Context, l *lab) error {
	if runtime.GOOS != "linux" {
		return errors.New("chaos finds browsers and leftover processes in /proc, and so needs Linux")
	}
	logs, err := os.MkdirTemp("", "feedwright-chaos-")
	if err != nil {
		return err
	}
	s := &storm{tasks: 20 * l.tasks, random: rand.New(rand.NewPCG(*seed, 0)), seen: newCensus(), record: newRecord()}
	err = l.withCluster(ctx, func(c testbed) error {
		s.testbed, s.server, s.databases = c, c.Processes()[0], []*cluster.Process{c.database.Process}
		defer s.seen.take()
		return errors.Join(s.run(ctx), s.saveLogs(logs))
	})
	if err != nil {
		s.violate("the run", "%v", err)
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	_ = cluster.Until(ending, func() bool { return len(s.seen.living()) == 0 })
	for _, process := range s.seen.living() {
		s.violate("left over", "%s", process)
	}
	if len(s.violations) > 0 {
		return s.reportViolations(logs)
	}
	fmt.Println("No task was lost, hung or started twice. Every success did its work, and a fault explains every failure.")
	fmt.Println("No verdict changed. Each schedule's time was handled once, and every notification had exactly the site's changes.")
	fmt.Printf("Of %d processes seen, none is left over.\n", len(s.seen.processes))
	return os.RemoveAll(logs)
}

func (s *storm) run(ctx context.Context) error {
	if err := s.prepare(ctx); err != nil {
		return err
	}
	s.start = time.Now()
	working, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	raging, calm := context.WithCancel(working)
	var troubles, jobs sync.WaitGroup
	troubles.Go(func() {
		if err := s.rage(working, raging.Done()); err != nil {
			abort(err)
		}
	})
	troubles.Go(func() {
		if err := s.observe(raging); err != nil {
			abort(err)
		}
	})
	s.submitRounds(working, &jobs)
	calm() // later faults would hit an idle cluster, and later samples would flatter it
	troubles.Wait()
	jobs.Wait()
	elapsed := time.Since(s.start).Seconds()
	fmt.Println()
	s.trend.print()
	if err := context.Cause(working); err != nil {
		return err
	}
	fmt.Printf("\nSeed %d: %d tasks on three workers ended in %.0f s, %.1f a second. Killed: %s.\n", *seed, s.tasks, elapsed, float64(s.tasks)/elapsed, s.faultTally())
	s.trend.judge(s.violations)
	if err := s.readHistory(ctx); err != nil {
		return err
	}
	s.judge()
	s.printVerdicts()
	return nil
}

func (s *storm) prepare(ctx context.Context) (err error) {
	for _, script := range []cluster.Script{cluster.PageProbe, cluster.DriverProbe, cluster.Watch} {
		if err := s.Install(ctx, script); err != nil {
			return err
		}
	}
	if err := s.WriteFile("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t1\n"); err != nil {
		return err
	}
	if _, err := s.Run(ctx, "profile", "import", profile, "cookies.txt"); err != nil {
		return err
	}
	if s.steady, err = s.Worker(ctx, slots); err != nil {
		return err
	}
	if err := s.replaceWorkers(); err != nil {
		return err
	}
	return s.addSchedules(ctx)
}

// violate notes a broken promise, and lets the run go on.
func (s *storm) violate(kind, format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.violations.add(kind, format, args...); len(s.violations[kind]) == 1 {
		fmt.Printf("Violation, %s: %s\n", kind, s.violations[kind][0])
	}
}

// violations has the broken promises, by their kind.
type violations map[string][]string

func (v violations) add(kind, format string, args ...any) {
	v[kind] = append(v[kind], fmt.Sprintf(format, args...))
}

func (s *storm) reportViolations(logs string) error {
	const shown = 5
	var all strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(s.violations)) {
		found := s.violations[kind]
		fmt.Printf("\n%s (%d):\n  %s\n", kind, len(found), strings.Join(found[:min(len(found), shown)], "\n  "))
		for _, violation := range found {
			fmt.Fprintf(&all, "%s: %s\n", kind, violation)
		}
	}
	return errors.Join(fmt.Errorf("the run failed: %s has all violations, the faults and the logs", logs),
		os.WriteFile(filepath.Join(logs, "violations.txt"), []byte(all.String()), 0o600))
}

func (s *storm) saveLogs(dir string) (err error) {
	save := func(name, text string) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for i, p := range s.Processes() {
		save(fmt.Sprintf("feedwright-%03d-%d.log", i, p.Pid), p.Log())
	}
	for i, p := range s.databases {
		save(fmt.Sprintf("postgres-%03d.log", i), p.Log())
	}
	var faults strings.Builder
	for _, f := range s.faults {
		fmt.Fprintln(&faults, f.from.UTC().Format(time.RFC3339Nano), f.to.Sub(f.from), f.kind, f.pid)
	}
	save("faults.txt", faults.String())
	return err
}

func tally(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(name, " ", counts[name]))
	}
	return strings.Join(parts, ", ")
}

// pause reports false if ctx ends first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
