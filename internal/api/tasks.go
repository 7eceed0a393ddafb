package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/web"
	"github.com/feedwright/feedwright/script"
)

const (
	longestWait = 5 * time.Minute
	// paramsBody has room for input and variables.
	paramsBody = 2*script.MaxInputSize + smallBody
)

func (a *API) addTasks() {
	handle(a, route{id: "submitTask", at: "POST /tasks", summary: "Queue a task", status: http.StatusAccepted, maxBody: paramsBody}, a.submitTask)
	handle(a, route{id: "listTasks", at: "GET /tasks", summary: "List tasks, the newest first"}, a.listTasks)
	handle(a, route{id: "getTask", at: "GET /tasks/{id}", summary: "Get a task's report, or wait for it"}, a.getTask)
	handle(a, route{id: "cancelTask", at: "POST /tasks/{id}/cancel", summary: "Cancel a task"},
		func(ctx context.Context, in *byID) (*task.Report, error) {
			return linked(a.app.Runner.Cancel(ctx, in.ID))
		})
	handle(a, route{id: "retryTask", at: "POST /tasks/{id}/retry", summary: "Queue a new task like an ended one", status: http.StatusAccepted}, a.retryTask)
	handleStream(a, route{id: "exportTask", at: "GET /tasks/{id}/export", summary: "Download a task's result as a table"}, web.MediaType, exporting("task", a.app.Runner.Export))
	handle(a, route{id: "pruneTasks", at: "POST /tasks/prune", summary: "Remove the ended tasks that the settings do not keep"}, a.pruneTasks)
}

// Params are the part of [task.Params] that a client may set. It is exported because huma sees no other embedded type.
type Params struct {
	Script    string          `json:"script" minLength:"1" doc:"An installed script's id or name."`
	Tool      string          `json:"tool,omitempty" doc:"May be left out if the script has only one."`
	Input     json.RawMessage `json:"input,omitempty"`
	Preset    string          `json:"preset,omitempty"`
	Variables json.RawMessage `json:"variables,omitempty" doc:"Values in place of a preset."`
	Profile   string          `json:"profile,omitempty"`
	URL       string          `json:"url,omitempty" doc:"A page to open in place of the script's entry URL."`
	Timeout   string          `json:"timeout,omitempty" example:"5m"`
	Strict    bool            `json:"strict,omitempty" doc:"Fail a task that ends with warnings."`
}

func (t Params) decode() (task.Params, error) {
	if max(len(t.Input), len(t.Variables)) > script.MaxInputSize {
		return task.Params{}, refuse(http.StatusRequestEntityTooLarge,
			fmt.Sprintf("input and variables each have a limit of %d MiB: split the work into several tasks", script.MaxInputSize>>20))
	}
	if t.Preset != "" && unlessNull(t.Variables) != nil {
		return task.Params{}, refusal.New("variables stand in for a preset: give one of the two")
	}
	timeout, err := parseDuration("timeout", t.Timeout)
	return task.Params{
		Tool: t.Tool, Input: unlessNull(t.Input), Variables: unlessNull(t.Variables), Preset: t.Preset, Profile: t.Profile,
		URL: t.URL, Timeout: timeout, Strict: t.Strict,
	}, err
}

// unlessNull serves the clients that send null for what they leave out.
func unlessNull(value json.RawMessage) json.RawMessage {
	if string(value) == "null" {
		return nil
	}
	return value
}

func (a *API) submitTask(ctx context.Context, in *struct {
	Key  string `header:"Idempotency-Key" doc:"Makes a repeat of this request return the first one's task."`
	Body Params
},
) (*task.Report, error) {
	return a.submit(ctx, in.Body, nil, in.Key)
}

func (a *API) submit(ctx context.Context, asked Params, uploads runner.Uploads, key string) (*task.Report, error) {
	params, err := asked.decode()
	if err != nil {
		return nil, err
	}
	return linked(a.app.Runner.Submit(ctx, runner.Submission{Script: asked.Script, Params: params, Uploads: uploads, Source: task.Manual, Key: key}))
}

func (a *API) retryTask(ctx context.Context, in *struct {
	ID      string `path:"id"`
	Key     string `header:"Idempotency-Key" doc:"Makes a repeat of this request return the first one's task."`
	Profile string `query:"profile" doc:"A profile in place of the task's."`
},
) (*task.Report, error) {
	return linked(a.app.Runner.SubmitAgain(ctx, in.ID, in.Profile, in.Key))
}

type taskQuery struct {
	Paging
	Status   task.Status `query:"status" enum:"queued,running,succeeded,failed,cancelled"`
	Source   task.Source `query:"source" enum:"manual,batch,scheduled,mcp"`
	Code     script.Code `query:"errorCode"`
	Script   string      `query:"script"`
	Tool     string      `query:"tool"`
	Profile  string      `query:"profile"`
	Batch    string      `query:"batchId"`
	Schedule string      `query:"scheduleId"`
	Search   string      `query:"search" doc:"A part of the input, the message, the script's name or the id."`
	Since    time.Time   `query:"since"`
}

func (a *API) listTasks(ctx context.Context, q *taskQuery) (page[task.Summary], error) {
	tasks, err := a.app.Runner.Tasks(ctx, store.TaskFilter{
		Status: q.Status, Source: q.Source, ErrorCode: q.Code, Script: q.Script, Tool: q.Tool, Profile: q.Profile,
		BatchID: q.Batch, ScheduleID: q.Schedule, Search: q.Search, Since: q.Since, Before: q.Cursor, Limit: q.Limit,
	})
	return pageOf(tasks, q.Paging, func(s task.Summary) string { return s.TaskID }), err
}

func (a *API) getTask(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Wait string `query:"wait" example:"30s" doc:"Answer when the task ends, or after this long: five minutes at most."`
},
) (*task.Report, error) {
	wait, err := parseDuration("wait", in.Wait)
	if err != nil {
		return nil, err
	}
	waiting, stop := a.whileWaiting(ctx)
	defer stop()
	report, err := a.app.Runner.Await(waiting, in.ID, min(wait, longestWait))
	if err != nil && waiting.Err() != nil {
		report, err = a.app.Runner.Report(ctx, in.ID)
	}
	return linked(report, err)
}

type pruned struct {
	Removed int `json:"removed"`
}

func (a *API) pruneTasks(ctx context.Context, _ *struct{}) (pruned, error) {
	removed, err := a.app.Runner.Prune(ctx)
	return pruned{removed}, err
}
