package runner

import (
	"context"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// TaskFlags returns the flags with which a command ran a task.
func (r *Runner) TaskFlags(ctx context.Context, id string) (map[string][]string, error) {
	t, err := r.history.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	return t.Params.Flags, nil
}

// errMapped keeps the service from sending to the real site what a command had sent elsewhere.
var errMapped = refusal.New("it was run with a host map, which the service would not repeat: run it again where it was started")

// Again returns a request for a new task like an ended one. An installed script and a preset
// are taken as they are now, since fixing one of them is the usual reason to try again.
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
	req := Request{Params: old.Params, Source: task.Manual}
	if old.ScriptID == "" {
		req.Program, err = r.scripts.Pinned(ctx, old.Code, "", old.Params.FileName)
	} else {
		req.Program, err = r.scripts.StillInstalled(ctx, old.ScriptID, old.Script)
	}
	return req, err
}
