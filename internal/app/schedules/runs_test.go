package schedules_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

func sheetOf(rows string) *schedules.Sheet {
	return &schedules.Sheet{File: runner.File{Name: "rows.csv", Content: strings.NewReader(rows)}}
}

// finishRun stands in for a worker. Each row, in order, gets its data, or fails if that is empty.
func (p planner) finishRun(batchID string, data ...string) {
	ctx := p.t.Context()
	p.must(nil, p.store.Update(ctx, func(tx *store.Tx) error {
		for i, text := range data {
			header := task.Header{TaskID: task.NewID(), BatchID: batchID, Row: i + 2, Status: task.Running, CreatedAt: task.Now()}
			p.must(nil, tx.AddTask(ctx, &store.Task{Summary: task.Summary{Header: header}, MaskedInput: []byte("{}")}, "test"))
			report := &task.Report{Header: header, Data: json.RawMessage(text)}
			if report.Status = task.Succeeded; text == "" {
				report.Status = task.Failed
			}
			p.must(tx.FinishTask(ctx, report, "test"))
			p.must(nil, tx.EndRow(ctx, report.Summary()))
		}
		b, err := tx.LockBatch(ctx, batchID)
		b.State = store.BatchFinished
		return errors.Join(err, tx.SaveBatch(ctx, b))
	}))
}

func (p planner) atOnce(chore func() error) {
	var servers sync.WaitGroup
	for range 3 {
		servers.Go(func() {
			if err := chore(); err != nil {
				p.t.Error(err)
			}
		})
	}
	servers.Wait()
}

func TestOnlyChangesAndFailuresAreToldOnceAndTheBaselineOutlastsPruning(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		ctx := t.Context()
		p.must(p.Channels.Add(ctx, channels.ChannelRequest{Name: "ops", Kind: "webhook", URL: "https://hooks.example/in"}))
		p.must(p.Schedules.Add(ctx, schedules.ScheduleRequest{Script: "Stock", Name: "watch", Cron: "@daily", Sheet: sheetOf("count,pin\n1,hunter22\n2,\n"), OnlyChanges: true}))
		run := func(want string, data ...string) {
			t.Helper()
			started, err := p.Schedules.Run(ctx, "watch")
			p.must(nil, err)
			p.finishRun(started.BatchID, data...)
			p.must(p.store.Prune(ctx, time.Now().Add(time.Hour), 0))
			p.atOnce(func() error { return p.Schedules.CompareEnded(ctx) })
			found, err := p.Schedules.Changes(ctx, "watch", started.BatchID)
			p.must(nil, err)
			told, err := p.Channels.Deliveries(ctx, channels.DeliveryFilter{Subject: started.BatchID})
			p.must(nil, err)
			parts := []string{fmt.Sprint("told ", len(told))}
			for _, c := range found {
				parts = append(parts, fmt.Sprintf("%s %s %s>%s", c.Kind, c.Key, string(c.Before), string(c.After)))
			}
			if got := strings.Join(parts, "; "); got != want {
				t.Errorf("with %v: got %q, want %q", data, got, want)
			}
		}
		run("told 1", "", "")
		run("told 1", "10", "20")
		run("told 0", "10", "20")
		run("told 1", "", "20")
		p.must(nil, p.Channels.Remove(ctx, "ops")) // with its deliveries, which keep their runs
		p.must(p.store.Prune(ctx, time.Now().Add(time.Hour), 0))
		if runs, err := p.Schedules.Runs(ctx, "watch", "", 10); err != nil || len(runs) != 0 {
			t.Fatalf("after pruning: %v, %v", runs, err)
		}
		p.must(p.Channels.Add(ctx, channels.ChannelRequest{Name: "ops", Kind: "webhook", URL: "https://hooks.example/in"}))
		run("told 1; changed 1, *** 10>11", "11", "20")

		set := func(edit func(*schedules.ScheduleRequest)) {
			p.must(p.Schedules.Set(ctx, "watch", func(req *schedules.ScheduleRequest) error { edit(req); return nil }))
		}
		set(func(req *schedules.ScheduleRequest) { req.Sheet = sheetOf("pin,count\n,3\nhunter22,1\n") })
		run("told 1; added 3 >30; removed 2 20>", "30", "11")
		set(func(req *schedules.ScheduleRequest) { req.Profile = "me" })
		run("told 1", "5", "6")
	})
}

