package api

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/web"
)

type scheduleChange struct {
	Name        *string         `json:"name,omitempty"`
	Cron        string          `json:"cron,omitempty"`
	At          string          `json:"at,omitempty"`
	Timezone    *string         `json:"timezone,omitempty"`
	Tool        *string         `json:"tool,omitempty"`
	Input       json.RawMessage `json:"input,omitempty" doc:"Replaces the whole input."`
	Preset      *string         `json:"preset,omitempty"`
	Variables   json.RawMessage `json:"variables,omitempty"`
	Profile     *string         `json:"profile,omitempty"`
	URL         *string         `json:"url,omitempty"`
	Attach      *sheet.Format   `json:"attach,omitempty" doc:"xlsx, csv, or empty for none."`
	OnlyChanges *bool           `json:"onlyChanges,omitempty"`
	Key         *string         `json:"key,omitempty"`
	Ignore      *[]string       `json:"ignore,omitempty"`
	NoSheet     bool            `json:"noSheet,omitempty" doc:"Removes the sheet, so that each run is one task."`
}

func setIfGiven[T any](into, given *T) {
	if given != nil {
		*into = *given
	}
}

func (c scheduleChange) apply(req *schedules.ScheduleRequest) error {
	if c.Cron != "" || c.At != "" {
		req.Cron, req.At = c.Cron, c.At
	}
	if input := unlessNull(c.Input); input != nil {
		req.Input = input
	}
	if variables := unlessNull(c.Variables); variables != nil {
		if orZero(c.Preset) != "" {
			return refusal.New("variables stand in for a preset: give one of the two")
		}
		req.Preset, req.Variables = "", variables
	} else if c.Preset != nil {
		req.Preset, req.Variables = *c.Preset, nil
	}
	if c.NoSheet {
		req.Sheet = nil
	}
	setIfGiven(&req.Name, c.Name)
	setIfGiven(&req.Timezone, c.Timezone)
	setIfGiven(&req.Tool, c.Tool)
	setIfGiven(&req.Profile, c.Profile)
	setIfGiven(&req.URL, c.URL)
	setIfGiven(&req.Attach, c.Attach)
	setIfGiven(&req.OnlyChanges, c.OnlyChanges)
	setIfGiven(&req.Key, c.Key)
	setIfGiven(&req.Ignore, c.Ignore)
	return nil
}

func (a *API) setSchedule(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Body scheduleChange
},
) (schedules.Schedule, error) {
	return a.app.Schedules.Set(ctx, in.ID, in.Body.apply)
}

// SheetOptions say how a schedule's sheet is read and run. It is exported because huma sees no other embedded type.
type SheetOptions struct {
	Pace
	Field         string           `json:"field,omitempty" doc:"Makes the file a list of this field's values, one a line."`
	Encoding      string           `json:"encoding,omitempty" example:"gb18030"`
	Sheet         string           `json:"sheet,omitempty"`
	HiddenRows    sheet.HiddenRows `json:"hiddenRows,omitempty" enum:"skip,run" doc:"Without it, a sheet with hidden rows is refused."`
	ProfileColumn string           `json:"profileColumn,omitempty" doc:"The heading of the column that names each row's profile, or none if no column does."`
}

// apply keeps the sheet's pace unless another is given.
func (o SheetOptions) apply(rows *schedules.Sheet, file huma.FormFile, uploads runner.Uploads) error {
	pace, err := o.decode()
	rows.File = runner.File{Name: web.SafeName(file.Filename), Content: file, Field: o.Field, Encoding: o.Encoding, Sheet: o.Sheet, HiddenRows: o.HiddenRows, ProfileColumn: o.ProfileColumn}
	rows.RowFiles, rows.Concurrency = runner.WithFallback(uploads, rows.RowFiles), cmp.Or(pace.Concurrency, rows.Concurrency)
	setIfGiven(&rows.Delay, pace.Delay)
	return err
}

func (a *API) setScheduleSheet(ctx context.Context, in *struct {
	ID      string `path:"id"`
	RawBody huma.MultipartFormFiles[struct {
		Request SheetOptions    `form:"request" contentType:"application/json" required:"false"`
		File    huma.FormFile   `form:"file" required:"true" doc:"CSV, TSV, xlsx, JSON, JSON Lines or plain text."`
		Files   []huma.FormFile `form:"files" required:"false" doc:"A cell of a field with format \"file\" holds the name of one of these."`
	}]
},
) (schedules.Schedule, error) {
	form := in.RawBody.Data()
	defer form.File.Close()
	uploads, err := readUploads(form.Files)
	if err != nil {
		return schedules.Schedule{}, err
	}
	return a.app.Schedules.Set(ctx, in.ID, func(req *schedules.ScheduleRequest) error {
		req.Sheet, req.Files = cmp.Or(req.Sheet, &schedules.Sheet{}), runner.WithFallback(uploads, req.Files)
		return form.Request.apply(req.Sheet, form.File, uploads)
	})
}
