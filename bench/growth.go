package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

//go:embed growth.user.js
var growthScript []byte

// benchmarkGrowth runs in this process, where goroutines can be counted.
func benchmarkGrowth(ctx context.Context, l *lab) error {
	s, err := store.Open(ctx, store.Config{Home: l.scratch})
	if err != nil {
		return err
	}
	defer s.Close()
	ex, err := executor.New(executor.Config{Browser: l.browser, HostMap: map[string]string{demoshop.Host: l.shop.Addr}})
	if err != nil {
		return err
	}
	defer ex.Close()
	a := app.New(app.Config{Store: s, Executor: ex, Settings: runner.Settings{Home: l.scratch}})
	defer a.Close()

	printHeader("rows", "seconds", "peak memory, MB", "renderers after", "goroutines after", "descriptors after")
	for _, rows := range []int{20, 5 * l.tasks, 50 * l.tasks} {
		start := time.Now()
		peak, err := runUntidyBatch(ctx, a, rows)
		if err != nil {
			return err
		}
		took := time.Since(start)
		time.Sleep(3 * settlingTime)
		descriptors, _ := os.ReadDir("/proc/self/fd")
		printRow(fmt.Sprint(rows), fmt.Sprintf("%.1f", took.Seconds()), fmt.Sprintf("%.0f", peak),
			fmt.Sprint(descendants(os.Getpid()).count("--type=renderer")), fmt.Sprint(runtime.NumGoroutine()), fmt.Sprint(len(descriptors)))
	}
	return nil
}

func runUntidyBatch(ctx context.Context, a *app.App, rows int) (peakMB float64, err error) {
	s, err := script.Parse(growthScript)
	if err != nil {
		return 0, err
	}
	program, err := a.Scripts.Local(ctx, s, "growth.user.js")
	if err != nil {
		return 0, err
	}
	ids := productIDs(1, rows)
	batch, err := a.Batches.Create(ctx, runner.BatchRequest{Program: program, File: runner.File{Field: "productId", Content: strings.NewReader(strings.Join(ids, "\n"))}})
	if err != nil {
		return 0, err
	}
	batch, err = a.Batches.Drive(ctx, batch.ID, runner.BatchWatcher{
		OnEnd: func(*task.Report) {}, OnWait: func(time.Time) {},
		OnRow: func(report *task.Report) error {
			if report.Row%17 == 0 { // so that the samples fall on every kind of row
				peakMB = max(peakMB, append(descendants(os.Getpid()), process{pid: os.Getpid()}).megabytes())
			}
			if id := ids[report.Row-1]; strings.HasSuffix(id, "7") == (string(report.Data) == `"`+id+`"`) {
				return fmt.Errorf("%s is %s, with the data %s", id, report.Status, report.Data)
			}
			return nil
		},
	})
	if err == nil && batch.Done() != rows {
		err = fmt.Errorf("%d of %d rows ran: %s", batch.Done(), rows, batch.Reason)
	}
	return peakMB, err
}
