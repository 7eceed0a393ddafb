package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/har"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

// The names of a traced task's evidence.
const (
	trafficFile = "trace.har"
	consoleFile = "console.log"
)

const (
	maxNotes    = 2000
	maxNoteSize = 16 << 10
)

// Trial makes a task a test. It runs in a browser context of its own, on a copy of its profile
// if it names one, and changes nothing about that profile.
type Trial struct {
	// UsesProfile gives it the profile itself after all, as any other task has it. A login that the site renews is then kept.
	UsesProfile bool
	// Inspect is that of [executor.Options].
	Inspect func(executor.Inspection)
	// Answer, Sites, Offline and StepPictures are those of [executor.Tap].
	Answer                func(context.Context, executor.Request) (*executor.Response, error)
	Sites                 []string
	Offline, StepPictures bool
	// AcceptedStatuses, Mobile and CompareScreenshot are those of [executor.Options].
	AcceptedStatuses  []int
	Mobile            bool
	CompareScreenshot func(executor.Screenshot) (difference string, err error)
	// Viewport, if set, takes the place of the profile's.
	Viewport profiles.Viewport
	// Secrets are masked in the trace, by name, besides the task's own.
	Secrets map[string]string
	// MasksReport hides the trace's secrets in the report too, before the history gets it.
	MasksReport bool
	// Trace is set by [Runner.Run] if the task reached the executor.
	Trace *Trace
}

// Trace is what a task's page and requests did, masked.
type Trace struct {
	Traffic *har.Log
	// Notes are the first of the console's lines and the script's steps.
	Notes         []executor.Note
	ConsoleErrors int
	// Redactor knows every secret that was masked.
	Redactor *redact.Redactor
}

// tracer gathers a [Trace].
type tracer struct {
	recorder har.Recorder

	mu              sync.Mutex
	notes           []executor.Note
	cookies         []string
	errors, dropped int
}

// runTraced is the executor's Run for a task that is traced, or a trial, or both.
func (r *Runner) runTraced(ctx context.Context, pending *PendingTask, options executor.Options) (_ *executor.Result, err error) {
	trial := cmp.Or(pending.trial, &Trial{UsesProfile: true})
	if !trial.UsesProfile {
		if options.Profile, err = r.throwawayProfile(ctx, pending); err != nil {
			return &executor.Result{}, err
		}
	}
	var t tracer
	options.Tap, options.AcceptedStatuses = t.tap(trial), trial.AcceptedStatuses
	options.Mobile, options.CompareScreenshot, options.Inspect = trial.Mobile, trial.CompareScreenshot, trial.Inspect
	if trial.Viewport != (profiles.Viewport{}) {
		options.Profile.Settings.Viewport = trial.Viewport
	}
	result, err := r.executor.Run(ctx, pending.call, options)
	trial.Trace = t.trace(har.Secrets{Values: pending.call.Secrets(), Fields: pending.call.SecretFields(), Named: trial.Secrets})
	if pending.Stored.Params.Trace {
		result.Evidence = append(result.Evidence, trial.Trace.evidence()...)
	}
	return result, err
}

func (r *Runner) throwawayProfile(ctx context.Context, pending *PendingTask) (*profiles.Profile, error) {
	name := "test " + pending.Stored.TaskID
	if pending.Stored.Params.Profile == "" {
		return profiles.New(name, profiles.State{}), nil
	}
	stored, err := r.logins.ForBrowser(ctx, pending.Stored.Params.Profile)
	if err != nil {
		return nil, err
	}
	login, err := stored.Store.Load(ctx)
	copied := profiles.New(name, login)
	copied.Settings = stored.Settings
	return copied, err
}

func (t *tracer) tap(trial *Trial) *executor.Tap {
	return &executor.Tap{
		Sites: trial.Sites, Offline: trial.Offline, StepPictures: trial.StepPictures,
		Answer: func(ctx context.Context, request executor.Request) (*executor.Response, error) {
			t.recorder.Sent(request)
			if trial.Answer == nil {
				return nil, nil // which lets the request through
			}
			return trial.Answer(ctx, request)
		},
		OnExchange: func(e executor.Exchange) { t.recorder.Answered(e.Request, e.Response, e.Error) },
		OnNote:     t.note,
		OnCookies:  t.keepCookies,
	}
}

func (t *tracer) keepCookies(cookies []profiles.Cookie) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, cookie := range cookies {
		t.cookies = append(t.cookies, cookie.Value)
	}
}

func (t *tracer) note(note executor.Note) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if note.Kind == "error" {
		t.errors++
	}
	if len(t.notes) == maxNotes {
		t.dropped++
		return
	}
	// The final cut comes after masking, so that it leaves no half of a secret.
	note.Text = strings.Clone(note.Text[:min(len(note.Text), 2*maxNoteSize)])
	t.notes = append(t.notes, note)
}

func (t *tracer) trace(secrets har.Secrets) *Trace {
	t.mu.Lock()
	defer t.mu.Unlock()
	trace := &Trace{Notes: t.notes, ConsoleErrors: t.errors}
	secrets.Cookies = t.cookies
	trace.Traffic, trace.Redactor = t.recorder.Log(secrets)
	for i, note := range trace.Notes {
		trace.Notes[i].Text = clip.Prefix(trace.Redactor.Text(note.Text), maxNoteSize)
	}
	if t.dropped > 0 {
		trace.Notes = append(trace.Notes, executor.Note{Time: task.Now(), Kind: "info", Text: fmt.Sprintf("%d more lines were left out", t.dropped)})
	}
	return trace
}

// mask hides the cookies and tokens that the task's traffic showed.
func (t *Trace) mask(r *task.Report) {
	r.Message = t.Redactor.Text(r.Message)
	if r.Data != nil {
		r.Data = t.Redactor.JSON(r.Data)
	}
	if r.Error != nil {
		r.Error.Message, r.Error.Stack = t.Redactor.Text(r.Error.Message), t.Redactor.Text(r.Error.Stack)
	}
	if r.Page != nil {
		r.Page.URL = t.Redactor.Text(r.Page.URL)
	}
	for i, warning := range r.Warnings {
		r.Warnings[i] = t.Redactor.Text(warning)
	}
	for i, link := range r.Links {
		r.Links[i].URL = t.Redactor.Text(link.URL)
	}
	for i, line := range r.Logs {
		if r.Logs[i].Message = t.Redactor.Text(line.Message); line.Data != nil {
			r.Logs[i].Data = t.Redactor.JSON(line.Data)
		}
	}
}

func (t *Trace) evidence() []script.File {
	var console bytes.Buffer
	for _, note := range t.Notes {
		fmt.Fprintf(&console, "%s %-7s %s\n", note.Time.UTC().Format("2006-01-02T15:04:05.000Z"), note.Kind, strings.ReplaceAll(note.Text, "\n", "\n    "))
	}
	if len(t.Notes) == 0 {
		console.WriteString("The page wrote nothing to its console.\n")
	}
	return []script.File{{Name: trafficFile, Format: "har", Content: t.Traffic.Bytes()}, {Name: consoleFile, Format: "text", Content: console.Bytes()}}
}
