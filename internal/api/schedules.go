package api

import (
	"context"
	"net/http"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/task"
)

func (a *API) addSchedules() {
	handleList(a, route{id: "listSchedules", at: "GET /schedules", summary: "List the schedules, the oldest first"},
		a.app.Schedules.List, func(s schedules.Schedule) string { return s.ID })
	handle(a, route{id: "addSchedule", at: "POST /schedules", summary: "Add a schedule", status: http.StatusCreated, maxBody: paramsBody}, a.addSchedule)
	handle(a, route{id: "previewSchedule", at: "POST /schedules/preview", summary: "Show when a rule would fire"}, a.previewSchedule)
	handleOne(a, route{id: "getSchedule", at: "GET /schedules/{id}", summary: "Get a schedule, by its id or name"}, a.app.Schedules.Get)
	handle(a, route{id: "setSchedule", at: "PATCH /schedules/{id}", summary: "Change a schedule; what is left out stays", maxBody: paramsBody}, a.setSchedule)
	handle(a, route{id: "setScheduleSheet", at: "PUT /schedules/{id}/sheet", summary: "Give a schedule a sheet, or replace it", maxBody: uploadBody, multipart: true}, a.setScheduleSheet)
	handle(a, route{id: "listScheduleRuns", at: "GET /schedules/{id}/runs", summary: "List a schedule's runs, the newest first"}, a.listScheduleRuns)
	handle(a, route{id: "listRunChanges", at: "GET /schedules/{id}/runs/{run}/changes", summary: "List all that changed in a run"}, a.listRunChanges)
	handleOne(a, route{id: "pauseSchedule", at: "POST /schedules/{id}/pause", summary: "Stop a schedule from firing"}, a.app.Schedules.Pause)
	handleOne(a, route{id: "resumeSchedule", at: "POST /schedules/{id}/resume", summary: "Let a schedule fire from now on"}, a.app.Schedules.Resume)
	handleOne(a, route{id: "runSchedule", at: "POST /schedules/{id}/run", summary: "Queue a schedule's task now", status: http.StatusAccepted}, a.app.Schedules.Run)
	handleSilent(a, route{id: "removeSchedule", at: "DELETE /schedules/{id}", summary: "Remove a schedule"}, func(ctx context.Context, id string) error {
		_, err := a.app.Schedules.Remove(ctx, id)
		return err
	})
}

// NewSchedule is exported because huma sees no other embedded type.
type NewSchedule struct {
	Params
	Name        string       `json:"name,omitempty"`
	Cron        string       `json:"cron,omitempty" example:"0 9 * * 1-5" doc:"Five-field cron, @daily and similar, or @every 90s."`
	At          string       `json:"at,omitempty" doc:"In place of cron, one date and time."`
	Timezone    string       `json:"timezone,omitempty" example:"Asia/Shanghai" doc:"Default: the server's."`
	Attach      sheet.Format `json:"attach,omitempty" enum:"xlsx,csv" doc:"Adds the export to each notification."`
	OnlyChanges bool         `json:"onlyChanges,omitempty" doc:"Notify only of the first run, of failures and of changes."`
	Key         string       `json:"key,omitempty" doc:"The field that pairs the records of a list."`
	Ignore      []string     `json:"ignore,omitempty" doc:"Fields whose changes do not count."`
}

func (a *API) addSchedule(ctx context.Context, in *struct{ Body NewSchedule }) (schedules.Schedule, error) {
	return a.schedule(ctx, in.Body, nil, nil)
}

func (a *API) schedule(ctx context.Context, s NewSchedule, uploads runner.Uploads, rows *schedules.Sheet) (schedules.Schedule, error) {
	params, err := s.decode()
	if err != nil {
		return schedules.Schedule{}, err
	}
	return a.app.Schedules.Add(ctx, schedules.ScheduleRequest{
		Script: s.Script, Params: params, Files: uploads, Sheet: rows, Name: s.Name, Cron: s.Cron, At: s.At, Timezone: s.Timezone,
		Attach: s.Attach, OnlyChanges: s.OnlyChanges, Rules: changes.Rules{Key: s.Key, Ignore: s.Ignore},
	})
}

type scheduleRule struct {
	Cron     string `json:"cron" doc:"A rule that repeats, or @at TIME."`
	Timezone string `json:"timezone,omitempty"`
	Count    int    `json:"count,omitempty" default:"5"`
}

func (a *API) previewSchedule(_ context.Context, in *struct{ Body scheduleRule }) (schedules.SchedulePreview, error) {
	return a.app.Schedules.Preview(in.Body.Cron, in.Body.Timezone, in.Body.Count)
}

func (a *API) listScheduleRuns(ctx context.Context, in *struct {
	ID string `path:"id"`
	Paging
},
) (page[schedules.Run], error) {
	runs, err := a.app.Schedules.Runs(ctx, in.ID, in.Cursor, in.Limit)
	return pageOf(runs, in.Paging, func(r schedules.Run) string { return r.ID }), err
}

func (a *API) listRunChanges(ctx context.Context, in *struct {
	ID  string `path:"id"`
	Run string `path:"run"`
},
) (task.List[changes.Change], error) {
	return a.app.Schedules.Changes(ctx, in.ID, in.Run)
}
