package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const filesBody = script.MaxInputFilesSize + paramsBody

func (a *API) addUploads() {
	handle(a, route{id: "uploadTask", at: "POST /tasks/upload", summary: "Queue a task whose input has files", status: http.StatusAccepted, maxBody: filesBody}, a.uploadTask)
	handle(a, route{id: "uploadSchedule", at: "POST /schedules/upload", summary: "Add a schedule with a sheet, or whose input has files", status: http.StatusCreated, maxBody: uploadBody}, a.uploadSchedule)
}

// withFiles is a request, and the files that its input names.
type withFiles[T any] struct {
	Request T               `form:"request" contentType:"application/json" required:"true"`
	Files   []huma.FormFile `form:"files" required:"false" doc:"A field with format \"file\" holds the name of one of these."`
}

func (a *API) uploadTask(ctx context.Context, in *struct {
	Key     string `header:"Idempotency-Key" doc:"Makes a repeat of this request return the first one's task."`
	RawBody huma.MultipartFormFiles[withFiles[Params]]
},
) (*task.Report, error) {
	uploads, err := readUploads(in.RawBody.Data().Files)
	if err != nil {
		return nil, err
	}
	return a.submit(ctx, in.RawBody.Data().Request, uploads, in.Key)
}

// scheduleUpload is a new schedule, and how its sheet is read.
type scheduleUpload struct {
	NewSchedule
	SheetOptions
}

func (a *API) uploadSchedule(ctx context.Context, in *struct {
	RawBody huma.MultipartFormFiles[struct {
		Request scheduleUpload  `form:"request" contentType:"application/json" required:"true"`
		File    huma.FormFile   `form:"file" required:"false" doc:"A sheet, which makes each run a batch."`
		Files   []huma.FormFile `form:"files" required:"false" doc:"A field with format \"file\" holds the name of one of these."`
	}]
},
) (schedules.Schedule, error) {
	form := in.RawBody.Data()
	uploads, err := readUploads(form.Files)
	if err != nil {
		return schedules.Schedule{}, err
	}
	var rows *schedules.Sheet
	if form.File.IsSet {
		defer form.File.Close()
		rows = &schedules.Sheet{}
		if err := form.Request.apply(rows, form.File, uploads); err != nil {
			return schedules.Schedule{}, err
		}
	}
	return a.schedule(ctx, form.Request.NewSchedule, uploads, rows)
}

func readUploads(files []huma.FormFile) (runner.Uploads, error) {
	defer func() {
		for _, file := range files {
			_ = file.Close()
		}
	}()
	uploads := runner.Uploads{}
	for _, file := range files {
		if err := uploads.Add(file.Filename, file); err != nil {
			return nil, err
		}
	}
	return uploads, nil
}
