// Package suite reads test suites, runs their cases as tasks, and reports on them.
package suite

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/har"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

// Mode says where the replies that no mock gives come from.
type Mode int

// The modes.
const (
	Live   Mode = iota
	Record      // from the network, and into each case's recording
	Replay      // from each case's recording
)

// suite is one *.test.yaml file.
type suite struct {
	file  string
	cases []*testCase
	// shared holds for each case that does not say otherwise.
	shared setting
	// environment holds the value of each ${NAME} in the file.
	environment map[string]string
}

// setting is what a suite and a case can both say.
type setting struct {
	source   *source
	url      located
	matches  []located
	viewport profiles.Viewport
	mobile   *bool
}

// located is a text with its line in the suite.
type located struct {
	text string
	line int
}

// source is the code of one or more cases: a script's file, or else a case's run.
type source struct {
	file string
	body *body
	// line is that of the key that gives it.
	line int

	script  *script.Script
	program *scripts.Program
}

type testCase struct {
	suite *suite
	name  string
	line  int
	// lines are those of the case's keys.
	lines map[string]int
	setting
	// skip is why the case does not run.
	skip    string
	params  task.Params
	retries *int
	mocks   []*mock
	expect  expectation

	// call is nil if the input is refused, as the case expects.
	call      *script.Call
	recording *har.Log
}

// expectation leaves unchecked what is nil or empty, but for the status.
type expectation struct {
	status                                    task.Status
	error, message                            string
	data                                      json.RawMessage
	schema                                    *script.Call
	files                                     []expectedFile
	pageStatus, consoleErrors, failedRequests *int
}

type expectedFile struct{ name, contains string }

// Mistake is something to fix in a suite. Line is zero for the file as a whole.
type Mistake struct {
	File    string
	Line    int
	Message string
}

// Mistakes is the error that keeps every case from running.
type Mistakes []Mistake //nolint:errname // a list first

func (m Mistakes) Error() string {
	const shown = 50
	var lines []string
	for _, mistake := range m[:min(len(m), shown)] {
		place := mistake.File
		if mistake.Line > 0 {
			place = fmt.Sprintf("%s:%d", place, mistake.Line)
		}
		lines = append(lines, place+": "+mistake.Message)
	}
	if len(m) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(m)-shown))
	}
	if len(m) > 1 {
		return fmt.Sprintf("%d mistakes, and nothing ran:\n%s", len(m), strings.Join(lines, "\n"))
	}
	return strings.Join(lines, "")
}

// Code implements [task.Coded].
func (Mistakes) Code() script.Code { return script.CodeInvalidInput }

// Verdict is how a case ended.
type Verdict string

// The verdicts.
const (
	Passed  Verdict = "passed"
	Flaky   Verdict = "flaky"   // passed, but not at the first attempt
	Failed  Verdict = "failed"  // the site or the script is not as expected
	Broken  Verdict = "broken"  // the machine is at fault, and nothing is known about the site
	Skipped Verdict = "skipped" // the suite says so, or the run was interrupted
)

// Report is a whole run. Apart from its screenshots, it holds no secret.
type Report struct {
	StartedAt  time.Time       `json:"startedAt"`
	DurationMs int64           `json:"durationMs"`
	Counts     map[Verdict]int `json:"counts"`
	// Interrupted means that a case was skipped which should have run.
	Interrupted bool     `json:"interrupted,omitempty"`
	Cases       []Result `json:"cases"`
}

// Summary counts the verdicts in words.
func (r *Report) Summary() string {
	var parts []string
	for _, verdict := range []Verdict{Failed, Broken, Flaky, Passed, Skipped} {
		if n := r.Counts[verdict]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, verdict))
		}
	}
	return strings.Join(parts, ", ")
}

// Result is one case's part of a report.
type Result struct {
	File       string             `json:"file"`
	Line       int                `json:"line"`
	Name       string             `json:"name"`
	Verdict    Verdict            `json:"status"`
	SkipReason string             `json:"skipReason,omitempty"`
	DurationMs int64              `json:"durationMs"`
	Attempts   task.List[Attempt] `json:"attempts"`
}

// Explanation is the last attempt that did not pass, or else the one that did.
func (r Result) Explanation() Attempt {
	switch n := len(r.Attempts); {
	case n == 0:
		return Attempt{}
	case r.Verdict == Flaky:
		return r.Attempts[n-2]
	default:
		return r.Attempts[n-1]
	}
}

// Attempt is one task of a case.
type Attempt struct {
	TaskID      string                `json:"taskId,omitempty"`
	Differences task.List[Difference] `json:"differences"`
	// Notes are worth knowing, and fail nothing.
	Notes   task.List[string] `json:"notes"`
	Message string            `json:"message,omitempty"`
	Error   *script.Error     `json:"error,omitempty"`
	// ThrownAt is the FILE:LINE from which the error came, if it has a stack.
	ThrownAt string             `json:"thrownAt,omitempty"`
	Data     json.RawMessage    `json:"data,omitempty"`
	Steps    task.List[Step]    `json:"steps"`
	Requests task.List[Request] `json:"requests"`

	verdict     Verdict
	screenshots []task.File
	mismatches  []mismatch
}

// Difference is one way in which a task is not as its case expects.
type Difference struct {
	What     string `json:"what"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

// Step is a call of the Feedwright global ("step"), a line of the script's log ("log") or one of the console, by its level.
type Step struct {
	AtMs int64  `json:"atMs"`
	Kind string `json:"kind"`
	Text string `json:"text"`

	picture []byte
}

// Request is one that a task made. Outcome is its status, or why it has none.
type Request struct {
	Method     string `json:"method"`
	URL        string `json:"url"`
	Outcome    string `json:"outcome"`
	Failed     bool   `json:"failed,omitempty"`
	Mocked     bool   `json:"mocked,omitempty"`
	DurationMs int64  `json:"durationMs"`
}
