package main

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

// writeCollector keeps a script whose first run failed, since a small edit may be all that it needs.
func (c *cli) writeCollector(ctx context.Context, a *app.App, file string, page authoring.Page) error {
	plan, err := a.Authoring.PlanList(ctx, scriptNameOf(file), page)
	if err != nil {
		return err
	}
	log := liveLog{printer: c.stderr}
	written, err := a.Authoring.Write(ctx, plan, page.Profile, filepath.Base(file), runner.Watcher{OnEvent: log.print})
	log.end()
	if err != nil {
		return err
	}
	report := written.Report
	if report.Status == task.Cancelled {
		return context.Canceled
	}
	if err := createFile(file, written.Source); err != nil {
		return err
	}
	if report.Error != nil {
		c.printFailure(reportWithRemedy(report))
		c.stderr.Printf("%s was written, but its first run failed (task %s).\n", file, report.TaskID)
	}
	if c.json {
		return cmp.Or(c.stdout.JSON(map[string]any{"file": file, "mode": script.ModePage, "report": report}), outcome(report))
	}
	if report.Error != nil {
		return outcome(report)
	}
	c.stdout.Printf("Wrote %s. Its first rows:\n\n", term.Bold(file))
	c.stdout.Data(firstRecords(report.Data))
	run := "feedwright run " + shellWord(file)
	if page.Profile != "" {
		run += " --profile " + shellWord(page.Profile)
	}
	c.suggest([][]string{
		{run + " --export list.xlsx", "collect all pages into a workbook"},
		{"feedwright script install " + shellWord(file), "install it, to run it on a schedule"},
	})
	return nil
}

func firstRecords(data json.RawMessage) json.RawMessage {
	const shown = 5
	var first []string
	for _, record := range gjson.GetBytes(data, "records").ForEach {
		if first = append(first, record.Raw); len(first) == shown {
			break
		}
	}
	return json.RawMessage("[" + strings.Join(first, ",") + "]")
}
