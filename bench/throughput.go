package main

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/demoshop"
)

// batch is the contender `feedwright batch`, with its history on.
func (l *lab) batch(flags ...string) contender {
	name := strings.Join(append([]string{"`feedwright batch"}, flags...), " ") + "`"
	return contender{name, func(ctx context.Context, ids []string, deliver func(product)) error {
		return readReports(l.batchCommand(ctx, ids, flags...), deliver)
	}}
}

func (l *lab) batchCommand(ctx context.Context, ids []string, flags ...string) *exec.Cmd {
	cmd := l.feedwright(ctx, "batch", "examples/product.user.js", append([]string{"-", "--field", "productId"}, flags...)...)
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n"))
	return cmd
}

func (c contender) called(name string) contender { return contender{name, c.read} }

func benchmarkThroughput(ctx context.Context, l *lab) error {
	if err := l.command(ctx, "profile", "set", "shop").Run(); err != nil {
		return err
	}
	contenders := []contender{
		l.batch(),
		l.batch("--block", "image,font,media"),
		l.batch("--profile", "shop"),
		l.peer("Playwright").called("Playwright, a new page for each task"),
		l.peer("Puppeteer").called("Puppeteer, a new page for each task"),
		l.peer("Playwright", "--reuse").called("Playwright, one page"),
		l.peer("Puppeteer", "--reuse").called("Puppeteer, one page"),
		l.peer("Floor").called("the floor"),
	}
	laps, err := race(ctx, l.rounds, warmUpTasks+l.tasks, contenders)
	if err != nil {
		return err
	}
	printHeader("", "tasks a second", "CPU a task, ms", "memory, MB", "the batch's rate", "with `--block`", "with a profile")
	for i, c := range contenders {
		rate := sample(laps[i], lap.tasksPerSecond)
		printRow(c.name, rate.format(1),
			sample(laps[i], func(l lap) float64 { return l.cpuPerTask.Seconds() * 1000 }).format(0),
			sample(laps[i], func(l lap) float64 { return l.megabytes }).format(0),
			sample(laps[0], lap.tasksPerSecond).relativeTo(rate), sample(laps[1], lap.tasksPerSecond).relativeTo(rate),
			sample(laps[2], lap.tasksPerSecond).relativeTo(rate))
	}
	return nil
}

func benchmarkConcurrency(ctx context.Context, l *lab) error {
	slow, err := demoshop.Start(demoshop.Config{Latency: 300 * time.Millisecond})
	if err != nil {
		return err
	}
	err, l.shop = l.shop.Close(), slow
	return errors.Join(err, compareRates(ctx, l, l.batch("--concurrency", "1"), l.batch("--concurrency", "4")))
}

// compareRates prints each contender's rate, and its ratio to the first one's.
func compareRates(ctx context.Context, l *lab, contenders ...contender) error {
	laps, err := race(ctx, l.rounds, warmUpTasks+l.tasks, contenders)
	if err != nil {
		return err
	}
	printHeader("", "tasks a second", "ratio")
	for i, c := range contenders {
		rate := sample(laps[i], lap.tasksPerSecond)
		printRow(c.name, rate.format(1), rate.relativeTo(sample(laps[0], lap.tasksPerSecond)))
	}
	return nil
}
