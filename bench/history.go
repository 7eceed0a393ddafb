package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/feedwright/feedwright/examples"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

func benchmarkHistory(ctx context.Context, l *lab) error {
	source, err := examples.FS.ReadFile("product.user.js")
	if err == nil {
		err = compareRates(ctx, l, l.library("the Go API, with no database", source), l.batch())
	}
	if err != nil {
		return err
	}

	sizes := []int{10_000, 100_000}
	times := make([]samples, len(sizes))
	home := func(size int) string { return filepath.Join(l.scratch, fmt.Sprint(size)) }
	for _, size := range sizes {
		if err := fillHistory(ctx, home(size), size); err != nil {
			return err
		}
	}
	for range 3 * l.rounds {
		for i, size := range sizes {
			cmd := l.command(ctx, "task", "list")
			cmd.Args = append(cmd.Args, "--home", home(size))
			start := time.Now()
			output, err := cmd.Output()
			times[i] = append(times[i], time.Since(start).Seconds()*1000)
			var listed []task.Summary
			if err != nil || json.Unmarshal(output, &listed) != nil || len(listed) != 50 {
				return fmt.Errorf("task list gave %d tasks: %w", len(listed), err)
			}
		}
	}
	fmt.Println()
	printHeader("tasks in the history", "`task list`, ms", "ratio")
	for i, size := range sizes {
		printRow(fmt.Sprint(size), times[i].format(0), times[i].relativeTo(times[0]))
	}
	return nil
}

func fillHistory(ctx context.Context, home string, tasks int) error {
	s, err := store.Open(ctx, store.Config{Home: home})
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Update(ctx, func(tx *store.Tx) (err error) {
		for i := 0; i < tasks && err == nil; i++ {
			t := &store.Task{MaskedInput: []byte(`{"productId":"A1"}`)}
			t.Header = task.Header{TaskID: task.NewID(), Script: "Product", Source: task.Manual, Status: task.Running, CreatedAt: time.Now()}
			report := &task.Report{Header: t.Header, Data: []byte(`{"title":"Desk lamp","price":129.9}`)}
			report.Status = task.Succeeded
			if err = tx.AddTask(ctx, t, "bench"); err == nil {
				_, err = tx.FinishTask(ctx, report, "bench")
			}
		}
		return err
	})
}
