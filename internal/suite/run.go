package suite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/har"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// maxShownData is the size above which a report leaves a task's data out.
const maxShownData = 256 << 10

type caseRunner struct {
	Options
	app *app.App
	// noBrowser spares the later cases a wait for the same failure.
	noBrowser atomic.Pointer[script.Error]
}

// Run runs the cases, and tells onResult of each in the suites' order. An error means that none ran.
func (p *Plan) Run(ctx context.Context, a *app.App, onResult func(Result)) (*Report, error) {
	if err := p.prepare(ctx, a); err != nil {
		return nil, err
	}
	r := &caseRunner{Options: p.options, app: a}
	report := &Report{StartedAt: time.Now(), Counts: map[Verdict]int{Passed: 0, Flaky: 0, Failed: 0, Broken: 0, Skipped: 0}}
	results := make([]chan Result, len(p.cases))
	queue := make(chan int, len(p.cases))
	for i := range p.cases {
		results[i] = make(chan Result, 1)
		queue <- i
	}
	close(queue)
	for range max(1, r.Concurrency) {
		go func() {
			for i := range queue {
				results[i] <- r.runCase(ctx, p.cases[i])
			}
		}()
	}
	for i, coming := range results {
		result := <-coming
		report.Cases = append(report.Cases, result)
		report.Counts[result.Verdict]++
		report.Interrupted = report.Interrupted || result.Verdict == Skipped && p.cases[i].skip == ""
		onResult(result)
	}
	report.DurationMs = time.Since(report.StartedAt).Milliseconds()
	return report, nil
}

func (r *caseRunner) runCase(ctx context.Context, c *testCase) Result {
	result := Result{File: c.suite.file, Line: c.line, Name: c.name, Verdict: Skipped, SkipReason: cmp.Or(c.skip, "the run was interrupted")}
	if c.skip != "" {
		return result
	}
	began := time.Now()
	for range 1 + *cmp.Or(c.retries, &r.Retries) {
		attempt := r.attempt(ctx, c)
		if attempt.verdict == Skipped {
			break
		}
		result.Attempts, result.Verdict, result.SkipReason = append(result.Attempts, attempt), attempt.verdict, ""
		if attempt.verdict == Passed || r.noBrowser.Load() != nil {
			break
		}
	}
	if result.Verdict == Passed && len(result.Attempts) > 1 {
		result.Verdict = Flaky
	}
	result.DurationMs = time.Since(began).Milliseconds()
	return result
}

func (r *caseRunner) attempt(ctx context.Context, c *testCase) Attempt {
	net := &network{mocks: c.mocks, uses: map[*mock]int{}}
	if c.recording != nil {
		net.player = har.NewPlayer(c.recording, har.Secrets{Values: c.call.Secrets(), Fields: c.call.SecretFields(), Named: c.suite.environment})
	}
	shots := newSnapshots(c, r.UpdateSnapshots)
	report, trace := r.runTask(ctx, c, net, shots)
	if ctx.Err() != nil || report.Status == task.Cancelled {
		return Attempt{verdict: Skipped}
	}

	thrownAt := c.locate(report, trace)
	a := describe(report, trace)
	a.ThrownAt = thrownAt
	if c.isMachineFault(report.Error) {
		a.verdict = Broken
		a.Differences = []Difference{{"the machine", "a browser and a database that work", errorText(a.Error)}}
		return a
	}
	a.Notes = append(a.Notes, net.idleMocks()...)
	if a.Differences = c.compare(report, trace, a.Requests); len(a.Differences) > 0 {
		a.verdict = Failed
	}
	if page := report.Page; a.verdict == Failed && c.source.body != nil && c.expect.pageStatus == nil && page != nil && page.Status >= 400 {
		a.Notes = append(a.Notes, fmt.Sprintf("if the case should end on this page, give it 'expect: {pageStatus: %d}'", page.Status))
	}
	shots.report(&a, trace.Redactor, r.Pictures)
	if r.Mode == Record && c.call != nil {
		c.record(&a, trace.Traffic)
	}
	return a
}

