package api

import (
	"context"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

var shellAdvice = regexp.MustCompile(`--[a-z]|feedwright [a-z]`)

func TestRefusalsKeepTheirStatusAndAdviseNoCommand(t *testing.T) {
	s := setup(t)
	s.install()
	queued := s.submit()
	s.call(200, "PUT /presets/p", `{"values":{"a":1}}`)
	for _, c := range []struct {
		status   int
		at, body string
	}{
		{404, "POST /tasks", `{"script":"No"}`},
		{404, "POST /tasks", `{"script":"Probe","profile":"no"}`},
		{422, "POST /tasks", `{"script":"Probe","timeout":"soon"}`},
		{422, "POST /tasks", `{"script":"Probe","preset":"p","variables":{}}`},
		{422, "POST /tasks", `{"script":"Probe","tool":"no"}`},
		{422, "POST /tasks/" + queued + "/retry", ""},
		{422, "GET /scripts?cursor=!", ""},
		{422, "POST /scripts/review", `{}`},
		{422, "POST /scripts/review", object("source", source)},
		{422, "POST /scripts/review", `{"url":"http://shop.example/a.user.js"}`},
		{409, "POST /scripts/Probe/update", ""},
		{422, "POST /batches", `{"script":"Probe","field":"id","lines":["x"]}`},
		{422, "POST /batches", `{"script":"Probe","field":"id","lines":[" "]}`},
		{422, "POST /batches", `{"script":"Probe","field":"id","lines":["A1"],"concurrency":9999}`},
		{422, "PATCH /presets/p", `{"unset":["b"]}`},
		{422, "PUT /presets/%20p", `{"values":{}}`},
		{422, "POST /presets/import", `{"presets":{}}`},
		{409, "POST /presets/import", `{"presets":[{"name":"p","values":{}}]}`},
		{422, "PATCH /profiles/shop", `{"proxy":"no"}`},
		{422, "POST /profiles/shop/import", "a=1"},
		{422, "POST /schedules", `{"script":"Probe"}`},
		{422, "POST /schedules", `{"script":"Probe","cron":"TZ=UTC * * * * *"}`},
		{422, "POST /schedules", `{"script":"Probe","cron":"@daily","url":"https://other.example/"}`},
		{422, "POST /schedules/preview", `{"cron":"@daily","timezone":"no"}`},
		{422, "POST /channels", `{"name":"a","kind":"email","url":"x"}`},
		{404, "GET //files/no", ""},
		{200, "GET /mcp", ""},
	} {
		if body := s.call(c.status, c.at, c.body).body; shellAdvice.MatchString(body) {
			t.Errorf("%s advises a flag or a command: %s", c.at, body)
		}
	}
}

func TestAnUnknownErrorIsTheServersAndIsLogged(t *testing.T) {
	s := setup(t)
	handleSilent(s.api, route{id: "fail", at: "POST /fail/{id}"}, func(context.Context, string) error { return syscall.ENOSPC })
	s.call(http.StatusInternalServerError, "POST /fail/1", "").has(`"internal_error"`)
	s.log().has("a request failed", syscall.ENOSPC.Error())
}

// It is not parallel, since it changes the temporary folder of the whole process.
func TestAnUploadThatTheDiskRefusesIsTheServersFault(t *testing.T) {
	s := start(t)
	s.install()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, filepath.Join(filepath.Dir(s.logFile), "missing"))
	}
	body := "--x\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n" + strings.Repeat("A1\n", 10_000) + "\r\n--x--\r\n"
	s.call(http.StatusInternalServerError, "POST /batches/upload", body, "Content-Type", "multipart/form-data; boundary=x").has(`"internal_error"`)
	s.call(http.StatusUnprocessableEntity, "POST /batches/upload", body[:100], "Content-Type", "multipart/form-data; boundary=x")
}
