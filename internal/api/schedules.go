package api

import (
	"context"
	"net/http"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
)

func (a *API) addSchedules() {
	handleList(a, route{id: "listSchedules", at: "GET /schedules", summary: "List the schedules, the oldest first"},
		a.app.Schedules.List, func(s schedules.Schedule) string { return s.ID })
	handle(a, route{id: "addSchedule", at: "POST /schedules", summary: "Add a schedule", status: http.StatusCreated, maxBody: paramsBody}, a.addSchedule)
	handle(a, route{id: "previewSchedule", at: "POST /schedules/preview", summary: "Show when a rule would fire"}, a.previewSchedule)
	handleOne(a, route{id: "getSchedule", at: "GET /schedules/{id}", summary: "Get a schedule, by its id or name"}, a.app.Schedules.Get)
	handleOne(a, route{id: "pauseSchedule", at: "POST /schedules/{id}/pause", summary: "Stop a schedule from firing"}, a.app.Schedules.Pause)
	handleOne(a, route{id: "resumeSchedule", at: "POST /schedules/{id}/resume", summary: "Let a schedule fire from now on"}, a.app.Schedules.Resume)
	handleOne(a, route{id: "runSchedule", at: "POST /schedules/{id}/run", summary: "Queue a schedule's task now", status: http.StatusAccepted}, a.app.Schedules.Run)
	handleSilent(a, route{id: "removeSchedule", at: "DELETE /schedules/{id}", summary: "Remove a schedule"}, func(ctx context.Context, id string) error {
		_, err := a.app.Schedules.Remove(ctx, id)
		return err
	})
}

type newSchedule struct {
	Params
	Name     string `json:"name,omitempty"`
	Cron     string `json:"cron,omitempty" example:"0 9 * * 1-5" doc:"Five-field cron, @daily and similar, or @every 90s."`
	At       string `json:"at,omitempty" doc:"In place of cron, one date and time."`
	Timezone string `json:"timezone,omitempty" example:"Asia/Shanghai" doc:"Default: the server's."`
}

func (a *API) addSchedule(ctx context.Context, in *struct{ Body newSchedule }) (schedules.Schedule, error) {
	return a.schedule(ctx, in.Body, nil)
}

func (a *API) schedule(ctx context.Context, s newSchedule, uploads runner.Uploads) (schedules.Schedule, error) {
	params, err := s.decode()
	if err != nil {
		return schedules.Schedule{}, err
	}
	return a.app.Schedules.Add(ctx, schedules.ScheduleRequest{Script: s.Script, Params: params, Files: uploads, Name: s.Name, Cron: s.Cron, At: s.At, Timezone: s.Timezone})
}

type scheduleRule struct {
	Cron     string `json:"cron" doc:"A rule that repeats, or @at TIME."`
	Timezone string `json:"timezone,omitempty"`
	Count    int    `json:"count,omitempty" default:"5"`
}

func (a *API) previewSchedule(_ context.Context, in *struct{ Body scheduleRule }) (schedules.SchedulePreview, error) {
	return a.app.Schedules.Preview(in.Body.Cron, in.Body.Timezone, in.Body.Count)
}
