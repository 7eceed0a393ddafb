package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"
)

// settlingTime lets a process finish what follows its report, before it counts as idle.
const settlingTime = time.Second

func benchmarkStart(ctx context.Context, l *lab) error {
	contenders := []contender{
		{"`feedwright run`", func(ctx context.Context, ids []string, deliver func(product)) error {
			return readReports(l.runProduct(ctx, ids[0]), deliver)
		}},
		l.peer("Playwright"),
		l.peer("Puppeteer"),
	}
	laps, err := race(ctx, l.rounds, 1, contenders)
	if err != nil {
		return err
	}
	memory := make(samples, l.rounds)
	for i := range memory {
		if memory[i], err = idleMemory(ctx, l); err != nil {
			return fmt.Errorf("idle memory: %w", err)
		}
	}

	toResult := func(l lap) float64 { return l.results[0].Seconds() * 1000 }
	toExit := func(l lap) float64 { return l.end.Seconds() * 1000 }
	printHeader("", "to first result, ms", "to exit, ms", "Feedwright's time to first result")
	for i, c := range contenders {
		first := sample(laps[i], toResult)
		printRow(c.name, first.format(0), sample(laps[i], toExit).format(0), sample(laps[0], toResult).relativeTo(first))
	}
	fmt.Printf("\nThe idle Go process holds %s MB.\n", memory.format(1))
	return nil
}

func (l *lab) runProduct(ctx context.Context, id string, flags ...string) *exec.Cmd {
	return l.feedwright(ctx, "run", "examples/product.user.js", append(flags, "-i", "productId="+id)...)
}

// idleMemory measures run --watch while it waits for an edit, after one task and with its browser open.
func idleMemory(ctx context.Context, l *lab) (megabytes float64, err error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	cmd := l.runProduct(watching, "A1", "--watch")

	var measured bool
	ended := readReports(cmd, func(p product) {
		defer stop()
		measured = true
		time.Sleep(settlingTime)
		megabytes, err = residentMB(ctx, cmd.Process.Pid)
		err = errors.Join(err, check([]string{"A1"}, []product{p}))
	})
	if !measured {
		return 0, errors.Join(errors.New("no report came"), ended)
	}
	return megabytes, err // ended only says that the watch was interrupted.
}
