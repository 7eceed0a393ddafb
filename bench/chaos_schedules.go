package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/feedwright/feedwright/test/cluster"
)

// schedule runs [cluster.Watch], and notifies only of changes. Its exported fields are as the API gives them.
type schedule struct {
	Name            string
	NextRuns        []time.Time
	Missed, Skipped int
	SkippedAt       time.Time

	every time.Duration
	// rows is zero unless it has a sheet.
	rows              int
	firstAt, pausedAt time.Time
	// runs has the oldest first.
	runs []scheduleRun
	// notices and changes count what the webhook was told.
	notices, changes int
}

type scheduleRun struct {
	ID        string
	CreatedAt time.Time
	Compared  bool
	// cutShort marks a batch that stopped after several failures, and so has rows that never ran.
	cutShort bool
}

type change struct {
	Kind, Key, Field string
	Before, After    any
}

func (s *storm) addSchedules(ctx context.Context) error {
	const rows = 10
	sheet := []byte("name\n")
	for i := range rows {
		sheet = fmt.Appendf(sheet, "item%d\n", i)
	}
	if err := s.WriteFile("items.csv", string(sheet)); err != nil {
		return err
	}
	if _, err := s.Run(ctx, "notify", "add", "hook", "--kind", "webhook", "--url", s.Site.URL+"/hook", "--script", string(cluster.Watch)); err != nil {
		return err
	}
	s.schedules = []*schedule{{Name: "single", every: 3 * time.Second}, {Name: "sheet", every: 10 * time.Second, rows: rows}}
	for _, plan := range s.schedules {
		input := []string{"-i", "name=alone"}
		if plan.rows > 0 {
			input = []string{"items.csv", "--concurrency", "4"}
		}
		added, err := s.Run(ctx, slices.Concat([]string{"schedule", "add", string(cluster.Watch)}, input,
			[]string{"--name", plan.Name, "--cron", "@every " + plan.every.String(), "--only-changes", "--json"})...)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(added, plan); err != nil || len(plan.NextRuns) == 0 {
			return fmt.Errorf("the schedule has no next run: %s", added)
		}
		plan.firstAt = plan.NextRuns[0]
	}
	return nil
}

// endSchedules pauses them, waits for their last runs and notifications, and reads the runs' results.
func (s *storm) endSchedules(ctx context.Context) (err error) {
	for _, plan := range s.schedules {
		plan.pausedAt = time.Now()
		if !s.post(ctx, "/schedules/"+plan.Name+"/pause", "", nil, plan) {
			return fmt.Errorf("the schedule %s cannot be paused", plan.Name)
		}
	}
	for _, plan := range s.schedules {
		s.settle(ctx, "a run of the schedule "+plan.Name, func() bool {
			plan.runs, err = readAll[scheduleRun](ctx, s, "/schedules/"+plan.Name+"/runs")
			return !slices.ContainsFunc(plan.runs, func(run scheduleRun) bool { return !run.Compared })
		})
		if err != nil {
			return err
		}
		slices.Reverse(plan.runs)
		for i, run := range plan.runs {
			if plan.rows == 0 {
				s.awaitTask(ctx, run.ID)
				continue
			}
			var b batchView
			plan.runs[i].cutShort = s.get(ctx, "/batches/"+run.ID, &b) && b.stoppedByFailures()
			s.readRows(ctx, run.ID)
		}
	}
	s.settle(ctx, "a notification", func() bool {
		var deliveries []struct{ State string }
		deliveries, err = readAll[struct{ State string }](ctx, s, "/deliveries")
		return !slices.ContainsFunc(deliveries, func(d struct{ State string }) bool { return d.State == "pending" || d.State == "sending" })
	})
	return err
}

func (s *storm) settle(ctx context.Context, what string, ended func() bool) {
	for start := time.Now(); !ended() && pause(ctx, time.Second); {
		if time.Since(start) > hangLimit {
			s.violate("hung", "%s", what)
			return
		}
	}
}

