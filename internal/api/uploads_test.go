package api

import (
	"fmt"
	"io"
	"mime/multipart"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// post sends a request with files, each as its part's name, its own name and its content.
func (s *service) post(want int, path, request string, files ...string) answer {
	s.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	check(s.t, form.WriteField("request", request))
	for i := 0; i < len(files); i += 3 {
		file, err := form.CreateFormFile(files[i], files[i+1])
		check(s.t, err)
		_, err = io.WriteString(file, files[i+2])
		check(s.t, err)
	}
	check(s.t, form.Close())
	return s.call(want, "POST "+path, body.String(), "Content-Type", form.FormDataContentType())
}

func (s *service) installWithFileFields() {
	withFiles := strings.Replace(source, `"n":{"type":"integer"}`, `"doc":{"type":"string","format":"file"},"more":{"type":"string","format":"file"}`, 1)
	hash := s.call(200, "POST /scripts/review", object("source", withFiles)).text("hash")
	s.call(201, "POST /scripts", object("source", withFiles, "approved", hash))
}

func TestUploadedFilesAreKept(t *testing.T) {
	s := setup(t)
	s.installWithFileFields()
	const request = `{"script":"Probe","input":{"doc":"主图.jpg"}`
	for _, owner := range []string{
		s.post(202, "/tasks/upload", request+"}", "files", "主图.jpg", "\x00\xff").text("taskId"),
		s.post(201, "/schedules/upload", request+`,"cron":"@daily"}`, "files", "主图.jpg", "\x00\xff").text("id"),
		s.post(202, "/batches/upload", `{"script":"Probe"}`, "file", "rows.csv", "doc\n主图.jpg\n", "files", "主图.jpg", "\x00\xff").text("id"),
	} {
		if content, err := s.store.InputFile(t.Context(), owner, "主图.jpg"); string(content) != "\x00\xff" {
			t.Errorf("%s keeps %q: %v", owner, content, err)
		}
	}
	s.post(422, "/tasks/upload", `{"script":"Probe"}`, "files", "a", "1").has("no field names it")
	s.post(422, "/tasks/upload", request+"}", "files", "主图.jpg", "1", "files", "主图.jpg", "2").has("two uploaded files")
	s.post(413, "/tasks/upload", `{"script":"Probe","input":{"doc":"a","more":"a"}}`, "files", "a", strings.Repeat("x", 32<<20+1)).has("64 MiB")
}

func TestNoRouteReadsAPathOfTheServer(t *testing.T) {
	s := setup(t)
	s.installWithFileFields()
	path := filepath.Join(t.TempDir(), "private.txt")
	check(t, os.WriteFile(path, []byte(secret), 0o600))
	request := fmt.Sprintf(`{"script":"Probe","input":{"doc":%q}`, path)
	for _, refused := range []answer{
		s.call(422, "POST /tasks", request+"}"),
		s.call(422, "POST /schedules", request+`,"cron":"@daily"}`),
		s.call(422, "POST /batches", request+`,"field":"id","lines":["A1"]}`),
		s.call(422, "POST /batches", fmt.Sprintf(`{"script":"Probe","field":"doc","lines":[%q]}`, path)),
		s.post(422, "/tasks/upload", request+"}"),
		s.post(422, "/batches/upload", `{"script":"Probe"}`, "file", "rows.csv", "doc\n"+path),
	} {
		refused.has("The server reads no path")
	}
}
