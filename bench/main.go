// Bench measures Feedwright against Playwright and Puppeteer, in the same
// browser and on the demo shop. docs/performance.md gives the method.
//
//	go run ./bench [flags] NAME
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
)

var benchmarks = map[string]struct {
	about string
	run   func(context.Context, *lab) error
}{
	"start":       {"time from starting a process to its first result, and idle memory", benchmarkStart},
	"offscreen":   {"tasks a second: an offscreen script against a new tab for each task", benchmarkOffscreen},
	"throughput":  {"tasks a second, CPU and memory: a batch against each peer and the floor", benchmarkThroughput},
	"heavy":       {"the same on a single-page app with 1.2 MB of script", benchmarkHeavy},
	"concurrency": {"a batch on a site that answers in 300 ms, one and four rows at a time", benchmarkConcurrency},
	"growth":      {"time, memory and leaks of 500 and 5,000 rows, with pop-ups and failures", benchmarkGrowth},
	"qa":          {"30 checks of a page, and 12 flows over six: feedwright test against Playwright Test", benchmarkQA},
	"flakes":      {"the examples' suites 50 times running, with one core kept busy", benchmarkFlakes},
	"flow-flakes": {"the same for the flows of qa", benchmarkFlowFlakes},
	"history":     {"what the history adds to a task, and the time to list it", benchmarkHistory},
	"large":       {"peak memory for a result of 60 MiB, by its shape and its way out", benchmarkLarge},
	"service":     {"what the queue adds to a task, 10,000 submissions, and an idle server", benchmarkService},
	"workers":     {"three workers against one, and the job rate of one PostgreSQL", benchmarkWorkers},
	"chaos":       {"20 times -tasks of every kind, while workers, browsers and PostgreSQL are killed", benchmarkChaos},
}

type options struct {
	rounds, tasks int
	browser       string
	fullBrowser   string
}

func main() {
	var o options
	flag.IntVar(&o.rounds, "rounds", 7, "measured runs of each contender")
	flag.IntVar(&o.tasks, "tasks", 100, "timed tasks in a run that measures a rate")
	flag.StringVar(&o.browser, "browser", "", "the browser's program (default: the one that Feedwright finds)")
	flag.StringVar(&o.fullBrowser, "full-browser", "chromium", "the second browser of throughput and heavy")
	flag.Usage = usage
	flag.Parse()

	benchmark, known := benchmarks[flag.Arg(0)]
	if !known || flag.NArg() != 1 || o.rounds < 1 || o.tasks < 1 {
		usage()
		os.Exit(2)
	}
	if err := run(o, benchmark.run); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, benchmark func(context.Context, *lab) error) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	l := &lab{options: o}
	defer func() { err = errors.Join(err, l.close()) }()
	if err := l.open(ctx); err != nil {
		return err
	}
	if err := l.describe(ctx); err != nil {
		return err
	}
	return benchmark(ctx, l)
}

func usage() {
	fmt.Fprint(os.Stderr, "Usage: go run ./bench [flags] NAME\n\n")
	for _, name := range slices.Sorted(maps.Keys(benchmarks)) {
		fmt.Fprintf(os.Stderr, "  %-13s%s\n", name, benchmarks[name].about)
	}
	fmt.Fprint(os.Stderr, "\nFlags:\n")
	flag.PrintDefaults()
}
