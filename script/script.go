// Package script reads SellerFeeds userscripts and applies their rules: where a script may run
// and fetch, what input it takes, and what it may return. It does no I/O.
//
// [Parse] a source, [Script.Bind] it to a task's input, and hand the [Call] to an executor.
// A parsed Script is safe for concurrent use, as long as nothing changes its fields.
package script

import (
	"cmp"
	"slices"

	"github.com/feedwright/feedwright/script/internal/jscheck"
)

// Limits, in bytes.
const (
	MaxSourceSize = 2 << 20
	MaxInputSize  = 1 << 20 // of a task's input, and of its variables
	MaxResultSize = 64 << 20
)

// Mode is where a script runs.
type Mode string

// The values of @sellerfeeds-execution-mode.
const (
	ModePage      Mode = "page"      // in the entry page
	ModeOffscreen Mode = "offscreen" // in a sandbox, with no page
	ModeDriver    Mode = "driver"    // in a sandbox, from which it drives a page
)

// RunAt is the moment in a page's loading at which a script is injected.
type RunAt string

// The values of @run-at.
const (
	DocumentStart RunAt = "document-start"
	DocumentBody  RunAt = "document-body"
	DocumentEnd   RunAt = "document-end"
	DocumentIdle  RunAt = "document-idle"
)

// Answer is what a script says to the page's confirm and prompt dialogs.
type Answer string

// The values of @feedwright-dialogs.
const (
	AnswerAccept  Answer = "accept"
	AnswerDismiss Answer = "dismiss"
)

// A Script is a parsed userscript.
type Script struct {
	// Source is run as the body of a sloppy async function, so await and return are legal at its
	// top level. It has no byte-order mark, and a first line that began with #! begins with //.
	Source string

	// Name and Namespace together are the script's identity.
	Name, Namespace      string
	Version, Description string

	Mode      Mode
	RunAt     RunAt
	MainWorld bool   // it runs among the page's own scripts, not in an isolated world
	EntryURL  string // with its {input.FIELD} placeholders

	// AcceptedStatuses and AcceptsLogin are from @feedwright-accept: the error pages on which
	// a task may succeed, and whether it may succeed on a login page.
	AcceptedStatuses []int
	AcceptsLogin     bool
	// Dialogs is empty if the script does not say how to answer them.
	Dialogs Answer

	// The valid patterns, as written. Excludes holds those of @exclude-match too.
	Matches, Includes, Excludes, Connects []string

	// Grants are the functions of userscript managers that it asks for and gets, each as GM_name.
	Grants []string

	Requires []Require
	// UpdateURL and DownloadURL are as written. "none" is how userscript managers turn updates off.
	UpdateURL, DownloadURL string
	Tools                  []*Tool
	Templates              []*Template

	// Problems lists errors and warnings in the order of their lines.
	Problems []Problem

	scope               scope
	names, descriptions map[string]string            // by locale, in lower case
	labels              map[string]map[string]string // likewise
	home                string                       // the page that the patterns imply, if any
	mainWorldLine       int
}

// Severity says whether a [Problem] stops a script from running.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// A Problem is a mistake in a script. Its message says how to fix it.
type Problem struct {
	Severity Severity `json:"severity"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
}

// A Risk is something to look at before trusting a script.
type Risk struct {
	// Kind is main-world, eval, new-function, cookie, storage, navigation or undeclared-host:
	// a request to a literal address outside the script's sites.
	Kind string `json:"kind"`
	Line int    `json:"line"`
}

// Risks lists the script's risks in the order of their lines. Comments and strings do not count.
// It is an aid to review and no guarantee: a script can disguise what it does.
func (s *Script) Risks() []Risk {
	var risks []Risk
	if s.MainWorld {
		risks = append(risks, Risk{"main-world", s.mainWorldLine})
	}
	for _, risk := range jscheck.Risks(s.Source) {
		risks = append(risks, Risk(risk))
	}
	for _, request := range jscheck.Requests(s.Source) {
		if s.isUndeclared(request.URL) {
			risks = append(risks, Risk{"undeclared-host", request.Line})
		}
	}
	slices.SortStableFunc(risks, func(a, b Risk) int { return cmp.Compare(a.Line, b.Line) })
	return slices.Compact(risks)
}
