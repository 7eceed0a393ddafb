package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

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
	// Pictures gathers what only the HTML report shows: a picture of each step, and of how screenshots differ.
	Pictures bool
	// UpdateSnapshots makes toHaveScreenshot save what it sees, where that is not as expected.
	UpdateSnapshots bool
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
	if len(r.mistakes) == 0 { // or what follows would only repeat them
		p.add(s, r)
	}
	slices.SortStableFunc(r.mistakes, func(a, b Mistake) int { return a.Line - b.Line })
	return r.mistakes
}

// add checks the code and the input of every case that is not skipped, and keeps those that the filter wants.
func (p *Plan) add(s *suite, r *reader) {
	files := map[string]*source{}
	for _, c := range s.cases {
		if c.skip == "" && p.load(c, files, r) {
			c.bind(r)
		}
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
}

// load reports whether the case has a script that can run. The cases that name one file share its source.
func (p *Plan) load(c *testCase, files map[string]*source, r *reader) bool {
	if c.source.body != nil {
		c.source.script = c.inlineScript(r)
	} else if known := files[c.source.file]; known != nil {
		c.source = known
	} else if s, err := p.options.LoadScript(c.source.file); err != nil {
		files[c.source.file] = c.source
		r.mistakef(c.source.line, "%v", err)
	} else {
		files[c.source.file], c.source.script = c.source, s
	}
	return c.source.script != nil
}

// startURL is "" where the script decides. The suite's url does not overrule a script's own entry URL.
func (c *testCase) startURL() string {
	s, shared := c.source.script, c.suite.shared.url.text
	if c.url.text == "" && s.EntryURL == "" && s.Mode != script.ModeOffscreen && s.Covers(shared) {
		return shared
	}
	return c.url.text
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
	s := c.source.script
	tool, err := s.Tool(c.params.Tool)
	if err != nil {
		r.mistakef(cmp.Or(c.lines["tool"], c.line), "%v", err)
		return
	}
	if err := tool.OutputSchemaError(); err != nil {
		r.mistakef(c.source.line, "line %d of the script: outputSchema %v", tool.Line, err)
	}
	c.params.URL = c.startURL()
	options := []script.BindOption{script.WithToday(time.Now())}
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
		if c.skip != "" {
			return false
		}
		return c.params.Profile != "" || slices.ContainsFunc(c.source.script.Requires, func(r script.Require) bool { return !library.IsLocal(r) })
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
	prepared := map[*source]bool{}
	for _, c := range p.cases {
		if c.skip != "" {
			continue
		}
		var err error
		if s := c.source; !prepared[s] {
			prepared[s] = true
			s.program, err = a.Scripts.Local(ctx, s.script, cmp.Or(s.file, inlineFile))
			note(c.suite, s.line, err)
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
