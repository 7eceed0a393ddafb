package suite

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"go.yaml.in/yaml/v3"

	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/profiles"
)

// MaxRetries is the most that a case may be repeated.
const MaxRetries = 10

// phoneViewport is for a mobile case that gives no size.
var phoneViewport = profiles.Viewport{Width: 390, Height: 844}

// parse reads a suite's text. suite.schema.json describes the same format, for editors.
func parse(file string, text []byte, lookup func(string) string) (*suite, *reader) {
	r := &reader{file: file, lookup: lookup, used: map[string]string{}}
	s := &suite{file: file, environment: r.used}
	if root := r.document(text); root != nil {
		r.object(root, "the suite", r.suiteFields(s), "cases")
	}
	if len(r.mistakes) == 0 { // a mistyped key would otherwise be missed a second time
		for _, c := range s.cases {
			c.inherit(r)
		}
	}
	return s, r
}

// withSetting adds the keys that a suite and a case have in common.
func (r *reader) withSetting(s *setting, own fields) fields {
	maps.Copy(own, fields{
		"script": func(m member) { s.source = &source{file: r.path(m), line: m.line} },
		"url":    func(m member) { s.url = located{r.text(m), m.line} },
		"match": func(m member) {
			patterns := []*yaml.Node{m.value}
			if r.resolve(m.value).Kind == yaml.SequenceNode {
				patterns = r.list(m)
			}
			for _, n := range patterns {
				s.matches = append(s.matches, located{r.text(member{m.key, n.Line, n}), n.Line})
			}
		},
		"viewport": func(m member) {
			var err error
			if s.viewport, err = profiles.ParseViewport(r.expand(r.resolve(m.value).Value, m.line)); err != nil {
				r.mistakef(m.line, "%v", err)
			}
		},
		"mobile": func(m member) { s.mobile = new(r.boolean(m)) },
	})
	return own
}

// inherit fills in what the case leaves to its suite.
func (c *testCase) inherit(r *reader) {
	shared := c.suite.shared
	c.source, c.viewport = cmp.Or(c.source, shared.source), cmp.Or(c.viewport, shared.viewport)
	if c.mobile = cmp.Or(c.mobile, shared.mobile, new(false)); *c.mobile {
		c.viewport = cmp.Or(c.viewport, phoneViewport)
	}
	if base, err := whatwg.Parse(shared.url.text); err == nil && strings.HasPrefix(c.url.text, "/") {
		if whole, err := base.Parse(c.url.text); err == nil {
			c.url.text = whole.Href(false)
		}
	}
	switch inline := c.lines["run"] > 0; {
	case inline && c.lines["script"] > 0:
		r.mistakef(c.lines["run"], "a case has run or script, not both")
	case !inline && c.lines["match"] > 0:
		r.mistakef(c.lines["match"], "match is for a case with run: give a script a @match line")
	case c.skip != "":
	case c.source == nil:
		r.mistakef(c.line, "the case needs run or script, since the suite has no script")
	case inline && c.url.text == "" && shared.url.text == "":
		r.mistakef(c.line, "a case with run needs url, the page on which it starts: give it to the case or to the suite")
	}
}

func (r *reader) suiteFields(s *suite) fields {
	return r.withSetting(&s.shared, fields{
		"cases": func(m member) {
			names := map[string]int{}
			for _, n := range r.list(m) {
				c := r.testCase(s, n)
				if first, taken := names[c.name]; taken && c.name != "" {
					r.mistakef(c.line, "the case at line %d is called %q too: each needs a name of its own", first, c.name)
				}
				s.cases, names[c.name] = append(s.cases, c), c.line
			}
			if len(s.cases) == 0 && r.resolve(m.value).Kind == yaml.SequenceNode {
				r.mistakef(m.line, "the suite has no case")
			}
		},
	})
}

// path reads one that is relative to the suite, with either kind of slash.
func (r *reader) path(m member) string {
	path := filepath.FromSlash(strings.ReplaceAll(r.text(m), `\`, "/"))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.file), path)
}

func (r *reader) testCase(s *suite, n *yaml.Node) *testCase {
	c := &testCase{suite: s, line: n.Line, expect: expectation{status: task.Succeeded}}
	c.lines = r.object(n, "a case", r.caseFields(c), "name")
	return c
}

// skip reads a reason, or true or false.
func (r *reader) skip(m member) string {
	switch {
	case r.resolve(m.value).Tag != "!!bool":
		return r.literal(m)
	case r.boolean(m):
		return "no reason is given"
	default:
		return ""
	}
}

func (r *reader) caseFields(c *testCase) fields {
	return r.withSetting(&c.setting, fields{
		"run":       func(m member) { c.source = &source{body: r.body(m), line: m.line} },
		"skip":      func(m member) { c.skip = r.skip(m) },
		"name":      func(m member) { c.name = r.literal(m) },
		"tool":      func(m member) { c.params.Tool = r.text(m) },
		"input":     func(m member) { c.params.Input = r.jsonObject(m) },
		"variables": func(m member) { c.params.Variables = r.jsonObject(m) },
		"profile":   func(m member) { c.params.Profile = r.text(m) },
		"timeout":   func(m member) { c.params.Timeout = r.duration(m) },
		"retries":   func(m member) { c.retries = new(r.integer(m, 0, MaxRetries)) },
		"mock": func(m member) {
			for _, n := range r.list(m) {
				c.mocks = append(c.mocks, r.mock(n))
			}
		},
		"expect": func(m member) {
			lines := r.object(m.value, "expect", r.expectFields(&c.expect))
			if lines["error"] > 0 && c.expect.status == task.Succeeded {
				r.mistakef(lines["error"], "a task that succeeds has no error: add 'status: failed'")
			}
		},
	})
}

func (r *reader) expectFields(e *expectation) fields {
	return fields{
		"status": func(m member) {
			if e.status = task.Status(r.literal(m)); e.status != task.Succeeded && e.status != task.Failed {
				r.mistakef(m.line, "status must be succeeded or failed; an HTTP status goes in pageStatus")
			}
		},
		"error":   func(m member) { e.error = r.text(m) },
		"message": func(m member) { e.message = r.text(m) },
		"data":    func(m member) { e.data = r.json(nil, m.value) },
		"schema": func(m member) {
			var err error
			if e.schema, err = compileSchema(r.jsonObject(m)); err != nil {
				r.mistakef(m.line, "%v", err)
			}
		},
		"files": func(m member) {
			e.files = []expectedFile{}
			for _, n := range r.list(m) {
				var f expectedFile
				if r.resolve(n).Kind == yaml.MappingNode {
					r.object(n, "a file", r.fileFields(&f), "name")
				} else {
					f.name = r.text(member{"a file's name", n.Line, n})
				}
				e.files = append(e.files, f)
			}
		},
		"pageStatus":     func(m member) { e.pageStatus = new(r.integer(m, 200, 599)) },
		"consoleErrors":  func(m member) { e.consoleErrors = new(r.integer(m, 0, math.MaxInt32)) },
		"failedRequests": func(m member) { e.failedRequests = new(r.integer(m, 0, math.MaxInt32)) },
	}
}

func (r *reader) fileFields(f *expectedFile) fields {
	return fields{
		"name":     func(m member) { f.name = r.text(m) },
		"contains": func(m member) { f.contains = r.text(m) },
	}
}
