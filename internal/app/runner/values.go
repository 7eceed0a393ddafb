package runner

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// valuesOf reads what the task's script has kept. A test starts with nothing, and keeps nothing.
func (r *Runner) valuesOf(ctx context.Context, pending *PendingTask) (executor.Values, error) {
	program := pending.program
	if !program.KeepsValues() || pending.trial != nil {
		return executor.Values{}, nil
	}
	owner := store.ValueOwner{ScriptID: scripts.IDOf(program.Script), Profile: pending.Stored.Profile, Installed: program.ID != ""}
	if _, err := r.store.Vault(ctx); err != nil { // a wrong key must show before the script acts
		return executor.Values{}, err
	}
	stored, err := r.store.OwnValues(ctx, owner)
	if err != nil {
		return executor.Values{}, err
	}
	values := executor.Values{Stored: make(map[string]json.RawMessage, len(stored))}
	for _, v := range stored {
		values.Stored[v.Key] = v.Value
	}
	redactor := redactorOf(pending.call)
	values.Save = func(saving context.Context, changes map[string]json.RawMessage) error {
		list := withMasks(redactor, changes)
		if err := r.throughOutage(saving, func(ctx context.Context) error { return r.store.ChangeValues(ctx, owner, list) }); err != nil {
			return task.Failure(err)
		}
		return nil
	}
	return values, nil
}

func redactorOf(call *script.Call) *redact.Redactor {
	return redact.New(call.Secrets()...).WithFields(call.SecretFields()...)
}

// withMasks masks now, since only the task that sets a value knows its secrets.
func withMasks(redactor *redact.Redactor, changes map[string]json.RawMessage) (list []store.ScriptValue) {
	for key, value := range changes {
		v := store.ScriptValue{Key: key, Value: value}
		if value != nil {
			if masked := (store.ScriptValue{Key: redactor.Text(key), Value: redactor.JSON(value)}); masked.Key != key || !bytes.Equal(masked.Value, value) {
				v.Masked = &masked
			}
		}
		list = append(list, v)
	}
	return list
}
