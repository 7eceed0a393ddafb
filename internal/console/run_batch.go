package console

import (
	"cmp"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/web"
)

// withBatch lends the batch that the run form describes.
func (c *Console) withBatch(r *request, params task.Params, uploads runner.Uploads, use func(runner.BatchRequest) error) (err error) {
	req := runner.BatchRequest{Params: params, Files: uploads, RowFiles: uploads, Key: r.text("key")}
	if req.Pace, err = r.pace(); err != nil {
		return err
	}
	if req.Program, err = c.app.Scripts.Installed(r.Context(), r.id()); err != nil {
		return err
	}
	if r.text("rows") == "lines" {
		if r.text("lines") == "" || r.text("field") == "" {
			return refusal.New(r.t("Name the field, and paste its values, one on each line."))
		}
		req.File = runner.File{Name: r.t("Pasted lines"), Typed: true, Field: r.text("field"), Content: strings.NewReader(r.Form.Get("lines"))}
		return use(req)
	}
	profileColumn := r.text("profile-column")
	if profileColumn != "" && profileColumn != runner.NoProfileColumn {
		req.Profile = "" // the form offers the last task's profile unasked
	}
	if r.text("rows") == "task" {
		if r.text("mode") == sheetSchedule {
			return refusal.New(r.t("Choose a file first."))
		}
		req.File = runner.File{
			From:  runner.TaskList{TaskID: r.text("from"), Path: r.text("from-list"), Key: r.text("from-key")},
			Field: r.text("field"), ProfileColumn: profileColumn,
		}
		return use(req)
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return refusal.New(r.t("Choose a file first."))
	}
	defer file.Close()
	req.File = runner.File{
		Name: web.SafeName(header.Filename), Content: file, ProfileColumn: profileColumn,
		Encoding: r.text("encoding"), Sheet: r.text("sheet"), HiddenRows: sheet.HiddenRows(r.text("hidden-rows")),
	}
	return use(req)
}

// taskRows is a task whose list the run form offers as a batch's rows.
type taskRows struct {
	TaskID, Script string
	Lists          []string
}

func (c *Console) taskRows(r *request) (taskRows, error) {
	if r.text("from") == "" {
		return taskRows{}, nil
	}
	report, err := c.app.Runner.Report(r.Context(), r.text("from"))
	if err != nil {
		return taskRows{}, err
	}
	r.localise(report.ScriptID, &report.Script)
	return taskRows{report.TaskID, report.Script, runner.ListPaths(report.Data)}, nil
}

// pace leaves an empty field as it is for a new batch, or as it was for a resumed one.
func (r *request) pace() (runner.Pace, error) {
	concurrency, concurrencyErr := r.number("concurrency")
	seconds, secondsErr := r.number("delay")
	pace := runner.Pace{Concurrency: int(concurrency), Serviced: true, Notify: true}
	if r.text("delay") != "" {
		pace.Delay = new(time.Duration(seconds * float64(time.Second)))
	}
	return pace, cmp.Or(concurrencyErr, secondsErr)
}

func (c *Console) previewBatch(r *request) error {
	params, uploads, err := c.readParams(r)
	if err != nil {
		return err
	}
	return c.withBatch(r, params, uploads, func(req runner.BatchRequest) error {
		preview, err := c.app.Batches.Preview(r.Context(), req)
		if err != nil {
			return err
		}
		return r.render("batch-preview", "", struct {
			*runner.Preview
			Table table
		}{preview, tableOf("", parseAll(preview.Inputs))})
	})
}

func (c *Console) startBatch(r *request, params task.Params, uploads runner.Uploads) error {
	return c.withBatch(r, params, uploads, func(req runner.BatchRequest) error {
		batch, err := c.app.Batches.Create(r.Context(), req)
		if err != nil {
			return err
		}
		return r.goTo("/batches/" + batch.ID)
	})
}
