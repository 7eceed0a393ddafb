package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// MaxPage is the most that one page of a list holds.
const MaxPage = 1000

// Tasks lists one page of the history, the newest first. The filter's script may be an id too.
func (a *App) Tasks(ctx context.Context, filter store.TaskFilter) ([]task.Summary, error) {
	filter.Limit = cmp.Or(filter.Limit, 50)
	switch {
	case filter.Limit < 0 || filter.Limit > MaxPage:
		return nil, fmt.Errorf("a page holds from 1 to %d tasks: ask for the next page with the last task's id as 'before'", MaxPage)
	case !slices.Contains([]task.Status{"", task.Queued, task.Running, task.Succeeded, task.Failed, task.Cancelled}, filter.Status):
		return nil, fmt.Errorf("%q is no status: choose queued, running, succeeded, failed or cancelled", filter.Status)
	case !slices.Contains([]task.Source{"", task.Manual, task.Batch, task.Scheduled, task.MCP}, filter.Source):
		return nil, fmt.Errorf("%q is no source: choose manual, batch, scheduled or mcp", filter.Source)
	}
	if installed, err := a.store.Script(ctx, filter.Script); err == nil {
		filter.Script = installed.Name
	}
	if err := a.reap(ctx); err != nil {
		return nil, err
	}
	tasks, err := a.history.Tasks(ctx, filter)
	for i, t := range tasks {
		if t.ErrorCode != "" {
			tasks[i].Error = &script.Error{Code: t.ErrorCode, Message: t.Message}
		}
	}
	return tasks, err
}

// Report returns a task's report, without the content of its files.
func (a *App) Report(ctx context.Context, id string) (*task.Report, error) {
	report, err := a.history.Report(ctx, id)
	if err != nil || report.Status != task.Running {
		return report, err
	}
	if err := a.reap(ctx); err != nil {
		return nil, err
	}
	return a.history.Report(ctx, id)
}

// LoadAttachments adds the content of a report's files and evidence.
func (a *App) LoadAttachments(ctx context.Context, report *task.Report) (err error) {
	for i, f := range report.Attachments() {
		if f.Content, err = a.history.Attachment(ctx, report.TaskID, i); err != nil {
			return err
		}
	}
	return nil
}

// Await returns a task's report once it has ended, or as it stands after wait.
func (a *App) Await(ctx context.Context, id string, wait time.Duration) (*task.Report, error) {
	deadline := time.Now().Add(wait)
	rung, stopListening := a.endings.listen(id)
	defer stopListening()
	for pause := 10 * time.Millisecond; ; pause = min(pause*3/2, 250*time.Millisecond) { // for a task of another process
		summary, err := a.history.TaskSummary(ctx, id)
		if err != nil {
			return nil, err
		}
		if summary.Status.Ended() || !time.Now().Before(deadline) {
			return a.Report(ctx, id)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-rung:
		case <-time.After(min(pause, time.Until(deadline))):
		}
	}
}

// Cancel asks for a task to end, in whichever process it runs, and waits a moment for that.
// A task that has ended stays as it is.
func (a *App) Cancel(ctx context.Context, id string) (*task.Report, error) {
	if err := a.reap(ctx); err != nil {
		return nil, err
	}
	if err := a.cancelIfQueued(ctx, id); err != nil {
		return nil, err
	}
	if err := a.history.AskToCancel(ctx, id); err != nil {
		return nil, err
	}
	return a.Await(ctx, id, 5*time.Second)
}

// TaskFlags returns the flags with which a command ran a task.
func (a *App) TaskFlags(ctx context.Context, id string) (map[string][]string, error) {
	t, err := a.history.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	return t.Terms.Flags, nil
}

// errMapped keeps the service from sending to the real site what a command had sent elsewhere.
var errMapped = errors.New("it was run with --host-map, which the service would not repeat: use the command line")

// Again returns a request for a new task like an ended one. An installed script and a preset
// are taken as they are now, since mending one of them is the usual reason to try again.
func (a *App) Again(ctx context.Context, id string) (Request, error) {
	if err := a.reap(ctx); err != nil {
		return Request{}, err
	}
	old, err := a.history.Task(ctx, id)
	if err != nil {
		return Request{}, err
	}
	if !old.Status.Ended() {
		return Request{}, fmt.Errorf("task %s is still %s: wait for it, or cancel it first", id, old.Status)
	}
	req := Request{Terms: old.Terms, Source: task.Manual}
	if old.ScriptID == "" {
		req.Program, err = a.pinned(ctx, old.Code, "", old.Terms.FileName)
	} else {
		req.Program, err = a.stillInstalled(ctx, old.ScriptID, old.Script)
	}
	return req, err
}

// Prune removes the ended tasks that the settings do not keep.
func (a *App) Prune(ctx context.Context) (removed int, err error) {
	if err := a.reap(ctx); err != nil {
		return 0, err
	}
	a.keeper.presence.Sweep()
	if err := a.history.RemoveWorker(ctx, ""); err != nil {
		return 0, err
	}
	var before time.Time
	if age := a.config.KeepFor; age > 0 {
		before = time.Now().Add(-age)
	}
	return a.history.Prune(ctx, before, a.config.KeepSize)
}

// pruneIfDue prunes once an hour, whichever process comes by.
func (a *App) pruneIfDue(ctx context.Context) {
	const setting = "pruned_in"
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	hour := time.Now().UTC().Format("2006-01-02T15")
	last, err := a.history.Setting(ctx, setting)
	if err != nil || last == hour {
		return
	}
	if err = a.history.SetSetting(ctx, setting, hour); err == nil && last != "" { // a new database has nothing to prune
		_, err = a.Prune(ctx)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		a.config.OnTrouble(fmt.Errorf("pruning the history: %w", err))
	}
}
