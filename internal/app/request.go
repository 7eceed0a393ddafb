package app

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

// Request asks for one task.
type Request struct {
	Program *Program
	task.Terms
	Source task.Source
	// Notify tells the channels when the task ends.
	Notify bool
	// Trial, if set, makes the task a test. It is for [App.Run] only.
	Trial *Trial
}

// job is a task with all that running it takes.
type job struct {
	*store.Task
	program *Program
	call    *script.Call
	// refused is why a task that was accepted cannot run.
	refused   error
	fromQueue bool
	trial     *Trial
}

// accept checks a request and turns it into a task that is not yet stored.
func (a *App) accept(ctx context.Context, req Request) (*job, error) {
	if err := a.resolve(ctx, &req.Terms); err != nil {
		return nil, err
	}
	return newJob(req)
}

// resolve reads the preset's latest values, and checks that the profile is there.
func (a *App) resolve(ctx context.Context, terms *task.Terms) error {
	if terms.Preset != "" {
		preset, err := a.store.Preset(ctx, terms.Preset)
		if err != nil {
			return err
		}
		terms.Variables = preset.Values
	}
	if terms.Profile == "" {
		return nil
	}
	_, err := a.store.Profile(ctx, terms.Profile)
	return err
}

// blankJob is a task whose input has not been looked at.
func blankJob(req Request) *job {
	p := req.Program
	req.FileName = p.fileName
	j := &job{program: p, Task: &store.Task{Code: p.code, Terms: req.Terms, Secret: true, MaskedInput: []byte{}}}
	j.Header = task.Header{
		TaskID: task.NewID(), Script: p.Name, ScriptID: p.ID, Tool: req.Tool, Source: req.Source,
		Status: task.Queued, Profile: req.Profile, CreatedAt: now(),
	}
	j.Notify = req.Notify
	return j
}

func newJob(req Request) (*job, error) {
	tool, err := req.Program.Tool(req.Tool)
	if err != nil {
		return nil, err
	}
	req.Tool = tool.Name
	j := blankJob(req)
	j.bind()
	if refused, ok := errors.AsType[*script.Error](j.refused); ok && refused.Code == script.CodeOutOfScope {
		return j, nil // by the contract this fails a task, and is no refusal
	} else if j.refused != nil {
		return nil, j.refused
	}
	j.MaskedInput = j.call.MaskedInput()
	j.Secret = len(j.Terms.Variables) > 0 || j.Terms.URL != "" || !bytes.Equal(j.MaskedInput, j.call.Input)
	j.Site = siteOf(j.call)
	return j, nil
}

func (j *job) bind() {
	if j.Terms.Refused != nil {
		j.refused = j.Terms.Refused
		return
	}
	var options []script.BindOption
	if j.Terms.URL != "" {
		options = append(options, script.WithURL(j.Terms.URL))
	}
	j.call, j.refused = j.program.Bind(j.Terms.Tool, j.Terms.Input, j.Terms.Variables, options...)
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

func (a *App) browserProfile(ctx context.Context, name string) (*profiles.Profile, error) {
	stored, err := a.store.Profile(ctx, name)
	if err != nil {
		return nil, err
	}
	login, _ := a.logins.LoadOrStore(name, a.store.Login(name))
	return &profiles.Profile{Name: name, Settings: stored.Settings, Store: login.(profiles.Store)}, nil //nolint:errcheck // nothing else is put there
}

// now has the precision that is stored.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
