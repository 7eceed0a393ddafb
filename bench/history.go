package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

func benchmarkHistory(ctx context.Context, l *lab) error {
	added := make(samples, l.rounds)
	for i := range added {
		var err error
		if added[i], err = l.historyOverhead(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("The history and the batch's own steps add %s%% to a page task.\n", added.format(1))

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

// historyOverhead is the time between a batch's tasks, as a percentage of the time within them.
// Both come from one run, since two runs differ by more than the history costs.
func (l *lab) historyOverhead(ctx context.Context) (float64, error) {
	ids := productIDs(1, warmUpTasks+l.tasks+1)
	output, err := l.batchCommand(ctx, ids).Output()
	if err != nil {
		return 0, err
	}
	reports := make([]task.Report, len(ids))
	decoder := json.NewDecoder(bytes.NewReader(output))
	for i, id := range ids {
		if err := decoder.Decode(&reports[i]); err != nil {
			return 0, err
		}
		if err := checkReport(id, reports[i]); err != nil {
			return 0, err
		}
	}
	var within float64
	for _, report := range reports[warmUpTasks : len(ids)-1] {
		within += float64(report.DurationMs) + 0.5 // it is rounded down
	}
	whole := reports[len(ids)-1].StartedAt.Sub(reports[warmUpTasks].StartedAt).Seconds() * 1000
	return 100 * (whole - within) / within, nil
}

func fillHistory(ctx context.Context, home string, tasks int) error {
	s, err := store.Open(ctx, store.Config{Home: home})
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Update(ctx, func(tx *store.Tx) error {
		for range tasks {
			t := &store.Task{MaskedInput: []byte(`{"productId":"A1"}`)}
			t.Header = task.Header{TaskID: task.NewID(), Script: "Product", Source: task.Manual, Status: task.Running, CreatedAt: time.Now()}
			report := &task.Report{Header: t.Header, Data: []byte(`{"title":"Desk lamp","price":129.9}`)}
			report.Status = task.Succeeded
			if err := tx.AddTask(ctx, t, "bench"); err != nil {
				return err
			}
			if _, err := tx.FinishTask(ctx, report, "bench"); err != nil {
				return err
			}
		}
		return nil
	})
}
