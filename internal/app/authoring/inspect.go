package authoring

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Page names a page, and the profile with which it is opened.
type Page struct {
	URL, Profile string
	// guard is set for a [Session].
	guard *guard
}

// Inspection is what an author needs to know of a page, in about 10,000 tokens at most. Its secrets are masked.
type Inspection struct {
	TaskID string `json:"taskId"`
	// URL is where the page came to rest.
	URL    string `json:"url"`
	Status int    `json:"status"`
	Title  string `json:"title"`
	// Problem is why a script would fail on this page, such as a login or an error status.
	Problem *script.Error `json:"problem,omitempty"`
	Outline string        `json:"outline"`
	// Lists has the likeliest first.
	Lists     task.List[List]     `json:"lists"`
	Responses task.List[Response] `json:"responses"`
}

const (
	inspectTimeout = time.Minute
	maxSampleSize  = 80
	maxListsSize   = 6 << 10
)

// Inspect opens a page, and describes it once it has settled. Its task is in the history, and holds nothing of the description.
// A login page or an error page is described too. The error is that of a page that could not be seen.
func (m *Manager) Inspect(ctx context.Context, page Page) (*Inspection, error) {
	seen, redactor, err := m.inspect(ctx, page)
	if err != nil {
		return nil, err
	}
	seen.URL, seen.Outline = redactor.Text(seen.URL), redactor.Text(seen.Outline)
	seen.Title = clip.Ellipsis(redactor.Text(seen.Title), 200)
	if seen.Problem != nil {
		seen.Problem.Message = redactor.Text(seen.Problem.Message)
	}
	seen.Lists = shortLists(seen.Lists, redactor)
	return seen, nil
}

// inspect masks only the responses. A script is written from the rest as it is.
func (m *Manager) inspect(ctx context.Context, page Page) (*Inspection, *redact.Redactor, error) {
	address, err := ParseAddress(page.URL)
	if err != nil {
		return nil, nil, err
	}
	var shown *executor.Inspection
	trial := &runner.Trial{UsesProfile: true, Inspect: func(seen executor.Inspection) { shown = &seen }}
	sites, source := []string{"*://*/*", SiteOf(address)}, task.Manual
	if page.guard != nil {
		sites, source = page.guard.sites.scope.Matches, task.MCP
		page.guard.confine(trial)
	}
	program, err := m.program(ctx, fmt.Appendf(nil, settleSource, matchLines(sites)), "inspect.user.js")
	if err != nil {
		return nil, nil, err
	}
	report, err := m.runner.Run(ctx, runner.Request{
		Program: program, Source: source, Trial: trial, Params: task.Params{URL: address.Href(false), Profile: page.Profile, Timeout: inspectTimeout},
	}, runner.Watcher{})
	if err != nil {
		return nil, nil, err
	}
	if shown == nil || report.Page == nil || (report.Error != nil && report.Error.Code == script.CodeNetworkError) {
		return nil, nil, whyUnseen(report)
	}
	seen := &Inspection{
		TaskID: report.TaskID, URL: report.Page.URL, Status: report.Page.Status, Title: shown.Title, Problem: report.Error,
		Outline: shown.Outline, Responses: jsonResponses(trial.Trace),
	}
	for _, document := range shown.Lists {
		var lists []List
		if err := json.Unmarshal(document.Lists, &lists); err != nil {
			return nil, nil, err
		}
		for _, list := range lists {
			list.Frame = document.URL
			seen.Lists = append(seen.Lists, list)
		}
	}
	return seen, trial.Trace.Redactor, nil
}

func whyUnseen(report *task.Report) error {
	if report.Error == nil {
		return context.Canceled
	}
	return report.Error
}

func matchLines(sites []string) string {
	var lines strings.Builder
	for _, site := range sites {
		fmt.Fprintf(&lines, "// @match        %s\n", site)
	}
	return lines.String()
}

// shortLists masks the lists. It keeps the first, and of the others those that there is room for.
func shortLists(lists []List, redactor *redact.Redactor) []List {
	size := 0
	for i, list := range lists {
		lists[i].Frame = redactor.Text(list.Frame)
		for j := range list.Columns {
			column := &list.Columns[j]
			if column.Sample = clip.Ellipsis(redactor.Text(column.Sample), maxSampleSize); redact.IsSecretName(column.Name) {
				column.Sample = redact.Mask
			}
		}
		encoded, _ := json.Marshal(list) // it was read from JSON
		if size += len(encoded); i > 0 && size > maxListsSize {
			return lists[:i]
		}
	}
	return lists
}
