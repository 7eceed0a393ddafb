package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/feedwright/feedwright/test/cluster"
)

// gauge is a figure that must stay flat: at the end it may be factor times what it was early, plus slack.
type gauge struct {
	name          string
	factor, slack float64
}

// A browser's memory rises and falls as it is replaced, and a list's time depends on the wait for a core.
var gauges = [...]gauge{
	{"server, MB", 1.25, 15},
	{"steady worker, MB", 1.25, 15},
	{"its browser, MB", 1.5, 50},
	{"another worker, MB", 1.25, 15},
	{"that one's browser, MB", 1.5, 50},
	{"newest 50 tasks, ms", 2, 5},
	{"newest 50 failures, ms", 2, 5},
}

// trend has what was measured in each tenth of a run's tasks.
type trend [10]struct {
	readings [len(gauges)]samples
	// tasks began in time.
	tasks int
	time  time.Duration
}

// observe takes samples and prints the progress. It returns an error if going on would be useless.
func (s *storm) observe(ctx context.Context) error {
	// Reading a browser's memory takes a tenth of a second of CPU.
	interval := min(max(time.Duration(s.tasks)*100*time.Microsecond, time.Second), 10*time.Second)
	begun, printed, sampledAt, movedAt := 0, 0, time.Now(), time.Now()
	for pause(ctx, interval) {
		if s.server.Exited() {
			return errors.New("the server has ended by itself")
		}
		now := s.Site.Begun()
		if now > begun {
			movedAt = time.Now()
		} else if time.Since(movedAt) > hangLimit {
			return fmt.Errorf("no handler has begun for %s", hangLimit)
		}
		tenth := &s.trend[min(now*len(s.trend)/s.tasks, len(s.trend)-1)]
		tenth.tasks, tenth.time = tenth.tasks+now-begun, tenth.time+time.Since(sampledAt)
		begun, sampledAt = now, time.Now()
		s.seen.take()
		readings := s.measure(ctx)
		for i, reading := range readings {
			if reading > 0 { // else its process was not there
				tenth.readings[i] = append(tenth.readings[i], reading)
			}
		}
		if step := begun * 50 / s.tasks; step > printed {
			printed = step
			fmt.Printf("%4.0f s: %d begun, %.0f a second; server %.0f MB, steady worker %.0f MB, list %.0f ms; killed %s\n", time.Since(s.start).Seconds(),
				begun, float64(tenth.tasks)/tenth.time.Seconds(), readings[0], readings[1], readings[5], s.faultTally())
		}
	}
	if s.steady.Exited() {
		s.violate("ended by itself", "the steady worker %d", s.steady.Pid)
	}
	return nil
}

// measure reads the gauges.
func (s *storm) measure(ctx context.Context) [len(gauges)]float64 {
	s.mu.Lock()
	other := s.workers[0]
	s.mu.Unlock()
	own := func(p *cluster.Process) float64 { return tree{{pid: p.Pid}}.megabytes() }
	return [...]float64{
		own(s.server), own(s.steady), descendants(s.steady.Pid).megabytes(), own(other), descendants(other.Pid).megabytes(),
		s.timeList(ctx, "/tasks"), s.timeList(ctx, "/tasks?status=failed"),
	}
}

// timeList returns the best of five, in milliseconds, which leaves out most of the wait for a core.
// It also sees verdicts while they are new, and a fault could still undo them.
func (s *storm) timeList(ctx context.Context, path string) float64 {
	var times []float64
	for range 5 {
		var page struct{ Items []entry }
		start := time.Now()
		if !s.get(ctx, path, &page) {
			return 0
		}
		times = append(times, time.Since(start).Seconds()*1000)
		s.noteVerdicts(page.Items...)
	}
	return slices.Min(times)
}

func (t *trend) print() {
	columns := []string{"tenth", "tasks a second"}
	for _, g := range gauges {
		columns = append(columns, g.name)
	}
	printHeader(columns...)
	for number, tenth := range t {
		if tenth.time == 0 {
			continue
		}
		cells := []string{fmt.Sprint(number + 1), fmt.Sprintf("%.0f", float64(tenth.tasks)/tenth.time.Seconds())}
		for _, readings := range tenth.readings {
			cell := "none"
			if len(readings) > 0 {
				cell = fmt.Sprintf("%.1f", readings.median())
			}
			cells = append(cells, cell)
		}
		printRow(cells...)
	}
}

// judge compares the last two tenths with the second and third. In the first, the processes warm up.
func (t *trend) judge(v violations) {
	for i, g := range gauges {
		early, late := slices.Concat(t[1].readings[i], t[2].readings[i]), slices.Concat(t[8].readings[i], t[9].readings[i])
		if len(early) == 0 || len(late) == 0 {
			v.add("not measured", "%s: the run was too short, or the process was gone", g.name)
		} else if late.median() > early.median()*g.factor+g.slack {
			v.add("not flat", "%s went from %.1f to %.1f", g.name, early.median(), late.median())
		}
	}
}
