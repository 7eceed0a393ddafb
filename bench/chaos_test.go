package main

import (
	"maps"
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/feedwright/feedwright/test/cluster"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// goodRecord has a success, a crash, and a sheet of one row whose price is 100, is refused, is 101, and stays.
func goodRecord() *record {
	r := newRecord()
	add := func(id, batch string, script cluster.Script, code string, told result) {
		e := entry{TaskID: id, BatchID: batch, Script: script, Status: succeeded, CreatedAt: noon, StartedAt: noon, DurationMs: 100}
		if e.Input.Name, e.Error.Code = told.Name, code; code != "" {
			e.Status = "failed"
		}
		told.Status = e.Status
		r.history, r.results[id], r.firstVerdicts[id] = append(r.history, e), told, e.verdict()
	}
	add("a", "", cluster.Probe, "", result{Name: "A", Data: "A"})
	add("b", "", cluster.Probe, "crashed", result{Name: "B"})
	add("w1", "r1", cluster.Watch, "", result{Name: "item", Price: 100})
	add("w2", "r2", cluster.Watch, "script_error", result{Name: "item"})
	add("w3", "r3", cluster.Watch, "", result{Name: "item", Price: 101})
	add("w4", "r4", cluster.Watch, "", result{Name: "item", Price: 101})
	r.planned = map[string]kind{"A": mainKind, "B": mainKind}
	r.faults = []fault{{kind: browserKilled, from: noon, to: noon}}
	r.visits = cluster.Visits{
		Begun: map[string]int{"A": 1, "B": 1}, Ended: map[string]int{"A": 1}, SignedIn: map[string]bool{},
		Prices: map[string][]int{"w1": {100}, "w2": {0}, "w3": {101}, "w4": {101}},
		Hooks: map[string][]byte{
			"1": []byte(`{"batch":{"id":"r1"}}`), "2": []byte(`{"batch":{"id":"r2"}}`),
			"3": []byte(`{"batch":{"id":"r3"},"changes":[{"kind":"changed","key":"item","field":"price","before":100,"after":101}]}`),
		},
	}
	s := &schedule{every: time.Second, rows: 1, firstAt: noon, pausedAt: noon.Add(5 * time.Second)}
	for i, id := range []string{"r1", "r2", "r3", "r4"} {
		s.runs = append(s.runs, scheduleRun{ID: id, CreatedAt: noon.Add(time.Duration(i) * time.Second)})
	}
	r.schedules = []*schedule{s}
	return &r
}

func TestTheJudgeFindsEachViolation(t *testing.T) {
	good := goodRecord()
	if good.judge(); len(good.violations) > 0 {
		t.Fatalf("a good run has %v", good.violations)
	}
	hook := func(id, body string) func(*record) { return func(r *record) { r.visits.Hooks[id] = []byte(body) } }
	for want, spoilers := range map[string][]func(*record){
		"lost": {
			func(r *record) { r.history = r.history[1:] },
			func(r *record) { r.history = r.history[:5] },
			func(r *record) { delete(r.results, "a") },
		},
		"hung": {
			func(r *record) { r.history[0].Status = "running" },
			func(r *record) { r.history[0].StartedAt = noon.Add(time.Hour) },
			func(r *record) { r.schedules[0].pausedAt = noon.Add(time.Hour) },
		},
		"made twice":    {func(r *record) { r.history = append(r.history, r.history[0]) }},
		"not asked for": {func(r *record) { delete(r.planned, "A") }, func(r *record) { r.history[5].BatchID = "another" }},
		"started twice": {func(r *record) { r.visits.Begun["B"]++ }, func(r *record) { r.visits.Prices["w1"] = []int{100, 100} }},
		"false success": {
			func(r *record) { r.visits.Ended["A"] = 0 },
			func(r *record) { r.results["a"] = result{Name: "A", Status: succeeded, Data: "B"} },
			func(r *record) { r.results["w4"] = result{Name: "item", Status: succeeded, Price: 100} },
		},
		"wrong login": {func(r *record) { r.visits.SignedIn["A"] = true }},
		"changed verdict": {
			func(r *record) { r.firstVerdicts["b"] = "worker_lost" },
			func(r *record) { r.results["b"] = result{Name: "B", Status: succeeded} },
		},
		"unexplained failure": {
			func(r *record) { r.faults[0].kind = workerKilled },
			func(r *record) { r.faults[0].from = noon.Add(time.Minute) },
			func(r *record) { r.history[1].Error.Code, r.firstVerdicts["b"] = "timeout", "" },
			func(r *record) { r.history[1].Error.Code, r.firstVerdicts["b"] = "worker_lost", "" },
			func(r *record) { r.visits.Prices["w2"] = []int{100} },
		},
		"fired twice":      {func(r *record) { r.schedules[0].runs[1].CreatedAt = noon.Add(time.Millisecond) }},
		"miscounted times": {func(r *record) { r.schedules[0].Skipped++ }},
		"wrong notification": {
			func(r *record) { delete(r.visits.Hooks, "2") },
			hook("2", `{"batch":{"id":"r2"},"changes":[{"kind":"removed","key":"item"}]}`),
			hook("3", `{"batch":{"id":"r3"}}`),
			hook("4", `{"batch":{"id":"r4"}}`),
			hook("4", `{"batch":{"id":"r1"}}`),
			hook("4", `{"event":"schedule"}`),
		},
	} {
		for i, spoil := range spoilers {
			r := goodRecord()
			spoil(r)
			if r.judge(); len(r.violations[want]) == 0 {
				t.Errorf("case %d of %q gave %v", i, want, r.violations)
			}
		}
	}
}

func TestGrowthIsAViolation(t *testing.T) {
	for want, late := range map[string]samples{"": {42}, "not flat": {400}, "not measured": nil} {
		var run trend
		for i := range gauges {
			run[1].readings[i], run[9].readings[i] = samples{40}, late
		}
		found := violations{}
		if run.judge(found); len(found[want]) != len(gauges)*len(found) || (len(found) == 0) != (want == "") {
			t.Errorf("%v gave %v, want %q", late, slices.Collect(maps.Keys(found)), want)
		}
	}
}

func TestTheCensusFindsAProcessUntilItEnds(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	child := exec.CommandContext(t.Context(), "sleep", "600")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	seen := newCensus()
	if err := cluster.Until(t.Context(), func() bool { seen.take(); return len(seen.living()) == 1 }); err != nil {
		t.Fatal(err)
	}
	_, _ = child.Process.Kill(), child.Wait()
	if living := seen.living(); len(living) > 0 {
		t.Errorf("%v is still listed", living)
	}
}
