package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// TracedTask is all that it takes to run an ended task again without its site.
type TracedTask struct {
	Report *task.Report
	// Terms are unmasked, and Secrets lists the secret values in them.
	Terms   task.Terms
	Secrets []string
	// Script and Libraries are as they were when the task ran.
	Script    *script.Script
	Libraries [][]byte
	// Traffic is a HAR file.
	Traffic []byte
}

// Traced returns a task that ran with a trace.
func (a *App) Traced(ctx context.Context, id string) (*TracedTask, error) {
	report, err := a.Report(ctx, id)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(report.Evidence, func(f task.File) bool { return f.Name == trafficFile })
	if i < 0 {
		return nil, fmt.Errorf("task %s has no trace: run it again with 'feedwright task retry %[1]s --trace'", id)
	}
	traffic, err := a.history.Attachment(ctx, id, len(report.Files)+i)
	if err != nil {
		return nil, err
	}
	old, err := a.history.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	program, err := a.pinned(ctx, old.Code, old.ScriptID, old.Terms.FileName)
	if err != nil {
		return nil, err
	}
	j := job{Task: old, program: program}
	if j.bind(); j.refused != nil {
		return nil, j.refused
	}
	return &TracedTask{Report: report, Terms: old.Terms, Secrets: j.call.Secrets(), Script: program.Script, Libraries: program.libraries, Traffic: traffic}, nil
}
