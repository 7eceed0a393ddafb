package api

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/web"
)

func (a *API) addFiles() {
	handleStream(a, route{id: "downloadFile", at: "GET /tasks/{id}/files/{index}", summary: "Download a task's file or evidence, by the url in its report"},
		web.MediaType, a.downloadFile)
}

// linked passes on a report with its files' addresses.
func linked(report *task.Report, err error) (*task.Report, error) {
	if err == nil {
		linkFiles(report)
	}
	return report, err
}

func linkFiles(report *task.Report) {
	for i, f := range report.Attachments() {
		f.Path, f.URL = "", fmt.Sprintf("%s/tasks/%s/files/%d", prefix, report.TaskID, i)
	}
}

func (a *API) downloadFile(ctx context.Context, in *struct {
	ID    string `path:"id"`
	Index int    `path:"index" minimum:"0"`
},
) (http.HandlerFunc, error) {
	report, err := a.app.Runner.Report(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	files := report.Attachments()
	if in.Index >= len(files) {
		return nil, refuse(http.StatusNotFound, "this task has no such file: its report has each file's url")
	}
	content, err := a.app.Runner.Attachment(ctx, report.TaskID, in.Index)
	return web.Download(files[in.Index].Name, bytes.NewReader(content)), err
}

// signedFile serves a notification's link, which is its own credential.
func (a *API) signedFile(w http.ResponseWriter, r *http.Request) {
	name, content, err := a.app.Channels.SignedFile(r.Context(), r.PathValue("token"))
	if err == nil {
		web.Download(name, bytes.NewReader(content))(w, r)
		return
	}
	body := errorBodyOf(r.Context(), err)
	if !store.IsNotFound(err) { // the cause is not for a stranger
		body.Cause = cause{Code: body.Cause.Code, Message: "the file cannot be read now: try again later"}
	}
	body.write(w)
}

// noting tells what a download leaves out, in headers that are percent-encoded like a URL's path.
func noting(notes []string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, note := range notes {
			w.Header().Add("Feedwright-Note", strings.ReplaceAll(url.PathEscape(note), "%20", " "))
		}
		next(w, r)
	}
}
