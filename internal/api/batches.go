package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/web"
	"github.com/feedwright/feedwright/script"
)

const (
	linesBody  = 16<<20 + paramsBody
	uploadBody = sheet.MaxSize + paramsBody
)

func (a *API) addBatches() {
	handle(a, route{id: "createBatch", at: "POST /batches", summary: "Start a batch with a task for each line", status: http.StatusAccepted, maxBody: linesBody},
		fromLines(a, a.app.Batches.Create))
	handle(a, route{id: "previewBatch", at: "POST /batches/preview", summary: "Check lines, and run nothing", maxBody: linesBody},
		fromLines(a, a.app.Batches.Preview))
	handle(a, route{id: "uploadBatch", at: "POST /batches/upload", summary: "Start a batch with a task for each row of a file", status: http.StatusAccepted, maxBody: uploadBody, multipart: true},
		fromUpload(a, a.app.Batches.Create))
	handle(a, route{id: "previewUpload", at: "POST /batches/upload/preview", summary: "Check a file, and run nothing", maxBody: uploadBody, multipart: true},
		fromUpload(a, a.app.Batches.Preview))
	handle(a, route{id: "createBatchFromTask", at: "POST /batches/from-task", summary: "Start a batch with a task for each record of a task's list", status: http.StatusAccepted, maxBody: paramsBody},
		fromTask(a, a.app.Batches.Create))
	handle(a, route{id: "previewBatchFromTask", at: "POST /batches/from-task/preview", summary: "Check a task's list, and run nothing", maxBody: paramsBody},
		fromTask(a, a.app.Batches.Preview))
	handle(a, route{id: "listBatches", at: "GET /batches", summary: "List batches, the newest first"}, a.listBatches)
	handleOne(a, route{id: "getBatch", at: "GET /batches/{id}", summary: "Get where a batch stands"}, a.app.Batches.Get)
	handle(a, route{id: "listBatchRows", at: "GET /batches/{id}/rows", summary: "List a batch's rows"}, a.listBatchRows)
	handleOne(a, route{id: "stopBatch", at: "POST /batches/{id}/stop", summary: "Start no more of a batch's rows"},
		func(ctx context.Context, id string) (*runner.Batch, error) {
			return a.app.Batches.Stop(ctx, id)
		})
	handle(a, route{id: "resumeBatch", at: "POST /batches/{id}/resume", summary: "Run the rows that never began"}, a.resumeBatch)
	handleStream(a, route{id: "exportBatch", at: "GET /batches/{id}/export", summary: "Download the table with each row's result"}, web.MediaType, exporting("batch", a.app.Batches.Export))
}

// Pace is how fast a batch goes. It is exported because huma sees no other embedded type.
type Pace struct {
	Concurrency int    `json:"concurrency,omitempty" doc:"How many rows run at once."`
	Delay       string `json:"delay,omitempty" example:"2s" doc:"The pause between rows."`
}

func (p Pace) decode() (runner.Pace, error) {
	pace := runner.Pace{Concurrency: p.Concurrency, Serviced: true, Notify: true}
	delay, err := parseDuration("delay", p.Delay)
	if p.Delay != "" {
		pace.Delay = &delay
	}
	return pace, err
}

func (a *API) batchRequest(ctx context.Context, params Params, pace Pace, file runner.File) (req runner.BatchRequest, err error) {
	req.File = file
	if req.Params, err = params.decode(); err != nil {
		return req, err
	}
	if req.Pace, err = pace.decode(); err != nil {
		return req, err
	}
	req.Program, err = a.app.Scripts.Installed(ctx, params.Script)
	return req, err
}

type batchLines struct {
	Params
	Pace
	Field string   `json:"field" minLength:"1" doc:"The input field that each line fills."`
	Lines []string `json:"lines" minItems:"1" nullable:"false"`
}

type linesForm struct {
	Key  string `header:"Idempotency-Key" doc:"Makes a repeat of this request return the first one's batch."`
	Body batchLines
}

func fromLines[O any](a *API, use func(context.Context, runner.BatchRequest) (*O, error)) func(context.Context, *linesForm) (*O, error) {
	return func(ctx context.Context, in *linesForm) (*O, error) {
		b := in.Body
		if i := slices.IndexFunc(b.Lines, func(line string) bool { return strings.ContainsAny(line, "\r\n") }); i >= 0 {
			return nil, refusal.Errorf("line %d holds a line break, and would become several tasks: upload a table for such values", i+1)
		}
		req, err := a.batchRequest(ctx, b.Params, b.Pace, runner.File{Name: "lines", Typed: true, Field: b.Field, Content: strings.NewReader(strings.Join(b.Lines, "\n"))})
		if err != nil {
			return nil, err
		}
		req.Key = in.Key
		return use(ctx, req)
	}
}

type batchFromTask struct {
	Params
	Pace
	From          string `json:"from" minLength:"1" doc:"The id of a task that has succeeded."`
	FromList      string `json:"fromList,omitempty" doc:"The list to take, if the task's data has several."`
	Field         string `json:"field,omitempty" doc:"The input field that each plain value, or each record's fromKey, fills."`
	FromKey       string `json:"fromKey,omitempty"`
	ProfileColumn string `json:"profileColumn,omitempty" doc:"The key that names each record's profile, or none if no key does."`
}

