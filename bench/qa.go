package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/demoshop"
)

// checks is 30, or as few as -tasks asks for.
func (l *lab) checks() int { return min(30, l.tasks) }

// qaCase is a case of a suite, which the Playwright spec reads too.
type qaCase struct {
	Name   string            `json:"name"`
	Input  map[string]string `json:"input"`
	Expect struct {
		Data map[string]any `json:"data"`
	} `json:"expect"`
}

// benchmarkQA times whole commands. Each contender gives every case a new browser context.
func benchmarkQA(ctx context.Context, l *lab) error {
	checks, err := l.writeChecks()
	if err != nil {
		return err
	}
	flows, err := l.writeFlows()
	if err != nil {
		return err
	}
	printHeader("suite", "cases at once", "Feedwright, s", "Playwright Test, s", "ratio")
	if err := l.timeSuite(ctx, "checks", checks, l.checks()); err != nil {
		return err
	}
	return l.timeSuite(ctx, "flows", flows, l.flows())
}

func (l *lab) timeSuite(ctx context.Context, name, suite string, cases int) error {
	for _, workers := range slices.Compact([]int{1, min(4, runtime.NumCPU())}) {
		atOnce := strconv.Itoa(workers)
		contenders := []func() (int, error){
			func() (int, error) { return l.passedCases(ctx, suite, "--concurrency", atOnce) },
			func() (int, error) { return l.passedInPlaywright(ctx, suite, atOnce) },
		}
		var took [2]samples
		for round := range l.rounds + 1 { // round 0 fills the disk cache
			for turn := range contenders {
				i, began := (round+turn)%len(contenders), time.Now()
				if passed, err := contenders[i](); err != nil || passed != cases {
					return errors.Join(fmt.Errorf("%d of %d %s passed", passed, cases, name), err)
				}
				if round > 0 {
					took[i] = append(took[i], time.Since(began).Seconds())
				}
			}
		}
		printRow(fmt.Sprintf("%d %s", cases, name), atOnce, took[0].format(1), took[1].format(1), took[0].relativeTo(took[1]))
	}
	return nil
}

func (l *lab) writeChecks() (file string, err error) {
	var cases []qaCase
	for _, id := range productIDs(1, l.checks()) {
		p, _ := demoshop.Find(id)
		c := qaCase{Name: "shows " + id, Input: map[string]string{"productId": id}}
		c.Expect.Data = map[string]any{"id": id, "title": p.Title, "colour": p.Colour, "price": p.Price, "stock": p.Stock}
		cases = append(cases, c)
	}
	script, err := filepath.Abs("examples/product.user.js")
	if err != nil {
		return "", err
	}
	return l.writeSuite("checks", map[string]any{"script": script, "cases": cases})
}

func (l *lab) passedCases(ctx context.Context, args ...string) (int, error) {
	var report struct{ Counts struct{ Passed int } }
	err := decodeOutput(l.command(ctx, slices.Concat([]string{"test"}, args, l.browserFlags())...), &report)
	return report.Counts.Passed, err
}

func (l *lab) passedInPlaywright(ctx context.Context, suite, workers string) (int, error) {
	cmd := interruptible(ctx, "node", "node_modules/@playwright/test/cli.js", "test", "--config", "bench/peers", "--fully-parallel",
		"--workers", workers, "--reporter", "json", "--output", filepath.Join(l.scratch, "playwright"))
	cmd.Env = append(os.Environ(), "BENCH_SUITE="+suite, "BENCH_BROWSER="+l.browser, "BENCH_HOST="+demoshop.Host, "BENCH_ADDRESS="+l.shop.Addr)
	var report struct{ Stats struct{ Expected int } }
	err := decodeOutput(cmd, &report)
	return report.Stats.Expected, err
}

func decodeOutput(cmd *exec.Cmd, into any) error {
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("%w\n%s%.2000s", err, exit.Stderr, output)
	} else if err != nil {
		return err
	}
	return json.Unmarshal(output, into)
}

func benchmarkFlakes(ctx context.Context, l *lab) error {
	examples, err := filepath.Abs("examples")
	if err != nil {
		return err
	}
	return l.countFlakes(ctx, examples, "--host-map", "open.feishu.cn="+l.shop.Addr) // its mocks answer first
}

func benchmarkFlowFlakes(ctx context.Context, l *lab) error {
	flows, err := l.writeFlows()
	if err != nil {
		return err
	}
	return l.countFlakes(ctx, flows)
}

// countFlakes allows no retries. It makes half as many runs as -tasks says, which is 50 by default.
func (l *lab) countFlakes(ctx context.Context, args ...string) error {
	var busy sync.WaitGroup
	defer busy.Wait()
	spinning, stop := context.WithCancel(ctx)
	defer stop()
	busy.Go(func() {
		for spinning.Err() == nil { // the loop is the load
		}
	})

	runs, cases := max(1, l.tasks/2), 0
	var took samples
	var failures []error
	for run := 1; run <= runs && ctx.Err() == nil; run++ {
		fmt.Fprintf(os.Stderr, "run %d of %d\n", run, runs)
		began := time.Now()
		passed, err := l.passedCases(ctx, args...)
		if err != nil {
			failures = append(failures, fmt.Errorf("run %d: %w", run, err))
		}
		cases, took = max(cases, passed), append(took, time.Since(began).Seconds())
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	printHeader("runs", "cases in each", "runs with a failure", "seconds a run")
	printRow(strconv.Itoa(runs), strconv.Itoa(cases), strconv.Itoa(len(failures)), took.format(1))
	return errors.Join(failures...)
}