// runTask gives a task that was refused a report too, and an empty trace.
func (r *caseRunner) runTask(ctx context.Context, c *testCase, net *network, shots *snapshots) (*task.Report, *runner.Trace) {
	trial := &runner.Trial{
		Answer: net.answer, Offline: r.Mode == Replay, Secrets: c.suite.environment,
		Viewport: c.viewport, Mobile: *c.mobile, CompareScreenshot: shots.compare, StepPictures: r.Pictures,
	}
	if status := c.expect.pageStatus; status != nil {
		trial.AcceptedStatuses = []int{*status}
	}
	request := runner.Request{Program: c.source.program, Params: c.params, Source: task.Manual, Trial: trial}
	request.Trace, request.Files = r.Trace, runner.Folder(filepath.Dir(c.suite.file))

	report := &task.Report{}
	if failure := r.noBrowser.Load(); failure != nil {
		report.Fail(failure)
	} else if ran, err := r.app.Runner.Run(ctx, request, runner.Watcher{}); err != nil {
		report.Fail(task.Failure(err))
	} else {
		report = ran
	}
	if report.Error != nil && report.Error.Code == script.CodeBrowserUnavailable {
		r.noBrowser.Store(report.Error)
	}
	return report, cmp.Or(trial.Trace, &runner.Trace{Traffic: &har.Log{}, Redactor: redact.New(slices.Collect(maps.Values(c.suite.environment))...)})
}

// isMachineFault finds the failures that say nothing about the site, whatever a case expects.
func (c *testCase) isMachineFault(err *script.Error) bool {
	if err == nil {
		return false
	}
	return task.IsFault(err.Code) || err.Code == script.CodeCrashed && c.expect.error != string(script.CodeCrashed)
}

// record keeps an earlier recording rather than that of a failure which the network may have caused.
func (c *testCase) record(a *Attempt, traffic *har.Log) {
	path := recordingPath(c.suite.file, c.name)
	cutOff := a.Error != nil && (a.Error.Code == script.CodeNetworkError || a.Error.Code == script.CodeTimeout) ||
		slices.ContainsFunc(traffic.Entries, func(e har.Entry) bool { return e.Response.Error != "" && !isMocked(e) })
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) && a.verdict == Failed && cutOff {
		a.Notes = append(a.Notes, "the earlier recording was kept, since the network failed or the time ran out")
	} else if err := saveRecording(path, *traffic); err != nil {
		a.verdict = Broken
		a.Differences = append(a.Differences, Difference{"the recording", "saved", err.Error()})
	}
}

// describe copies what a report shows of a task, masked.
func describe(report *task.Report, trace *runner.Trace) Attempt {
	mask := trace.Redactor
	a := Attempt{TaskID: report.TaskID, Message: mask.Text(report.Message), verdict: Passed}
	if e := report.Error; e != nil {
		a.Error = &script.Error{Code: e.Code, Message: mask.Text(e.Message), Stack: mask.Text(e.Stack)}
	}
	if len(report.Data) <= maxShownData {
		a.Data = mask.JSON(report.Data)
	}
	for _, warning := range report.Warnings {
		a.Notes = append(a.Notes, mask.Text(warning))
	}
	if comment := trace.Traffic.Comment; comment != "" {
		a.Notes = append(a.Notes, comment)
	}
	for _, line := range report.Logs {
		text := string(bytes.TrimSpace(slices.Concat([]byte(mask.Text(line.Message)+" "), mask.JSON(line.Data))))
		a.Steps = append(a.Steps, Step{line.Time.Sub(report.StartedAt).Milliseconds(), "log", text, nil})
	}
	for _, note := range trace.Notes {
		a.Steps = append(a.Steps, Step{note.Time.Sub(report.StartedAt).Milliseconds(), note.Kind, note.Text, note.Picture})
	}
	slices.SortStableFunc(a.Steps, func(x, y Step) int { return cmp.Compare(x.AtMs, y.AtMs) })
	for _, e := range trace.Traffic.Entries {
		a.Requests = append(a.Requests, describeRequest(e))
	}
	for _, f := range report.Attachments() {
		if bytes.HasPrefix(f.Content, []byte("\x89PNG")) {
			a.screenshots = append(a.screenshots, task.File{Name: mask.Text(f.Name), Content: f.Content})
		}
	}
	return a
}