type fromTaskForm struct {
	Key  string `header:"Idempotency-Key" doc:"Makes a repeat of this request return the first one's batch."`
	Body batchFromTask
}

func fromTask[O any](a *API, use func(context.Context, runner.BatchRequest) (*O, error)) func(context.Context, *fromTaskForm) (*O, error) {
	return func(ctx context.Context, in *fromTaskForm) (*O, error) {
		b := in.Body
		req, err := a.batchRequest(ctx, b.Params, b.Pace, runner.File{
			From: runner.TaskList{TaskID: b.From, Path: b.FromList, Key: b.FromKey}, Field: b.Field, ProfileColumn: b.ProfileColumn,
		})
		if err != nil {
			return nil, err
		}
		req.Key = in.Key
		return use(ctx, req)
	}
}

type batchUpload struct {
	Params
	Pace
	Field         string           `json:"field,omitempty" doc:"Makes the file a list of this field's values, one a line."`
	Encoding      string           `json:"encoding,omitempty" example:"gb18030"`
	Sheet         string           `json:"sheet,omitempty"`
	HiddenRows    sheet.HiddenRows `json:"hiddenRows,omitempty" enum:"skip,run" doc:"Without it, a sheet with hidden rows is refused."`
	ProfileColumn string           `json:"profileColumn,omitempty" doc:"The heading of the column that names each row's profile, or none if no column does."`
}

type uploadForm struct {
	Key     string `header:"Idempotency-Key" doc:"Makes a repeat of this request return the first one's batch."`
	RawBody huma.MultipartFormFiles[struct {
		Request batchUpload     `form:"request" contentType:"application/json" required:"true"`
		File    huma.FormFile   `form:"file" required:"true" doc:"CSV, TSV, xlsx, JSON, JSON Lines or plain text."`
		Files   []huma.FormFile `form:"files" required:"false" doc:"A cell of a field with format \"file\" holds the name of one of these."`
	}]
}

func fromUpload[O any](a *API, use func(context.Context, runner.BatchRequest) (*O, error)) func(context.Context, *uploadForm) (*O, error) {
	return func(ctx context.Context, in *uploadForm) (*O, error) {
		b, file := in.RawBody.Data().Request, in.RawBody.Data().File
		defer file.Close()
		uploads, err := readUploads(in.RawBody.Data().Files)
		if err != nil {
			return nil, err
		}
		req, err := a.batchRequest(ctx, b.Params, b.Pace, runner.File{
			Name: web.SafeName(file.Filename), Content: file, Field: b.Field, Encoding: b.Encoding, Sheet: b.Sheet, HiddenRows: b.HiddenRows,
			ProfileColumn: b.ProfileColumn,
		})
		if err != nil {
			return nil, err
		}
		req.Key, req.Files, req.RowFiles = in.Key, uploads, uploads
		return use(ctx, req)
	}
}

func (a *API) listBatches(ctx context.Context, p *Paging) (page[*runner.Batch], error) {
	batches, err := a.app.Batches.List(ctx, p.Cursor, p.Limit)
	return pageOf(batches, *p, func(b *runner.Batch) string { return b.ID }), err
}

func (a *API) listBatchRows(ctx context.Context, in *struct {
	ID string `path:"id"`
	Paging
	Status []task.Status `query:"status" doc:"Any of pending, active, succeeded, failed and cancelled, with commas between."`
	Code   script.Code   `query:"errorCode"`
},
) (page[runner.BatchRow], error) {
	after, err := strconv.ParseUint("0"+in.Cursor, 10, 31)
	if err != nil {
		return page[runner.BatchRow]{}, errBadCursor
	}
	rows, err := a.app.Batches.Rows(ctx, in.ID, store.RowFilter{States: in.Status, ErrorCode: in.Code, After: int(after), Limit: in.Limit})
	return pageOf(rows, in.Paging, func(r runner.BatchRow) string { return strconv.Itoa(r.Row) }), err
}

type resumption struct {
	Pace
	RetryFailed    bool      `json:"retryFailed,omitempty" doc:"Also run the rows that failed."`
	RetryCancelled bool      `json:"retryCancelled,omitempty" doc:"Also run the rows that were cancelled."`
	Profile        string    `json:"profile,omitempty" doc:"A profile in place of the batch's."`
	IfUpdatedAt    time.Time `json:"ifUpdatedAt,omitzero" required:"false" doc:"The batch's updatedAt as you saw it. If it has changed since, nothing runs."`
}

func (a *API) resumeBatch(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Body *resumption
},
) (*runner.Batch, error) {
	how := orZero(in.Body)
	pace, err := how.decode()
	if err != nil {
		return nil, err
	}
	return a.app.Batches.Resume(ctx, in.ID, runner.Resumption{
		Pace: pace, RetryFailed: how.RetryFailed, RetryCancelled: how.RetryCancelled, Profile: how.Profile, Seen: how.IfUpdatedAt,
	})
}
