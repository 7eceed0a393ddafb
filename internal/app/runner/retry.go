package runner

import (
	"context"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// TaskParams returns what a task was asked to do.
func (r *Runner) TaskParams(ctx context.Context, id string) (task.Params, error) {
	t, err := r.history.Task(ctx, id)
	if err != nil {
		return task.Params{}, err
	}
	return t.Params, nil
}

// ProgramOf returns a task's program as it ran, and a redactor that knows the secrets of its input and preset.
func (r *Runner) ProgramOf(ctx context.Context, id string) (*scripts.Program, *redact.Redactor, error) {
	t, err := r.history.Task(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	program, err := r.scripts.Pinned(ctx, t.Code, t.ScriptID, t.Params.FileName)
	if err != nil {
		return nil, nil, err
	}
	call, _ := bindParams(program, t.Params)
	if call == nil { // the task may have failed on its input
		return program, redact.New(), nil
	}
	return program, redactorOf(call), nil
}

// noteSetup records that this process's settings are the ones to repeat.
func (r *Runner) noteSetup(params *task.Params) {
	params.Setup, params.Format1Flags = new(r.config.Setup), nil
}

var errMapped = refusal.New("it was run with a host map, which the service would not repeat: run it again where it was started")

// checkHostMap keeps the service from sending to the real site what had been sent elsewhere.
func (r *Runner) checkHostMap(params task.Params) error {
	if params.Format1Flags["host-map"] != nil {
		return errMapped
	}
	if params.Setup == nil {
		return nil
	}
	for host, address := range params.Setup.HostMap {
		if r.config.Setup.HostMap[host] != address {
			return errMapped
		}
	}
	return nil
}

// Again returns a request for a new task like an ended one. An installed script and a preset
// are taken as they are now, since fixing one of them is the usual reason to try again.
// The task of a batch's row becomes that row's next attempt.
func (r *Runner) Again(ctx context.Context, id string) (Request, error) {
	if err := r.reapExpired(ctx, store.Scope{TaskID: id}); err != nil {
		return Request{}, err
	}
	old, err := r.history.Task(ctx, id)
	if err != nil {
		return Request{}, err
	}
	if !old.Status.Ended() {
		return Request{}, refusal.Errorf("task %s is still %s: wait for it, or cancel it first", id, old.Status)
	}
	if old.Source == task.MCP && old.ScriptID == "" {
		return Request{}, refusal.Errorf("task %s is an AI client's try of a script that you have not approved: install its draft, and run that", id)
	}
	req := Request{Params: old.Params, Files: r.filesOf(old), Source: task.Manual}
	if old.BatchID != "" {
		req.Source, req.rowAttempt = task.Batch, old.Header
	}
	if old.ScriptID == "" {
		req.Program, err = r.scripts.Pinned(ctx, old.Code, "", old.Params.FileName)
	} else {
		req.Program, err = r.scripts.StillInstalled(ctx, old.ScriptID, old.Script)
	}
	return req, err
}

// addTask stores a task. For the retry of a row it also takes the row, so that nobody else runs that.
func addTask(ctx context.Context, tx *store.Tx, pending *PendingTask, owner string) error {
	if pending.rowAttempt.TaskID != "" {
		if err := takeRow(ctx, tx, pending); err != nil {
			return err
		}
	}
	return tx.AddTask(ctx, pending.Stored, owner)
}

func takeRow(ctx context.Context, tx *store.Tx, pending *PendingTask) error {
	old := pending.rowAttempt
	b, err := tx.LockBatch(ctx, old.BatchID)
	if err != nil {
		return err
	}
	row, err := tx.RowState(ctx, old.BatchID, old.Row)
	if err != nil {
		return err
	}
	// Ids sort by time. The row's is older than the task's if that task never began.
	if row.State == store.RowActive || row.TaskID > old.TaskID {
		return refusal.Errorf("row %d has been run again since, as task %s: look at that task, and retry it if you need to", row.Number, row.TaskID)
	}
	if err := tx.StartRow(ctx, pending.Stored.Summary); err != nil {
		return err
	}
	return tx.SaveBatch(ctx, b) // so that a page from before is seen to be stale
}
