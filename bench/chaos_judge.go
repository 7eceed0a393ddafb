package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/feedwright/feedwright/test/cluster"
)

const succeeded = "succeeded"

// entry is a task as a list shows it.
type entry struct {
	TaskID, BatchID, Status, Profile string
	Script                           cluster.Script
	Input                            struct{ Name string }
	Error                            struct{ Code, Message string }
	CreatedAt, StartedAt             time.Time
	DurationMs                       int64
}

func (e entry) ended() bool     { return e.Status != "queued" && e.Status != "running" }
func (e entry) verdict() string { return cmp.Or(e.Error.Code, e.Status) }
func (e entry) endedAt() time.Time {
	return e.StartedAt.Add(time.Duration(e.DurationMs) * time.Millisecond)
}

func (e entry) String() string {
	return fmt.Sprintf("%s (%s, %s, started %s, %d ms) %s %s",
		e.TaskID, e.Script, e.Input.Name, e.StartedAt.Format("15:04:05.000"), e.DurationMs, e.verdict(), e.Error.Message)
}

// result is what a task's client got: its report, or its row of an export.
type result struct {
	Name, TaskID, Status, Data string
	Price                      int
}

// record is all that a run is judged by.
type record struct {
	// planned has the probes that were asked for, by name.
	planned map[string]kind
	faults  []fault
	// firstVerdicts and results were seen during the run, and are by the task's id.
	firstVerdicts map[string]string
	results       map[string]result
	// These were read at the end.
	history   []entry
	schedules []*schedule
	visits    cluster.Visits

	violations violations
}

func newRecord() record {
	return record{planned: map[string]kind{}, firstVerdicts: map[string]string{}, results: map[string]result{}, violations: violations{}}
}

// judge compares the history with what was asked for, what the clients were told, and what the site saw.
func (r *record) judge() {
	made := map[string]int{}
	for _, e := range r.history {
		r.judgeVerdict(e)
		if e.Script == cluster.Watch {
			r.judgeWatch(e)
			continue
		}
		made[e.Input.Name]++
		r.judgeProbe(e)
	}
	for name := range r.planned {
		if made[name] == 0 {
			r.violations.add("lost", "%s has no task", name)
		} else if made[name] > 1 {
			r.violations.add("made twice", "%s has %d tasks", name, made[name])
		}
	}
	for name, starts := range r.visits.Begun {
		if starts > 1 {
			r.violations.add("started twice", "the handler of %s began %d times", name, starts)
		}
	}
	r.judgeSchedules()
}

func (r *record) judgeVerdict(e entry) {
	told, wasTold := r.results[e.TaskID]
	switch first := r.firstVerdicts[e.TaskID]; {
	case !e.ended() || e.endedAt().Sub(e.CreatedAt) > hangLimit:
		r.violations.add("hung", "%v", e)
	case !wasTold || told.Name != e.Input.Name:
		r.violations.add("lost", "no report or row gave the result of %v", e)
	case told.Status != e.Status || (first != "" && first != e.verdict()):
		r.violations.add("changed verdict", "%v was %s", e, cmp.Or(first, told.Status))
	case e.Status != succeeded && !r.explains(e):
		r.violations.add("unexplained failure", "%v", e)
	}
}

// explains reports whether a task's failure follows from a fault during its run, or from the site's refusal.
func (r *record) explains(e entry) bool {
	during := func(kind string, from, to time.Time) bool {
		const margin = 2 * time.Second // a worker may start a task before it notices that its browser is gone
		return slices.ContainsFunc(r.faults, func(f fault) bool {
			return f.kind == kind && f.from.Before(to.Add(margin)) && f.to.After(from.Add(-margin))
		})
	}
	switch e.verdict() {
	case "crashed":
		return during(browserKilled, e.StartedAt, e.endedAt())
	case "worker_lost": // or the claim was committed, and the database died before it could say so
		return during(workerKilled, e.StartedAt, e.endedAt()) || during(databaseKilled, e.StartedAt, e.StartedAt)
	case "script_error":
		return slices.Equal(r.visits.Prices[e.TaskID], []int{0})
	default:
		return false
	}
}

func (r *record) judgeProbe(e entry) {
	name := e.Input.Name
	if k, ok := r.planned[name]; !ok || k.script != e.Script || k.profile != e.Profile {
		r.violations.add("not asked for", "%v", e)
	}
	if r.visits.Begun[name] > 0 && r.visits.SignedIn[name] != (e.Profile != "") {
		r.violations.add("wrong login", "%v has the profile %q", e, e.Profile)
	}
	if data := r.results[e.TaskID].Data; e.Status == succeeded && (data != name || r.visits.Begun[name] == 0 || r.visits.Ended[name] != 1) {
		r.violations.add("false success", "%v has the data %q, and reached its end %d times", e, data, r.visits.Ended[name])
	}
}

func (r *record) judgeWatch(e entry) {
	prices, price := r.visits.Prices[e.TaskID], r.results[e.TaskID].Price
	if len(prices) > 1 {
		r.violations.add("started twice", "%v", e)
	} else if e.Status == succeeded && (price == 0 || !slices.Contains(prices, price)) {
		r.violations.add("false success", "%v has the price %d, and the site said %v", e, price, prices)
	}
}

func (r *record) printVerdicts() {
	verdicts := map[cluster.Script]map[string]int{}
	for _, e := range r.history {
		if verdicts[e.Script] == nil {
			verdicts[e.Script] = map[string]int{}
		}
		verdicts[e.Script][e.verdict()]++
	}
	fmt.Printf("\nOffscreen: %s.\nPage mode: %s.\nDriver mode: %s.\nScheduled, in addition (script_error is the site's refusal): %s.\n",
		tally(verdicts[cluster.Probe]), tally(verdicts[cluster.PageProbe]), tally(verdicts[cluster.DriverProbe]), tally(verdicts[cluster.Watch]))
	for _, s := range r.schedules {
		fmt.Printf("Schedule %s: %d runs, %d skipped, %d missed; %d notifications with %d changes.\n", s.Name, len(s.runs), s.Skipped, s.Missed, s.notices, s.changes)
	}
}
