package api

import (
	"context"
	"io"
	"net/http"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/web"
)

type exportQuery struct {
	ID       string            `path:"id"`
	Format   sheet.Format      `query:"format" enum:"xlsx,csv,jsonl" default:"xlsx"`
	Language language.Language `query:"language" enum:"en,zh-CN" doc:"Word the headings, statuses and errors for people who read this language."`
}

// exporting serves the export of a task or a batch.
func exporting(kind string, export runner.Exporter) func(context.Context, *exportQuery) (http.HandlerFunc, error) {
	return func(ctx context.Context, in *exportQuery) (http.HandlerFunc, error) {
		var notes []string
		file, remove, err := web.Spool(func(w io.Writer) (err error) {
			notes, err = export(ctx, in.ID, in.Format, in.Language, w)
			return err
		})
		if err != nil {
			return nil, err
		}
		return noting(notes, func(w http.ResponseWriter, r *http.Request) {
			defer remove()
			web.Download(kind+"-"+in.ID+"."+string(in.Format), file)(w, r)
		}), nil
	}
}
