package authoring

import (
	"context"
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// maxAtOnce is how many of a session's tasks run together. The others wait.
const maxAtOnce = 2

// Session is all that an AI client may do to write a script: look, try and save a draft, on some sites and with one profile.
// It is safe for concurrent use.
type Session struct {
	manager *Manager
	sites   allowedSites
	profile string
	running chan struct{}
}

// NewSession returns a session that reaches only what the match patterns cover. profile may be empty.
func (m *Manager) NewSession(patterns []string, profile string) (*Session, error) {
	sites, err := parseSites(patterns)
	if err != nil {
		return nil, err
	}
	return &Session{manager: m, sites: sites, profile: profile, running: make(chan struct{}, maxAtOnce)}, nil
}

// Sites returns the session's patterns.
func (s *Session) Sites() []string { return s.sites.scope.Matches }

func (s *Session) takeTurn(ctx context.Context) (done func(), _ error) {
	select {
	case s.running <- struct{}{}:
		return func() { <-s.running }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Inspect is [Manager.Inspect] within the sites. refused, which an error has too, lists the other sites that the page asked for.
func (s *Session) Inspect(ctx context.Context, address string) (seen *Inspection, refused []string, err error) {
	if _, err := ParseAddress(address); err != nil {
		return nil, nil, err
	}
	if err := s.sites.checkAddress(address); err != nil {
		return nil, nil, err
	}
	done, err := s.takeTurn(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	g := &guard{sites: s.sites}
	seen, err = s.manager.Inspect(ctx, Page{URL: address, Profile: s.profile, guard: g})
	return seen, g.refusedSites(), err
}

// Try asks for one task of a script that is not installed.
type Try struct {
	Source, Tool string
	Input        json.RawMessage
	Timeout      time.Duration
}

// Tried is what came of a [Try], masked.
type Tried struct {
	Problems []script.Problem
	// Report is nil if the script or its input was refused.
	Report *task.Report
	// Line is where the script failed, or 0.
	Line int
	// Outline and Screenshot, a PNG, show the page of a task that failed.
	Outline    string
	Screenshot []byte
	// Refused lists the other sites that the script or its page asked for.
	Refused []string
}

const triedFileName = "draft.user.js"

// Try runs a script once. It gets no preset, no file and no stored values, and keeps no values.
// An error means that nothing ran: the result then has only the script's problems.
func (s *Session) Try(ctx context.Context, try Try) (Tried, error) {
	parsed, err := s.parse(try.Source)
	tried := Tried{Problems: parsed.Problems}
	if err != nil {
		return tried, err
	}
	done, err := s.takeTurn(ctx)
	if err != nil {
		return tried, err
	}
	defer done()
	program, err := s.manager.scripts.Unsaved(ctx, parsed, triedFileName, s.sites.checkAddress)
	if err != nil {
		return tried, err
	}
	g, trial := &guard{sites: s.sites}, &runner.Trial{UsesProfile: true, MasksReport: true}
	g.confine(trial)
	tried.Report, err = s.manager.runner.Run(ctx, runner.Request{
		Program: program, Source: task.MCP, Trial: trial, Files: runner.Uploads{},
		Params: task.Params{Tool: try.Tool, Input: try.Input, Profile: s.profile, Timeout: try.Timeout},
	}, runner.Watcher{})
	if err != nil {
		return tried, err
	}
	tried.Refused, tried.Line = g.refusedSites(), failedLine(tried.Report.Error, triedFileName)
	for _, f := range tried.Report.Evidence {
		switch f.Name {
		case outlineFile:
			tried.Outline = string(f.Content)
		case screenshotFile:
			tried.Screenshot = f.Content
		}
	}
	if trial.Trace != nil {
		tried.Outline = trial.Trace.Redactor.Text(tried.Outline)
	}
	return tried, nil
}

// Save keeps a script as a draft, for the user to review. The problems are returned with an error too.
func (s *Session) Save(ctx context.Context, source string) (scripts.Draft, []script.Problem, error) {
	parsed, err := s.parse(source)
	if err != nil {
		return scripts.Draft{}, parsed.Problems, err
	}
	draft, err := s.manager.scripts.SaveDraft(ctx, parsed)
	return draft, parsed.Problems, err
}

// parse never returns a nil script.
func (s *Session) parse(source string) (*script.Script, error) {
	parsed, err := script.Parse([]byte(source))
	if err != nil {
		return parsed, err
	}
	return parsed, s.sites.checkScript(parsed)
}
