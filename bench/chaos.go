package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwright/feedwright/test/cluster"
)

var seed = flag.Uint64("seed", 1, "decides which faults chaos causes, and when")

// storm breaks a cluster while it works.
type storm struct {
	testbed
	random  *rand.Rand
	workers [3]*cluster.Process
	faults  map[string]int
	seen    census
}

func benchmarkChaos(ctx context.Context, l *lab) error {
	if runtime.GOOS != "linux" {
		return errors.New("chaos finds browsers and leftover processes in /proc, and so needs Linux")
	}
	tasks := 20 * l.tasks
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute+time.Duration(tasks)*time.Second/2)
	defer cancel()
	s := &storm{random: rand.New(rand.NewPCG(*seed, 0)), faults: map[string]int{}, seen: census{}}
	err := l.withCluster(ctx, func(c testbed) error {
		s.testbed = c
		defer s.seen.take()
		return s.run(ctx, tasks)
	})
	if err != nil {
		return err
	}
	ctx, cancel = context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if cluster.Until(ctx, func() bool { return len(s.seen.living()) == 0 }) != nil {
		return fmt.Errorf("processes are left over: %v", s.seen.living())
	}
	fmt.Printf("Of %d processes seen, none is left over.\n", len(s.seen))
	return nil
}

func (s *storm) run(ctx context.Context, tasks int) error {
	if err := s.replaceWorkers(); err != nil {
		return err
	}
	start, done := time.Now(), make(chan struct{})
	var reports []cluster.Report
	both, running := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		defer close(done)
		reports, err = s.runTasks(running, tasks, 200*time.Millisecond)
		return err
	})
	both.Go(func() error { return s.rage(running, done, tasks) })
	if err := both.Wait(); err != nil {
		return err
	}
	fmt.Printf("Seed %d: %d tasks on three workers ended in %.0f s. Killed: %s.\n", *seed, tasks, time.Since(start).Seconds(), tally(s.faults))
	return s.judge(ctx, reports)
}

// rage deals faults from a shuffled deck, so that a short run has each kind too.
func (s *storm) rage(ctx context.Context, done <-chan struct{}, tasks int) error {
	var deck []func(context.Context) error
	for {
		select {
		case <-done:
			return nil
		case <-time.After(time.Duration(2000+s.random.IntN(6000)) * time.Millisecond):
		}
		if len(deck) == 0 {
			deck = append(deck, s.killWorker, s.killBrowser, s.killDatabase)
			s.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		// Faults after the last start would hit an idle cluster.
		if len(s.Site.Visits().Begun) < tasks {
			s.seen.take()
			if err := deck[0](ctx); err != nil {
				return err
			}
			deck = deck[1:]
		}
		if err := s.replaceWorkers(); err != nil {
			return err
		}
	}
}

// replaceWorkers does what a container's restart policy would. A worker also ends by itself, if a fault meets its start.
func (s *storm) replaceWorkers() (err error) {
	for i, worker := range s.workers {
		if err == nil && (worker == nil || worker.Exited()) {
			s.workers[i], err = s.Start("worker", fmt.Sprint("FEEDWRIGHT_CONCURRENCY=", slots))
		}
	}
	return err
}

func (s *storm) killWorker(context.Context) error {
	s.faults["workers"]++
	_, err := s.workers[s.random.IntN(len(s.workers))].Stop(os.Kill)
	return err
}

// killBrowser kills only the main process, and leaves its children for the worker to clear away.
func (s *storm) killBrowser(context.Context) error {
	for _, p := range slices.Backward(descendants(s.workers[s.random.IntN(len(s.workers))].Pid)) {
		if line := commandLine(p.pid); strings.Contains(line, "--remote-debugging-pipe") && !strings.Contains(line, "--type=") {
			if browser, err := os.FindProcess(p.pid); err == nil && browser.Kill() == nil {
				s.faults["browsers"]++
			}
			break
		}
	}
	return nil
}

func (s *storm) killDatabase(ctx context.Context) error {
	s.faults["databases"]++
	if err := s.database.Crash(); err != nil {
		return err
	}
	time.Sleep(time.Duration(s.random.IntN(3000)) * time.Millisecond)
	return s.database.Start(ctx)
}

// judge compares the reports with what the site saw.
func (s *storm) judge(ctx context.Context, reports []cluster.Report) (err error) {
	visits, verdicts := s.Site.Visits(), map[string]int{}
	for i, report := range reports {
		var again cluster.Report
		if err := s.Call(ctx, http.MethodGet, "/api/v1/tasks/"+report.TaskID, nil, &again); err != nil {
			return err
		}
		name, verdict := fmt.Sprint(i), report.Verdict()
		verdicts[verdict]++
		switch {
		case visits.Begun[name] > 1:
			err = errors.Join(err, fmt.Errorf("the handler of task %s started %d times", name, visits.Begun[name]))
		case again != report:
			err = errors.Join(err, fmt.Errorf("the report of task %s changed from %v to %v", name, report, again))
		case verdict == "succeeded" && (report.Data != name || visits.Ended[name] != 1):
			err = errors.Join(err, fmt.Errorf("task %s succeeded without doing its work", name))
		case !slices.Contains([]string{"succeeded", "worker_lost", "crashed"}, verdict):
			err = errors.Join(err, fmt.Errorf("task %s ended as %s, which no fault explains", name, verdict))
		}
	}
	fmt.Printf("Verdicts: %s.\n", tally(verdicts))
	if err == nil {
		fmt.Println("No handler started twice, no verdict changed, and every success did its work.")
	}
	return err
}

func tally(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(name, " ", counts[name]))
	}
	return strings.Join(parts, ", ")
}

// census remembers command lines by process id: an orphan is no longer among the descendants.
type census map[int]string

func (c census) take() {
	for _, p := range descendants(os.Getpid()) {
		if line := commandLine(p.pid); line != "" {
			c[p.pid] = line
		}
	}
}

func (c census) living() census {
	living := maps.Clone(c)
	maps.DeleteFunc(living, func(pid int, line string) bool { return commandLine(pid) != line })
	return living
}

func commandLine(pid int) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // empty once it has ended
	return strings.ReplaceAll(string(line), "\x00", " ")
}
