// Package app holds the use cases. Every task runs through it, whoever asked.
package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// App runs tasks. It is safe for concurrent use.
type App struct {
	executor *executor.Executor
}

// New returns an App that runs tasks on ex, which stays the caller's to close.
func New(ex *executor.Executor) *App {
	return &App{executor: ex}
}

// Request asks for one task.
type Request struct {
	Script *script.Script
	// FileName names the script in stack traces.
	FileName string
	// Tool may be empty if the script has only one.
	Tool             string
	Input, Variables json.RawMessage
	// URL, if set, is opened in place of the script's entry URL.
	URL     string
	Source  task.Source
	Timeout time.Duration
	// Strict fails a task that ends with warnings.
	Strict bool
	// Out is the folder for files and evidence. Default: [task.DefaultFolder].
	Out     string
	OnEvent func(executor.Event)
}

// Run runs a task to its end. A task that fails or is cancelled is a report, not an error:
// an error means that the request was refused, and that nothing ran.
func (a *App) Run(ctx context.Context, req Request) (*task.Report, error) {
	tool, err := req.Script.Tool(req.Tool)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	report := &task.Report{
		TaskID: task.NewID(), Script: req.Script.Name, Tool: tool.Name, Source: req.Source,
		Status: task.Succeeded, StartedAt: started.UTC().Truncate(time.Millisecond),
	}

	err = a.execute(ctx, req, report)
	report.DurationMs = time.Since(started).Milliseconds()
	failure, failed := errors.AsType[*script.Error](err)
	switch {
	case failed && (failure.Code == script.CodeInvalidScript || failure.Code == script.CodeInvalidInput):
		return nil, err
	case failed:
		report.Fail(failure)
	case err != nil && ctx.Err() != nil:
		report.Status = task.Cancelled
	case err != nil:
		report.Fail(&script.Error{Code: script.CodeCrashed, Message: err.Error()})
	case req.Strict && len(report.Warnings) > 0:
		report.Fail(&script.Error{
			Code:    script.CodeInvalidResult,
			Message: "--strict allows no warnings: " + strings.Join(report.Warnings, "; "),
		})
	}

	save(report, cmp.Or(req.Out, task.DefaultFolder(report.TaskID)))
	return report, nil
}

func (a *App) execute(ctx context.Context, req Request, report *task.Report) error {
	var options []script.BindOption
	if req.URL != "" {
		options = append(options, script.WithURL(req.URL))
	}
	call, err := req.Script.Bind(req.Tool, req.Input, req.Variables, options...)
	if err != nil {
		return err
	}
	report.Input = call.MaskedInput()

	result, err := a.executor.Run(ctx, call, executor.Options{
		TaskID: report.TaskID, Source: string(req.Source), FileName: req.FileName,
		Timeout: req.Timeout, OnEvent: req.OnEvent,
	})
	report.Record(result)
	return err
}

// save fails a task whose files are lost, but never hides why a task had already failed.
func save(report *task.Report, dir string) {
	err := report.Save(dir)
	switch {
	case err == nil:
	case report.Status == task.Succeeded:
		report.Fail(&script.Error{
			Code:    task.CodeSaveFailed,
			Message: "the script finished, but its files could not be saved: " + err.Error() + "; name another folder with --out",
		})
	default:
		report.Warnings = append(report.Warnings, "files or evidence could not be saved: "+err.Error())
	}
}
