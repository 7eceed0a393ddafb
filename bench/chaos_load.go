package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwright/feedwright/test/cluster"
)

const (
	// rounds each have the whole mix, so that the tenths of a run can be compared.
	rounds  = 20
	profile = "shop"
	// mainConcurrency fills every slot, even while a killed worker's rows wait for their leases to run out.
	mainConcurrency = 6 * slots
)

// kind is a way to ask for a task.
type kind struct {
	script  cluster.Script
	profile string
	single  bool
}

// mix gives each kind its share of every 400 tasks. The rest are the main batch: offscreen, and without a profile.
var mix = []struct {
	kind
	share int
}{
	{kind{cluster.Probe, profile, false}, 20},
	{kind{cluster.Probe, "", true}, 16},
	{kind{cluster.Probe, profile, true}, 4},
	{kind{cluster.PageProbe, "", false}, 4},
	{kind{cluster.PageProbe, profile, false}, 3},
	{kind{cluster.PageProbe, "", true}, 1},
	{kind{cluster.DriverProbe, "", false}, 2},
	{kind{cluster.DriverProbe, profile, false}, 1},
	{kind{cluster.DriverProbe, "", true}, 1},
}

var mainKind = kind{script: cluster.Probe}

func kindOf(number int) kind {
	place := number * 37 % 400 // visits every place, and spreads each kind out
	for _, part := range mix {
		if place -= part.share; place < 0 {
			return part.kind
		}
	}
	return mainKind
}

// submitRounds returns when the last round's main batch has started all its rows. A round begins at that moment
// of the one before, so that nothing waits for a lease. jobs counts those that have yet to end.
func (s *storm) submitRounds(ctx context.Context, jobs *sync.WaitGroup) {
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		names := map[kind][]string{}
		s.mu.Lock()
		for number := round * s.tasks / rounds; number < (round+1)*s.tasks/rounds; number++ {
			name, k := fmt.Sprint("T", number), kindOf(number)
			names[k], s.planned[name] = append(names[k], name), k
		}
		s.mu.Unlock()
		var mainStarted sync.WaitGroup
		for k, names := range names {
			switch {
			case k.single:
				jobs.Go(func() { s.runSingles(ctx, k, names) })
			case k == mainKind:
				mainStarted.Add(1)
				jobs.Go(func() { s.runBatch(ctx, k, names, mainConcurrency, sync.OnceFunc(mainStarted.Done)) })
			default:
				jobs.Go(func() { s.runBatch(ctx, k, names, 1+len(names)/100, func() {}) })
			}
		}
		mainStarted.Wait()
	}
}

// ask returns nil if no answer comes. An error other than 503 is a violation, but it asks again, to keep the run going.
func (s *storm) ask(ctx context.Context, method, path, key string, body any) []byte {
	limited, cancel := context.WithTimeout(ctx, hangLimit)
	defer cancel()
	for range 10 {
		answer, err := s.Send(limited, method, "/api/v1"+path, key, body)
		if err == nil || ctx.Err() != nil {
			return answer
		}
		s.violate("API error", "%s %v", time.Now().UTC().Format(time.TimeOnly), err)
		if !pause(limited, 2*time.Second) {
			break
		}
	}
	return nil
}

// decode reports whether there was an answer, and it fitted.
func (s *storm) decode(answer []byte, into any) bool {
	if answer == nil {
		return false
	}
	err := json.Unmarshal(answer, into)
	if err != nil {
		s.violate("API error", "%v: %.200s", err, answer)
	}
	return err == nil
}

func (s *storm) get(ctx context.Context, path string, into any) bool {
	return s.decode(s.ask(ctx, http.MethodGet, path, "", nil), into)
}

func (s *storm) post(ctx context.Context, path, key string, body, into any) bool {
	return s.decode(s.ask(ctx, http.MethodPost, path, key, body), into)
}

func (s *storm) runSingles(ctx context.Context, k kind, names []string) {
	var clients errgroup.Group
	clients.SetLimit(1 + len(names)/50)
	for i, name := range names {
		clients.Go(func() error {
			body, key := map[string]any{"script": k.script, "profile": k.profile, "input": map[string]string{"name": name}}, rand.Text()
			var first, again entry
			if !s.post(ctx, "/tasks", key, body, &first) {
				return nil
			}
			if i%10 == 0 && s.post(ctx, "/tasks", key, body, &again) && again.TaskID != first.TaskID {
				s.violate("made twice", "one key gave %s the tasks %s and %s", name, first.TaskID, again.TaskID)
			}
			s.awaitTask(ctx, first.TaskID)
			return nil
		})
	}
	_ = clients.Wait() // a client notes its own violations
}

