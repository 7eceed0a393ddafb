package console

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/attachment"
	"github.com/feedwright/feedwright/internal/task"
)

// withBatch lends the batch that the run form describes.
func (c *Console) withBatch(r *request, terms task.Terms, use func(app.BatchRequest) error) (err error) {
	req := app.BatchRequest{Terms: terms, Key: r.text("key")}
	if req.Pace, err = r.pace(); err != nil {
		return err
	}
	if req.Program, err = c.app.Installed(r.Context(), r.id()); err != nil {
		return err
	}
	if r.text("rows") == "lines" {
		if r.text("lines") == "" || r.text("field") == "" {
			return errors.New(r.t("Name the field, and paste its values, one on each line."))
		}
		req.File = app.File{Name: r.t("Pasted lines"), Field: r.text("field"), Content: strings.NewReader(r.Form.Get("lines"))}
		return use(req)
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return errors.New(r.t("Choose a file first."))
	}
	defer file.Close()
	req.File = app.File{Name: attachment.SafeName(header.Filename), Content: file, Encoding: r.text("encoding"), Sheet: r.text("sheet")}
	return use(req)
}

// pace leaves an empty field as it is for a new batch, or as it was for a resumed one.
func (r *request) pace() (app.Pace, error) {
	concurrency, concurrencyErr := r.number("concurrency")
	seconds, secondsErr := r.number("delay")
	pace := app.Pace{Concurrency: int(concurrency), Serviced: true, Notify: true}
	if r.text("delay") != "" {
		pace.Delay = new(time.Duration(seconds * float64(time.Second)))
	}
	return pace, cmp.Or(concurrencyErr, secondsErr)
}

func (c *Console) previewBatch(r *request) error {
	terms, err := c.readTerms(r)
	if err != nil {
		return err
	}
	return c.withBatch(r, terms, func(req app.BatchRequest) error {
		preview, err := c.app.PreviewBatch(r.Context(), req)
		if err != nil {
			return err
		}
		return r.render("batch-preview", "", struct {
			*app.Preview
			Table table
		}{preview, tableOf("", parseAll(preview.Inputs))})
	})
}

func (c *Console) startBatch(r *request, terms task.Terms) error {
	return c.withBatch(r, terms, func(req app.BatchRequest) error {
		batch, err := c.app.CreateBatch(r.Context(), req)
		if err != nil {
			return err
		}
		return r.goTo("/batches/" + batch.ID)
	})
}
