package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Request asks for one task.
type Request struct {
	Program *scripts.Program
	task.Params
	// Files has the files that the input names.
	Files  FileSource
	Source task.Source
	// Notify tells the channels when the task ends.
	Notify bool
	// Trial, if set, makes the task a test. It is for [Runner.Run] only.
	Trial *Trial

	// rowAttempt is the task of a batch's row that this request retries, if any.
	rowAttempt task.Header
}

// PendingTask is a task that has been checked, with all that running it takes.
type PendingTask struct {
	Stored *store.Task
	// Refused is why a task that was accepted cannot run.
	Refused error

	program *scripts.Program
	call    *script.Call
	trial   *Trial
	// rowAttempt is that of the [Request].
	rowAttempt task.Header
	// giveBack is that of [Runner.RunQueued].
	fromQueue bool
	giveBack  func(*task.Report) bool
}

// Report returns the task's report as it stands before the task has run.
func (pending *PendingTask) Report() *task.Report {
	return &task.Report{Header: pending.Stored.Header, Input: pending.Stored.MaskedInput}
}

// StandingInput is the masked input with its relative dates as they were typed, for a schedule to show.
func (pending *PendingTask) StandingInput() []byte { return pending.call.MaskedStandingInput() }

// Accept checks a request and turns it into a task that is not yet stored.
func (r *Runner) Accept(ctx context.Context, req Request) (*PendingTask, error) {
	if err := r.resolve(ctx, &req.Params); err != nil {
		return nil, err
	}
	pending, err := newTask(req)
	if err != nil {
		return nil, err
	}
	return pending, pending.attachFiles(ctx, req.Files)
}

// resolve reads the preset's latest values, checks that the profile is there, and fixes the day.
func (r *Runner) resolve(ctx context.Context, params *task.Params) error {
	if params.Preset != "" {
		preset, err := r.scripts.MarkedPreset(ctx, params.Preset)
		if err != nil {
			return err
		}
		params.Variables, params.Marked = preset.Values, preset.Secrets
	}
	zone, err := r.zoneOf(ctx, params.Timezone, params.Profile)
	if err != nil {
		return err
	}
	if params.Today.IsZero() { // a retry is about the same days
		params.Today = task.Now().In(zone)
	}
	return nil
}

// zoneOf gives the zone in which dates are read: the schedule's, else the profile's, else the machine's.
func (r *Runner) zoneOf(ctx context.Context, scheduleZone, profileName string) (*time.Location, error) {
	if profileName == "" {
		return time.LoadLocation(cmp.Or(scheduleZone, "Local"))
	}
	profile, err := r.store.Profile(ctx, profileName)
	if err != nil {
		return nil, err
	}
	return time.LoadLocation(cmp.Or(scheduleZone, profile.Settings.Timezone, "Local"))
}

// blankTask is a task whose input has not been looked at.
func blankTask(req Request) *PendingTask {
	p := req.Program
	req.FileName = p.FileName
	pending := &PendingTask{program: p, Stored: &store.Task{Code: p.Code, Params: req.Params, Secret: true, MaskedInput: []byte{}}}
	pending.Stored.Header = task.Header{
		TaskID: task.NewID(), Script: p.Name, ScriptID: p.ID, Tool: req.Tool, Source: req.Source,
		Status: task.Queued, Profile: req.Profile, CreatedAt: task.Now(),
	}
	pending.Stored.Notify = req.Notify
	pending.rowAttempt, pending.Stored.BatchID, pending.Stored.Row = req.rowAttempt, req.rowAttempt.BatchID, req.rowAttempt.Row
	return pending
}

func newTask(req Request) (*PendingTask, error) {
	tool, err := req.Program.Tool(req.Tool)
	if err != nil {
		return nil, err
	}
	req.Tool = tool.Name
	pending := blankTask(req)
	pending.bind()
	if refused, ok := errors.AsType[*script.Error](pending.Refused); ok && refused.Code == script.CodeOutOfScope {
		return pending, nil // by the contract this fails a task, and is no refusal
	} else if pending.Refused != nil {
		return nil, pending.Refused
	}
	pending.Stored.MaskedInput = pending.call.MaskedInput()
	pending.Stored.Secret = len(pending.Stored.Params.Variables) > 0 || pending.Stored.Params.URL != "" || !bytes.Equal(pending.Stored.MaskedInput, pending.call.Input)
	pending.Stored.Site = siteOf(pending.call)
	return pending, nil
}

func (pending *PendingTask) bind() {
	if pending.Stored.Params.Refused != nil {
		pending.Refused = pending.Stored.Params.Refused
		return
	}
	pending.call, pending.Refused = bindParams(pending.program, pending.Stored.Params)
}

func bindParams(program *scripts.Program, params task.Params) (*script.Call, error) {
	options := []script.BindOption{script.WithSecrets(params.Marked...), script.WithToday(params.Today, params.Literal...)}
	if params.URL != "" {
		options = append(options, script.WithURL(params.URL))
	}
	return program.Bind(params.Tool, params.Input, params.Variables, options...)
}

// siteOf is the host of the entry page or, where there is none, the script's first pattern.
func siteOf(call *script.Call) string {
	address := call.URL
	if address == "" && len(call.Script.Matches) > 0 {
		address = call.Script.Matches[0]
	}
	_, rest, _ := strings.Cut(address, "://")
	if u, err := url.Parse("//" + strings.TrimPrefix(rest, "*.")); err == nil {
		return u.Host
	}
	return ""
}