// awaitTask notes a task's result. It leaves one that hangs for the judge to find.
func (s *storm) awaitTask(ctx context.Context, id string) {
	for start := time.Now(); time.Since(start) < hangLimit; {
		var report struct {
			entry
			Data json.RawMessage
		}
		if !s.get(ctx, "/tasks/"+id+"?wait=30s", &report) {
			return
		}
		if !report.ended() {
			continue
		}
		r := result{Name: report.Input.Name, TaskID: id, Status: report.Status}
		if json.Unmarshal(report.Data, &r.Data) != nil {
			_ = json.Unmarshal(report.Data, &struct{ Price *int }{&r.Price}) // data of neither form is left empty, and so is wrong
		}
		s.noteVerdicts(report.entry)
		s.noteResult(r)
		return
	}
}

type batchView struct {
	ID, State, Reason string
	Pending, Active   int
	Succeeded, Failed int
}

// stoppedByFailures is lawful: a killed browser can fail several rows in a row.
func (b batchView) stoppedByFailures() bool {
	return b.State == "stopped" && strings.Contains(b.Reason, "rows failed in a row")
}

// runBatch calls allStarted once no row is pending, or it gives up. Like an operator, it resumes a batch that has stopped, and retries no row.
func (s *storm) runBatch(ctx context.Context, k kind, names []string, concurrency int, allStarted func()) {
	defer allStarted()
	var b batchView
	body := map[string]any{"script": k.script, "profile": k.profile, "field": "name", "lines": names, "concurrency": concurrency}
	if !s.post(ctx, "/batches", rand.Text(), body, &b) {
		return
	}
	for movedAt := time.Now(); b.State != "finished"; {
		// Counting a batch's rows takes time, so a long batch is asked less often.
		if !pause(ctx, min(500*time.Millisecond+time.Duration(b.Pending)*5*time.Millisecond, 3*time.Second)) {
			return
		}
		var now batchView
		if !s.get(ctx, "/batches/"+b.ID, &now) {
			return
		}
		if now.Succeeded+now.Failed > b.Succeeded+b.Failed {
			movedAt = time.Now()
		}
		if b = now; b.Pending == 0 {
			allStarted()
		}
		if time.Since(movedAt) > hangLimit {
			s.violate("hung", "the batch %+v", b)
			break
		}
		if b.State == "stopped" {
			s.resume(ctx, b)
		}
	}
	s.readRows(ctx, b.ID)
}

func (s *storm) resume(ctx context.Context, b batchView) {
	if !b.stoppedByFailures() {
		s.violate("stopped", "the batch %+v", b)
	}
	// The next look at the batch shows whether this worked. It is refused if the batch has just finished.
	_, _ = s.Send(ctx, http.MethodPost, "/api/v1/batches/"+b.ID+"/resume", "", struct{}{})
}

// readRows notes each row's result, as the batch's export gives it.
func (s *storm) readRows(ctx context.Context, id string) {
	for line := range bytes.Lines(s.ask(ctx, http.MethodGet, "/batches/"+id+"/export?format=jsonl", "", nil)) {
		var r result
		if s.decode(line, &r) && r.TaskID != "" {
			s.noteResult(r)
		}
	}
}

func (s *storm) noteResult(r result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.results[r.TaskID] = r
}

// noteVerdicts remembers the first verdict that was seen of each task.
func (s *storm) noteVerdicts(entries ...entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range entries {
		if e.ended() && s.firstVerdicts[e.TaskID] == "" {
			s.firstVerdicts[e.TaskID] = e.verdict()
		}
	}
}

// readAll returns every page of a list.
func readAll[T any](ctx context.Context, s *storm, path string) (items []T, err error) {
	for cursor := ""; ; {
		var page struct {
			Items []T
			Next  string
		}
		if !s.get(ctx, path+"?limit=1000&cursor="+cursor, &page) {
			return nil, fmt.Errorf("%s cannot be read", path)
		}
		if items, cursor = append(items, page.Items...), page.Next; cursor == "" {
			return items, nil
		}
	}
}

func (s *storm) readHistory(ctx context.Context) (err error) {
	if err := s.endSchedules(ctx); err != nil {
		return err
	}
	s.history, err = readAll[entry](ctx, s, "/tasks")
	s.visits = s.Site.Visits()
	return err
}
