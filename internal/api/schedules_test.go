package api

import (
	"io"
	"mime/multipart"
	"strings"
	"testing"
)

func TestAScheduleWithASheetIsAddedChangedAndRun(t *testing.T) {
	s := setup(t)
	s.install()
	s.post(201, "/schedules/upload", `{"script":"Probe","name":"watch","cron":"@daily","onlyChanges":true,"attach":"csv","concurrency":3}`, "file", "rows.csv", "id\nA1\nA2\n").
		has(`"rows":2`, `"onlyChanges":true`, `"attach":"csv"`)
	s.call(200, "PATCH /schedules/watch", `{"cron":"0 8 * * *","attach":"","ignore":["seen"]}`).has(`"rule":"0 8 * * *"`, `"rows":2`, `"ignore":["seen"]`).lacks("attach")
	s.call(422, "PATCH /schedules/watch", `{"attach":"pdf"}`).has("xlsx or csv")

	var body strings.Builder
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("file", "new.csv")
	check(t, err)
	_, err = io.WriteString(file, "id\nA3\n")
	check(t, err)
	check(t, form.Close())
	s.call(200, "PUT /schedules/watch/sheet", body.String(), "Content-Type", form.FormDataContentType()).has(`"file":"new.csv"`, `"rows":1`, `"concurrency":3`)

	batch := s.call(202, "POST /schedules/watch/run", "").text("batchId")
	s.call(200, "GET /schedules/watch/runs", "").has(batch, `"batch":true`)
	s.call(200, "GET /schedules/watch/runs/"+batch+"/changes", "").has("[]")
	s.call(404, "GET /schedules/watch/runs/nope/changes", "")
	s.call(200, "PATCH /schedules/watch", `{"noSheet":true,"input":{"id":"A1"}}`).lacks("new.csv")
}