func (r *record) judgeSchedules() {
	// Both are by the run's id, which is its task's or its batch's.
	tasks, notices := map[string][]entry{}, map[string][][]change{}
	for _, e := range r.history {
		if e.Script != cluster.Watch {
			continue
		}
		id := e.BatchID
		if id == "" {
			id = e.TaskID
		}
		tasks[id] = append(tasks[id], e)
	}
	for _, body := range r.visits.Hooks {
		var hook struct {
			TaskID  string
			Batch   struct{ ID string }
			Changes []change
		}
		if err := json.Unmarshal(body, &hook); err != nil {
			r.violations.add("wrong notification", "%v: %.200s", err, body)
		}
		notices[hook.TaskID+hook.Batch.ID] = append(notices[hook.TaskID+hook.Batch.ID], hook.Changes)
	}
	for _, s := range r.schedules {
		s.judgeTimes(r.violations)
		r.judgeRuns(s, tasks, notices)
		for _, run := range s.runs {
			delete(tasks, run.ID)
			delete(notices, run.ID)
		}
	}
	for id := range tasks {
		r.violations.add("not asked for", "%s is no run of a schedule", id)
	}
	for id := range notices {
		r.violations.add("wrong notification", "%q is no run of a schedule", id)
	}
}

// judgeTimes requires that each time of the rule was run, skipped or missed, and only one of them.
func (s *schedule) judgeTimes(v violations) {
	turnOf := func(at time.Time) int { return int(at.Sub(s.firstAt) / s.every) }
	var last time.Time
	for i, run := range s.runs {
		if i > 0 && turnOf(run.CreatedAt) == turnOf(last) {
			v.add("fired twice", "the schedule %s ran at %s and at %s", s.Name, last, run.CreatedAt)
		}
		last = run.CreatedAt
	}
	if s.SkippedAt.After(last) {
		last = s.SkippedAt
	}
	if last.IsZero() {
		last = s.firstAt.Add(-s.every)
	}
	if handled, times := len(s.runs)+s.Skipped+s.Missed, turnOf(last)+1; handled != times {
		v.add("miscounted times", "the schedule %s had %d times, but %d runs, %d skipped and %d missed", s.Name, times, len(s.runs), s.Skipped, s.Missed)
	}
	if s.pausedAt.Sub(last) > time.Minute {
		v.add("hung", "the schedule %s did nothing after %s", s.Name, last)
	}
}

// judgeRuns works out from the site's prices what each run must have told the webhook.
func (r *record) judgeRuns(s *schedule, tasks map[string][]entry, notices map[string][][]change) {
	known := map[string]int{}
	for _, run := range s.runs {
		if count := len(tasks[run.ID]); count != max(s.rows, 1) && (!run.cutShort || count > s.rows) {
			r.violations.add("lost", "the run %s of the schedule %s has %d tasks", run.ID, s.Name, count)
		}
		hadBaseline := len(known) > 0
		want, successes := r.changesOf(tasks[run.ID], known)
		wantNotices := 0
		if successes < max(s.rows, 1) || !hadBaseline || len(want) > 0 {
			wantNotices = 1
		}
		var got []string
		for _, c := range slices.Concat(notices[run.ID]...) {
			got = append(got, fmt.Sprint(c))
		}
		slices.Sort(got)
		if len(notices[run.ID]) != wantNotices || !slices.Equal(got, want) {
			r.violations.add("wrong notification", "the run %s of the schedule %s sent %d with %v, and not %d with %v", run.ID, s.Name, len(notices[run.ID]), got, wantNotices, want)
		}
		s.notices, s.changes = s.notices+len(notices[run.ID]), s.changes+len(got)
	}
}

// changesOf lists, sorted, how a run's prices differ from the known ones, which it updates. A task that failed changes nothing.
func (r *record) changesOf(tasks []entry, known map[string]int) (changes []string, successes int) {
	for _, e := range tasks {
		prices := r.visits.Prices[e.TaskID]
		if e.Status != succeeded || len(prices) == 0 {
			continue
		}
		successes++
		if before, ok := known[e.Input.Name]; ok && before != prices[0] {
			c := change{Kind: "changed", Field: "price", Before: before, After: prices[0]}
			if e.BatchID != "" {
				c.Key = e.Input.Name
			}
			changes = append(changes, fmt.Sprint(c))
		}
		known[e.Input.Name] = prices[0]
	}
	slices.Sort(changes)
	return changes, successes
}