func TestAScheduledSheetIsNeverDoubled(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		ctx := t.Context()
		p.must(schedules.AddAt(p.Schedules, ctx, schedules.ScheduleRequest{Script: "Stock", Name: "watch", Cron: "@every 1h", Sheet: sheetOf("count\n1\n")}, plannedAt))
		for _, later := range []time.Duration{time.Hour, 2 * time.Hour} {
			p.atOnce(func() error { return p.Schedules.FireDue(ctx, plannedAt.Add(later)) })
		}
		if _, err := p.Schedules.Run(ctx, "watch"); !errors.Is(err, schedules.ErrScheduleBusy) {
			t.Errorf("a run by hand gave %v", err)
		}
		batches, batchesErr := p.Batches.List(ctx, "", 10)
		s, err := p.Schedules.Get(ctx, "watch")
		p.must(nil, errors.Join(batchesErr, err))
		if len(batches) != 1 || s.Skipped != 1 || s.LastBatchID != batches[0].ID {
			t.Errorf("%d batches, and %+v", len(batches), s)
		}
	})
}

func TestABadEditChangesNothing(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		ctx := t.Context()
		p.must(p.Schedules.Add(ctx, schedules.ScheduleRequest{Script: "Stock", Name: "other", Cron: "@daily"}))
		before, err := p.Schedules.Add(ctx, schedules.ScheduleRequest{Script: "Stock", Name: "watch", Cron: "@every 1h", Sheet: sheetOf("count\n1\n")})
		p.must(nil, err)
		for want, edit := range map[string]func(*schedules.ScheduleRequest){
			"row 3":            func(req *schedules.ScheduleRequest) { req.Sheet = sheetOf("count\n1\nmany\n") },
			"another schedule": func(req *schedules.ScheduleRequest) { req.Name = "other" },
			"has passed":       func(req *schedules.ScheduleRequest) { req.Cron, req.At = "", "2001-01-01 09:00" },
			"xlsx or csv":      func(req *schedules.ScheduleRequest) { req.Attach = "pdf" },
		} {
			_, err := p.Schedules.Set(ctx, "watch", func(req *schedules.ScheduleRequest) error { edit(req); return nil })
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		after, err := p.Schedules.Set(ctx, "watch", func(*schedules.ScheduleRequest) error { return nil })
		p.must(nil, err)
		if after.State != schedules.ScheduleActive || *after.Sheet != *before.Sheet || !after.NextRuns[0].Equal(before.NextRuns[0]) {
			t.Errorf("it was %+v, and is %+v", before, after)
		}
	})
}

func TestAPausedOneOffScheduleSaysThatItNeverRan(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		ctx := t.Context()
		p.must(schedules.AddAt(p.Schedules, ctx, schedules.ScheduleRequest{Script: "Stock", Name: "once", At: "2020-01-02 09:00"}, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)))
		paused, pauseErr := p.Schedules.Pause(ctx, "once")
		resumed, resumeErr := p.Schedules.Resume(ctx, "once")
		p.must(p.Schedules.Run(ctx, "once"))
		ran, err := p.Schedules.Get(ctx, "once")
		p.must(nil, errors.Join(pauseErr, resumeErr, err))
		if !strings.Contains(paused.Problem, "never ran") || !strings.Contains(resumed.Problem, "never ran") || ran.Problem != "" {
			t.Errorf("paused: %q; resumed: %q; run by hand: %q", paused.Problem, resumed.Problem, ran.Problem)
		}
	})
}

func TestANewTimeRevivesAScheduleThatNeverRan(t *testing.T) {
	eachPlanner(t, func(t *testing.T, p planner) {
		ctx := t.Context()
		p.must(schedules.AddAt(p.Schedules, ctx, schedules.ScheduleRequest{Script: "Stock", Name: "once", At: "2020-01-02 09:00"}, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)))
		p.must(p.Schedules.Pause(ctx, "once"))
		s, err := p.Schedules.Set(ctx, "once", func(req *schedules.ScheduleRequest) error { req.Cron, req.At = "", "2090-01-01 09:00"; return nil })
		if err != nil || s.State != schedules.ScheduleActive || len(s.NextRuns) != 1 {
			t.Errorf("got %+v, %v", s, err)
		}
	})
}
