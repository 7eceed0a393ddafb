package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/kit/clip"
)

// runLayout gives the offset, since a schedule's zone need not be the reader's.
const runLayout = "Mon 2006-01-02 15:04:05 -07:00"

func (c *cli) listSchedules(ctx context.Context, a *app.App, _ []string) error {
	schedules, err := a.Schedules.List(ctx)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, s := range schedules {
		next, state := "", string(s.State)
		if len(s.NextRuns) > 0 {
			next = s.NextRuns[0].Format(runLayout)
		}
		if s.Problem != "" {
			state += ": " + s.Problem
		}
		rows = append(rows, []string{cmp.Or(s.Name, s.ID), s.Script, s.Rule, next, string(s.LastStatus), state})
	}
	return c.printList(schedules, []string{"SCHEDULE", "SCRIPT", "RULE", "NEXT RUN", "LAST TASK", "STATE"}, rows,
		"There is no schedule. 'feedwright schedule add' adds one.")
}

func (c *cli) printSchedule(s schedules.Schedule) error {
	if c.json {
		return c.stdout.JSON(s)
	}
	rows := [][]string{
		{"Schedule", s.ID}, {"Name", s.Name}, {"Script", s.Script}, {"Tool", s.Tool}, {"Input", string(s.Input)},
		{"Preset", s.Preset}, {"Profile", s.Profile}, {"Rule", s.Rule}, {"Time zone", s.Timezone},
		{"State", string(s.State)}, {"Problem", s.Problem},
	}
	if s.Sheet != nil {
		rows = append(rows, []string{"Sheet", fmt.Sprintf("%s (rows: %d)", s.Sheet.File, s.Sheet.Rows)})
	}
	if s.OnlyChanges {
		rows = append(rows, []string{"Notifies", "only of changes and failures"})
	}
	rows = append(rows, []string{"Key", s.Key}, []string{"Ignored", strings.Join(s.Ignore, ", ")}, []string{"Attaches", string(s.Attach)})
	add := func(label string, at time.Time, detail string) {
		if !at.IsZero() {
			rows = append(rows, []string{label, detail + at.Local().Format(runLayout)})
		}
	}
	last := "Last task"
	if s.LastBatchID != "" {
		last = "Last batch"
	}
	add(last, s.LastRunAt, fmt.Sprintf("%s (%s), ", cmp.Or(s.LastTaskID, s.LastBatchID), cmp.Or(s.LastStatus, "pruned")))
	add("Missed", s.CaughtUpAt, fmt.Sprintf("%d while no service ran; last caught up on ", s.Missed))
	add("Skipped", s.SkippedAt, fmt.Sprintf("%d while the task before had not ended; last on ", s.Skipped))
	label := "Next runs"
	for _, at := range s.NextRuns {
		rows, label = append(rows, []string{label, at.Format(runLayout)}), ""
	}
	c.stdout.Table(nil, slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
	return nil
}

func (c *cli) listScheduleRuns(ctx context.Context, a *app.App, idOrName string) error {
	const listed, valueLength = 50, 60
	runs, err := a.Schedules.Runs(ctx, idOrName, "", listed)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, run := range runs {
		summary := ""
		if run.Baseline {
			summary = "the baseline"
		} else if run.Compared {
			summary = fmt.Sprint(run.ChangeCount)
		}
		rows = append(rows, []string{run.ID, run.CreatedAt.Local().Format(runLayout), string(run.Status), summary})
		for _, change := range run.FirstChanges {
			values := clip.Ellipsis(string(change.Before), valueLength) + " → " + clip.Ellipsis(string(change.After), valueLength)
			rows = append(rows, []string{"", "", "", strings.Join(strings.Fields(fmt.Sprintln(change.Kind, change.Key, change.Field, values)), " ")})
		}
	}
	return c.printList(runs, []string{"RUN", "STARTED", "STATUS", "CHANGES"}, rows, "This schedule has no run in the history.")
}
