package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Tasks lists one page of the history, the newest first. The filter's script may be an id too.
func (r *Runner) Tasks(ctx context.Context, filter store.TaskFilter) ([]task.Summary, error) {
	filter.Limit = cmp.Or(filter.Limit, 50)
	switch {
	case filter.Limit < 0 || filter.Limit > store.MaxPage:
		return nil, refusal.Errorf("a page holds from 1 to %d tasks: ask for the next page with the last task's id as 'before'", store.MaxPage)
	case !slices.Contains([]task.Status{"", task.Queued, task.Running, task.Succeeded, task.Failed, task.Cancelled}, filter.Status):
		return nil, refusal.Errorf("%q is no status: choose queued, running, succeeded, failed or cancelled", filter.Status)
	case !slices.Contains([]task.Source{"", task.Manual, task.Batch, task.Scheduled, task.MCP}, filter.Source):
		return nil, refusal.Errorf("%q is no source: choose manual, batch, scheduled or mcp", filter.Source)
	}
	if installed, err := r.store.Script(ctx, filter.Script); err == nil {
		filter.Script, filter.ScriptID = installed.Name, installed.ID // only the name has an index
	} else if !store.IsNotFound(err) {
		return nil, err
	}
	tasks, err := r.history.Tasks(ctx, filter)
	completeSummaries(tasks)
	return tasks, err
}

// completeSummaries fills in the fields that only lists have.
func completeSummaries(tasks []task.Summary) {
	for i, t := range tasks {
		if json.Valid(t.InputStart) {
			tasks[i].Input = t.InputStart
		}
		if t.ErrorCode != "" {
			tasks[i].Error = &script.Error{Code: t.ErrorCode, Message: t.Message}
		}
	}
}

// Report returns a task's report, without the content of its files.
func (r *Runner) Report(ctx context.Context, id string) (*task.Report, error) {
	return r.history.Report(ctx, id)
}

// LoadAttachments adds the content of a report's files and evidence.
func (r *Runner) LoadAttachments(ctx context.Context, report *task.Report) (err error) {
	for i, f := range report.Attachments() {
		if f.Content, err = r.history.Attachment(ctx, report.TaskID, i); err != nil {
			return err
		}
	}
	return nil
}

// Await returns a task's report once it has ended, or as it stands after wait.
func (r *Runner) Await(ctx context.Context, id string, wait time.Duration) (*task.Report, error) {
	deadline := time.Now().Add(wait)
	ended, stopListening := r.endSignal.listen(id)
	defer stopListening()
	for pause := 10 * time.Millisecond; ; pause = min(pause*3/2, 250*time.Millisecond) { // for a task of another process
		summary, err := r.history.TaskSummary(ctx, id)
		if err != nil {
			return nil, err
		}
		if summary.Status.Ended() || !time.Now().Before(deadline) {
			return r.Report(ctx, id)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-ended:
		case <-time.After(min(pause, time.Until(deadline))):
		}
	}
}

// BlockedAt returns the page on which a profile was last turned away, or "".
func (r *Runner) BlockedAt(ctx context.Context, name string) (string, error) {
	blocked, err := r.history.Tasks(ctx, store.TaskFilter{Profile: name, Status: task.Failed, ErrorCode: script.CodeBlocked, Limit: 1})
	if err != nil || len(blocked) == 0 {
		return "", err
	}
	report, err := r.history.Report(ctx, blocked[0].TaskID)
	switch {
	case err != nil:
		return "", err
	case report.Page != nil:
		return report.Page.URL, nil
	case blocked[0].Site != "":
		return "https://" + blocked[0].Site + "/", nil
	default:
		return "", nil
	}
}

// CountTasks counts the tasks of all processes that have a status.
func (r *Runner) CountTasks(ctx context.Context, status task.Status) (int, error) {
	return r.history.CountTasks(ctx, status)
}

// Attachment returns the content of one of [task.Report.Attachments].
func (r *Runner) Attachment(ctx context.Context, taskID string, index int) ([]byte, error) {
	return r.history.Attachment(ctx, taskID, index)
}
