package authoring

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// EditParams are what a change to an installed script is tried with.
type EditParams struct {
	// TaskID, if set, is the earlier task from which the rest began. It supplies the masked values and the files of Input.
	TaskID                string
	Tool, Preset, Profile string
	Input                 json.RawMessage
}

// earlierTask is the task with which a try begins.
type earlierTask struct {
	report *task.Report
	params task.Params
	// given is the input as the user gave it, and shown the same fields, masked.
	given, shown map[string]json.RawMessage
}

func (m *Manager) earlierTask(ctx context.Context, scriptID, taskID string) (t earlierTask, err error) {
	if t.report, err = m.runner.Report(ctx, taskID); err != nil {
		return t, err
	}
	if t.report.ScriptID != scriptID {
		return t, refusal.Errorf("task %s belongs to another script", taskID)
	}
	if t.params, err = m.runner.TaskParams(ctx, taskID); err != nil {
		return t, err
	}
	var masked map[string]json.RawMessage
	// A task may have had no input, or one that was refused. It then has no fields.
	_, _ = json.Unmarshal(t.params.Input, &t.given), json.Unmarshal(t.report.Input, &masked)
	t.shown = map[string]json.RawMessage{}
	for name := range t.given {
		if value, found := masked[name]; found {
			t.shown[name] = value
		}
	}
	return t, nil
}

// EditDefaults returns the parameters of one of a script's tasks, masked. With no taskID, it takes the latest task, if there is one.
func (m *Manager) EditDefaults(ctx context.Context, scriptID, taskID string) (EditParams, error) {
	if taskID == "" {
		latest, err := m.runner.Tasks(ctx, store.TaskFilter{Script: scriptID, Limit: 1})
		if err != nil || len(latest) == 0 {
			return EditParams{Input: json.RawMessage("{}")}, err
		}
		taskID = latest[0].TaskID
	}
	t, err := m.earlierTask(ctx, scriptID, taskID)
	if err != nil {
		return EditParams{}, err
	}
	input, err := plainjson.Marshal(t.shown)
	return EditParams{TaskID: taskID, Tool: t.params.Tool, Preset: t.params.Preset, Profile: t.params.Profile, Input: input}, err
}

// TryEdit runs an installed script once with other source, and saves no source. It is a task like any other of that
// script, with its stored values, so that it does not write again what the script has already written.
func (m *Manager) TryEdit(ctx context.Context, idOrName string, source []byte, p EditParams) (Tried, error) {
	program, err := m.scripts.Edited(ctx, idOrName, source)
	if err != nil {
		return Tried{}, err
	}
	req := runner.Request{Program: program, Source: task.Manual, Files: runner.Uploads{}, Params: task.Params{Input: p.Input, Preset: p.Preset, Profile: p.Profile}}
	if len(program.Tools) > 1 { // else the change may have renamed it
		req.Tool = p.Tool
	}
	if p.TaskID != "" {
		t, err := m.earlierTask(ctx, program.ID, p.TaskID)
		if err != nil {
			return Tried{}, err
		}
		if req.Input, err = t.unmask(p.Input); err != nil {
			return Tried{}, err
		}
		req.Files = m.runner.KeptFiles(t.report.TaskID, t.report.BatchID)
		if t.params.Preset == "" { // they stood in for one
			req.Variables = t.params.Variables
		}
		req.Today, req.Timezone, req.Literal, req.URL = t.params.Today, t.params.Timezone, t.params.Literal, t.params.URL
	}
	report, err := m.runner.Run(ctx, req, runner.Watcher{})
	if err != nil {
		return Tried{}, err
	}
	return Tried{Problems: program.Problems, Report: report, Line: failedLine(report.Error, program.FileName)}, nil
}

// unmask gives each field that is still as it was shown the value that the task had.
func (t earlierTask) unmask(input json.RawMessage) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(input, &fields) != nil || fields == nil {
		return input, nil //nolint:nilerr // the runner says what is wrong with it
	}
	for name, value := range fields {
		if shown, found := t.shown[name]; found && compact(shown) == compact(value) {
			fields[name] = t.given[name]
		}
	}
	return plainjson.Marshal(fields)
}

func compact(value json.RawMessage) string {
	var out bytes.Buffer
	_ = json.Compact(&out, value) // it was read from JSON
	return out.String()
}
