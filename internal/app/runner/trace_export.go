package runner

import (
	"context"
	"slices"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// TracedTask is all that it takes to run an ended task again without its site.
type TracedTask struct {
	Report *task.Report
	// Params are unmasked, and Secrets lists the secret values in them.
	Params  task.Params
	Secrets []string
	// Script and Libraries are as they were when the task ran.
	Script    *script.Script
	Libraries [][]byte
	// Files are those that the input names.
	Files []executor.InputFile
	// Traffic is a HAR file.
	Traffic []byte
}

// Traced returns a task that ran with a trace.
func (r *Runner) Traced(ctx context.Context, id string) (*TracedTask, error) {
	report, err := r.Report(ctx, id)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(report.Evidence, func(f task.File) bool { return f.Name == trafficFile })
	if i < 0 {
		return nil, refusal.Settingf("trace", "task %s has no trace: run it again with tracing on", id)
	}
	traffic, err := r.history.Attachment(ctx, id, len(report.Files)+i)
	if err != nil {
		return nil, err
	}
	old, err := r.history.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	program, err := r.scripts.Pinned(ctx, old.Code, old.ScriptID, old.Params.FileName)
	if err != nil {
		return nil, err
	}
	pending := PendingTask{Stored: old, program: program}
	if pending.bind(); pending.Refused != nil {
		return nil, pending.Refused
	}
	files, err := readFiles(ctx, r.filesOf(old), pending.call.Files)
	return &TracedTask{
		Report: report, Params: old.Params, Secrets: pending.call.Secrets(), Script: program.Script, Libraries: program.Libraries, Files: files, Traffic: traffic,
	}, err
}
