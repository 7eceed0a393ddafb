package authoring

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// CodeNoList is the code of the error for a page that shows nothing to collect.
const CodeNoList script.Code = "no_list"

// PlanList inspects a page, and plans a script for its likeliest list. A page on which a script would fail gives a [*script.Error].
func (m *Manager) PlanList(ctx context.Context, name string, page Page) (Plan, error) {
	seen, _, err := m.inspect(ctx, page)
	if err != nil {
		return Plan{}, err
	}
	if seen.Problem != nil {
		return Plan{}, seen.Problem
	}
	if len(seen.Lists) == 0 && strings.Contains(seen.Outline, "[password") {
		return Plan{}, &script.Error{Code: script.CodeBlocked, Message: "the page shows no list, and asks for a login: log in with a profile first", Setting: "profile"}
	}
	if len(seen.Lists) == 0 {
		return Plan{}, &script.Error{Code: CodeNoList, Message: "no list was found on this page: give the address at which the list is shown"}
	}
	list := seen.Lists[0]
	// A script cannot reach into a frame of another origin, so it opens that frame's page by itself.
	plan := Plan{Name: name, URL: cmp.Or(list.Frame, page.URL), LandingURL: cmp.Or(list.Frame, seen.URL), List: list}
	for _, response := range seen.Responses {
		if response.longest == list.Count {
			plan.reportedTotal = response.total
		}
	}
	return plan, nil
}

// Written is a script, and its first run.
type Written struct {
	Source []byte
	Report *task.Report
}

// triedPages are enough to show that the pager works twice.
const triedPages = `{"maxPages":3}`

// Write writes a plan's script, and runs it on the first pages. Only that run shows whether
// a click on the pager loads a new document, in which case the script is written and run again.
func (m *Manager) Write(ctx context.Context, plan Plan, profile, fileName string, w runner.Watcher) (Written, error) {
	source, err := plan.Script()
	if err != nil {
		return Written{}, err
	}
	program, err := m.program(ctx, source, fileName)
	if err != nil {
		return Written{}, err
	}
	report, err := m.runner.Run(ctx, runner.Request{Program: program, Source: task.Manual, Params: task.Params{Profile: profile, Input: json.RawMessage(triedPages)}}, w)
	if err != nil {
		return Written{}, err
	}
	if report.Error != nil && report.Error.Code == script.CodeNavigated && plan.List.Pager != nil && !plan.InFrame {
		plan.InFrame = true
		return m.Write(ctx, plan, profile, fileName, w)
	}
	if found := int(gjson.GetBytes(report.Data, "records.#").Int()); report.Error == nil && found == plan.List.Count && found < plan.reportedTotal {
		return Written{}, &script.Error{Code: CodeNoList, Message: fmt.Sprintf(
			"the page shows %d of its %d records, and no way to the rest was found: point at the pager in the console", found, plan.reportedTotal)}
	}
	return Written{source, report}, nil
}
