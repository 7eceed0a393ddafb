package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/scripts/library"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Options say which cases run, and how.
type Options struct {
	Mode Mode
	// Filter keeps the cases whose name has this text, in any letter case.
	Filter string
	// Concurrency is how many cases run at once, and Retries is for a case that sets none.
	Concurrency, Retries int
	// Trace keeps each task's trace as its evidence.
	Trace bool
	// Getenv gives the value of a ${NAME}.
	Getenv     func(name string) string
	LoadScript func(file string) (*script.Script, error)
}

// A Plan is the cases to run, all free of mistakes.
type Plan struct {
	options Options
	cases   []*testCase
}

// Read checks the suites in paths, which are files or folders. Its error lists all their [Mistakes].
func Read(paths []string, options Options) (*Plan, error) {
	p := &Plan{options: options}
	files, mistakes := find(paths)
	for _, file := range files {
		mistakes = append(mistakes, p.read(file)...)
	}
	switch {
	case len(mistakes) > 0:
		return nil, mistakes
	case len(p.cases) == 0:
		return nil, refusal.Errorf("no case has %q in its name", options.Filter)
	}
	return p, nil
}

func (p *Plan) read(file string) Mistakes {
	text, err := readFile(file, maxSuiteSize)
	if err != nil {
		return Mistakes{{File: file, Message: err.Error()}}
	}
	s, r := parse(file, text, p.lookup)
	wellFormed := len(r.mistakes) == 0
	if s.scriptFile != "" {
		if s.script, err = p.options.LoadScript(s.scriptFile); err != nil {
			r.mistakef(s.scriptLine, "%v", err)
		}
	}
	for _, c := range s.cases {
		if !wellFormed || err != nil {
			break // what follows would only repeat those mistakes
		}
		c.bind(r)
		if !strings.Contains(strings.ToLower(c.name), strings.ToLower(p.options.Filter)) {
			continue
		}
		p.cases = append(p.cases, c)
		if p.options.Mode == Replay && c.call != nil {
			if err := c.loadRecording(); err != nil {
				r.mistakef(c.line, "%v", err)
			}
		}
	}
	slices.SortStableFunc(r.mistakes, func(a, b Mistake) int { return a.Line - b.Line })
	return r.mistakes
}

// lookup makes up a missing value for a replay, which reaches no site that could refuse it.
func (p *Plan) lookup(name string) string {
	value := p.options.Getenv(name)
	if value == "" && p.options.Mode == Replay {
		return "stand-in-for-" + name
	}
	return value
}

// bind finds what would get the task refused, unless that refusal is what the case is about.
func (c *testCase) bind(r *reader) {
	s := c.suite.script
	tool, err := s.Tool(c.params.Tool)
	if err != nil {
		r.mistakef(cmp.Or(c.lines["tool"], c.line), "%v", err)
		return
	}
	for _, problem := range s.Problems {
		if problem.Line == tool.Line && strings.Contains(problem.Message, "outputSchema") {
			r.mistakef(c.suite.scriptLine, "line %d of the script: %s", problem.Line, problem.Message)
		}
	}
	var options []script.BindOption
	if c.params.URL != "" {
		options = append(options, script.WithURL(c.params.URL))
	}
	c.call, err = s.Bind(c.params.Tool, c.params.Input, c.params.Variables, options...)
	if err == nil {
		return
	}
	c.call = nil
	failure := task.Failure(err)
	if expected := c.expect.status == task.Failed && c.expect.error != "" && isError(failure, c.expect.error); !expected && failure.Code != script.CodeOutOfScope {
		r.mistakef(cmp.Or(c.lines["input"], c.line), "%v (to test this refusal, expect 'status: failed' and 'error: %s')", err, failure.Code)
	}
}

// NeedsDatabase reports whether a case names a stored profile, or a library that is downloaded and kept.
func (p *Plan) NeedsDatabase() bool {
	return slices.ContainsFunc(p.cases, func(c *testCase) bool {
		return c.params.Profile != "" || slices.ContainsFunc(c.suite.script.Requires, func(r script.Require) bool { return !library.IsLocal(r) })
	})
}

// prepare finds the mistakes that only the app can: a library or a profile that is not there.
func (p *Plan) prepare(ctx context.Context, a *app.App) error {
	var mistakes Mistakes
	var fault error
	note := func(s *suite, line int, err error) {
		if err != nil && task.IsFault(task.Failure(err).Code) {
			fault = err
		} else if err != nil {
			mistakes = append(mistakes, Mistake{s.file, line, err.Error()})
		}
	}
	for i, c := range p.cases {
		var err error
		if s := c.suite; i == 0 || s != p.cases[i-1].suite {
			s.program, err = a.Scripts.Local(ctx, s.script, s.scriptFile)
			note(s, s.scriptLine, err)
		}
		if c.params.Profile != "" {
			_, err = a.Logins.Get(ctx, c.params.Profile)
			note(c.suite, c.lines["profile"], err)
		}
	}
	if fault == nil && len(mistakes) > 0 {
		return mistakes
	}
	return fault
}
