package suite

import (
	"math"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/feedwright/feedwright/internal/task"
)

// MaxRetries is the most that a case may be repeated.
const MaxRetries = 10

// parse reads a suite's text. suite.schema.json describes the same format, for editors.
func parse(file string, text []byte, lookup func(string) string) (*suite, *reader) {
	r := &reader{file: file, lookup: lookup, used: map[string]string{}}
	s := &suite{file: file, environment: r.used}
	if root := r.document(text); root != nil {
		s.scriptLine = r.object(root, "the suite", r.suiteFields(s), "script", "cases")["script"]
	}
	return s, r
}

func (r *reader) suiteFields(s *suite) fields {
	return fields{
		"script": func(m member) { s.scriptFile = r.path(m) },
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
	}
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

func (r *reader) caseFields(c *testCase) fields {
	return fields{
		"name":      func(m member) { c.name = r.literal(m) },
		"tool":      func(m member) { c.params.Tool = r.text(m) },
		"input":     func(m member) { c.params.Input = r.jsonObject(m) },
		"variables": func(m member) { c.params.Variables = r.jsonObject(m) },
		"profile":   func(m member) { c.params.Profile = r.text(m) },
		"url":       func(m member) { c.params.URL = r.text(m) },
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
	}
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
