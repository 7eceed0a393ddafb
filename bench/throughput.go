package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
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
	cmd := l.feedwright(ctx, "batch", l.script, append([]string{"-", "--field", "productId"}, flags...)...)
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n"))
	return cmd
}

func (c contender) called(name string) contender { return contender{name, c.read} }

func benchmarkThroughput(ctx context.Context, l *lab) error {
	return compareWithPeers(ctx, l, []string{}, []string{"--block", "image,font,media"}, []string{"--profile", "shop"})
}

func benchmarkHeavy(ctx context.Context, l *lab) error {
	site := startHeavySite()
	defer site.Close()
	l.site, l.script = site.Listener.Addr().String(), "bench/heavy.user.js"
	return compareWithPeers(ctx, l, []string{}, []string{"--profile", "shop"})
}

// compareWithPeers races a batch with each list of flags against the peers, in both browsers.
func compareWithPeers(ctx context.Context, l *lab, batches ...[]string) error {
	if err := l.command(ctx, "profile", "set", "shop").Run(); err != nil {
		return err
	}
	full := *l
	if err := full.useBrowser(ctx, l.fullBrowser); err != nil {
		return fmt.Errorf("-full-browser: %w", err)
	}
	contenders := l.batchesAndPeers(batches)
	laps, err := race(ctx, l.rounds, warmUpTasks+l.tasks, slices.Concat(contenders, full.batchesAndPeers(batches)))
	if err != nil {
		return err
	}
	first, second := laps[:len(contenders)], laps[len(contenders):]
	firstName, secondName := filepath.Base(l.browser), filepath.Base(full.browser)

	printHeader("", firstName+": tasks a second", "CPU a task, ms", "memory, MB", secondName+": tasks a second", "CPU a task, ms", "memory, MB")
	for i, c := range contenders {
		printRow(slices.Concat([]string{c.name}, costs(first[i]), costs(second[i]))...)
	}
	fmt.Println()
	printHeader("against the faster peer", firstName+": with new pages", "with one page", secondName+": with new pages", "with one page")
	for i := range batches {
		printRow(slices.Concat([]string{contenders[i].name}, leads(first[i], first[len(batches):]), leads(second[i], second[len(batches):]))...)
	}
	return nil
}

func (l *lab) batchesAndPeers(batches [][]string) (contenders []contender) {
	for _, flags := range batches {
		contenders = append(contenders, l.batch(flags...))
	}
	return append(contenders,
		l.peer("Playwright").called("Playwright, a new page for each task"),
		l.peer("Puppeteer").called("Puppeteer, a new page for each task"),
		l.peer("Playwright", "--reuse").called("Playwright, one page"),
		l.peer("Puppeteer", "--reuse").called("Puppeteer, one page"),
		l.peer("Floor").called("the floor"),
	)
}

func costs(laps []lap) []string {
	return []string{
		sample(laps, lap.tasksPerSecond).format(1),
		fmt.Sprintf("%.0f", sample(laps, func(l lap) float64 { return l.cpuPerTask.Seconds() * 1000 }).median()),
		fmt.Sprintf("%.0f", sample(laps, func(l lap) float64 { return l.megabytes }).median()),
	}
}

// leads compares a batch with the faster peer of each pair in batchesAndPeers.
func leads(batch []lap, peers [][]lap) (ratios []string) {
	for pair := range slices.Chunk(peers[:4], 2) {
		faster := max(sample(pair[0], lap.tasksPerSecond).median(), sample(pair[1], lap.tasksPerSecond).median())
		ratios = append(ratios, sample(batch, lap.tasksPerSecond).relativeTo(samples{faster}))
	}
	return ratios
}

func benchmarkConcurrency(ctx context.Context, l *lab) error {
	slow, err := demoshop.Start(demoshop.Config{Latency: 300 * time.Millisecond})
	if err != nil {
		return err
	}
	err, l.shop, l.site = l.shop.Close(), slow, slow.Addr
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
