package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/feedwright/feedwright/test/cluster"
)

// The kinds of fault.
const (
	workerKilled   = "workers"
	browserKilled  = "browsers"
	databaseKilled = "databases"
)

// fault is one kill. It lasts until the process has ended or, for the database, is back.
type fault struct {
	kind     string
	pid      int
	from, to time.Time
}

// rage deals faults from a shuffled deck, so that a short run has each kind too. A fault that has begun is finished after done.
func (s *storm) rage(ctx context.Context, done <-chan struct{}) error {
	meanGap := min(max(time.Duration(s.tasks)*150*time.Microsecond, 4*time.Second), 15*time.Second)
	var deck []func(context.Context) error
	for {
		select {
		case <-done:
			return nil
		case <-time.After(meanGap/4 + time.Duration(s.random.Int64N(int64(meanGap*3/2)))):
		}
		if len(deck) == 0 {
			deck = append(deck, s.killWorker, s.killWorker, s.killBrowser, s.killBrowser, s.killDatabase)
			s.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		s.seen.take()
		if err := deck[0](ctx); err != nil {
			return err
		}
		deck = deck[1:]
		if err := s.replaceWorkers(); err != nil {
			return err
		}
	}
}

// replaceWorkers does what a container's restart policy would. A worker also ends by itself, if a fault meets its start.
func (s *storm) replaceWorkers() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, worker := range s.workers {
		if worker != nil && !worker.Exited() {
			continue
		}
		if worker != nil && !s.wasKilled(worker) && strings.Contains(worker.Log(), "msg=working") {
			s.violations.add("ended by itself", "worker %d", worker.Pid)
		}
		if worker, err = s.Start("worker", fmt.Sprint("FEEDWRIGHT_CONCURRENCY=", slots)); err != nil {
			return err
		}
		s.workers[i] = worker
	}
	return nil
}

func (s *storm) wasKilled(worker *cluster.Process) bool {
	return slices.ContainsFunc(s.faults, func(f fault) bool { return f.pid == worker.Pid })
}

func (s *storm) noteFault(kind string, pid int, from time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, fault{kind, pid, from, time.Now()})
}

func (s *storm) faultTally() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts := map[string]int{workerKilled: 0, browserKilled: 0, databaseKilled: 0}
	for _, f := range s.faults {
		counts[f.kind]++
	}
	return tally(counts)
}

func (s *storm) killWorker(context.Context) error {
	worker := s.workers[s.random.IntN(len(s.workers))]
	defer s.noteFault(workerKilled, worker.Pid, time.Now())
	_, err := worker.Stop(os.Kill)
	return err
}

// killBrowser kills only the main process, and leaves its children for the worker to clear away.
// It spares a browser that may still be starting, since a worker whose browser does not start leaves.
func (s *storm) killBrowser(context.Context) error {
	const startTime = 3 * time.Second
	workers := []*cluster.Process{s.steady, s.workers[0], s.workers[1]}
	s.random.Shuffle(len(workers), func(i, j int) { workers[i], workers[j] = workers[j], workers[i] })
	for _, p := range family(workers...) {
		if !isMainBrowser(p.pid) || s.seen.age(p.pid) < startTime {
			continue
		}
		if slices.ContainsFunc(descendants(p.pid), func(child process) bool { return isMainBrowser(child.pid) }) { // a launcher's shell script
			continue
		}
		from := time.Now()
		if browser, err := os.FindProcess(p.pid); err == nil && browser.Kill() == nil {
			s.noteFault(browserKilled, p.pid, from)
			break
		}
	}
	return nil
}

func isMainBrowser(pid int) bool {
	line := commandLine(pid)
	return strings.Contains(line, "--remote-debugging-pipe") && !strings.Contains(line, "--type=")
}

func (s *storm) killDatabase(ctx context.Context) error {
	defer s.noteFault(databaseKilled, s.database.Pid, time.Now())
	if err := s.database.Crash(); err != nil {
		return err
	}
	time.Sleep(time.Duration(s.random.IntN(3000)) * time.Millisecond)
	ctx, cancel := context.WithTimeout(ctx, hangLimit)
	defer cancel()
	err := s.database.Start(ctx)
	if s.database.Process != nil {
		s.databases = append(s.databases, s.database.Process)
	}
	return err
}

// census remembers the processes that the benchmark has caused: an orphan is no longer among its descendants.
type census struct {
	mu        sync.Mutex
	processes map[int]sighting
}

type sighting struct {
	line  string
	since time.Time
}

func newCensus() *census { return &census{processes: map[int]sighting{}} }

func (c *census) take() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range descendants(os.Getpid()) {
		if line := commandLine(p.pid); line != "" && line != c.processes[p.pid].line {
			c.processes[p.pid] = sighting{line, time.Now()}
		}
	}
}

// age is how long a process has run at least.
func (c *census) age(pid int) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if seen, ok := c.processes[pid]; ok && seen.line == commandLine(pid) {
		return time.Since(seen.since)
	}
	return 0
}

func (c *census) living() (living []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for pid, seen := range c.processes {
		if commandLine(pid) == seen.line {
			living = append(living, fmt.Sprint(pid, " ", seen.line))
		}
	}
	return living
}

func commandLine(pid int) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // empty once it has ended
	return strings.ReplaceAll(string(line), "\x00", " ")
}
