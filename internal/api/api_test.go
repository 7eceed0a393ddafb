package api

import (
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/web"
)

func TestEveryRouteNeedsTheToken(t *testing.T) {
	s := setup(t)
	var spec struct{ Paths map[string]map[string]any }
	check(t, json.Unmarshal([]byte(s.call(200, "GET //openapi.json", "").has(`"/api/v1/tasks/{id}"`).body), &spec))
	routes := []string{"GET //openapi.json", "GET //metrics", "GET /nothing"}
	for path, methods := range spec.Paths {
		for method := range methods {
			routes = append(routes, strings.ToUpper(method)+" /"+path)
		}
	}
	for _, at := range routes {
		for _, header := range []string{"", "Bearer ", "Bearer " + token[1:], "Basic " + token} {
			s.call(401, at, "", "Authorization", header).has(`"code":"unauthorized"`)
		}
	}
	s.call(200, "GET //healthz", "", "Authorization", "")
	s.call(200, "GET //readyz", "", "Authorization", "")
	s.call(404, "GET //files/"+secret, "", "Authorization", "").has("this link is not valid")
	s.call(404, "GET //docs", "")
	s.log().has(`route="GET /files/{token}" status=404`).lacks(secret).lacks(token[1:])
}

func TestErrorsHaveOneShapeAndEchoNoValue(t *testing.T) {
	s := setup(t)
	s.install()
	for _, c := range []struct {
		status          int
		at, body, cause string
	}{
		{400, "POST /tasks", `{"script":"Probe","variables":{"token":"` + secret + `"`, "not valid JSON"},
		{400, "POST /tasks", `{"script":"` + "\xb2\xe2" + `"}`, "not UTF-8"},
		{422, "POST /tasks", `{"script":"Probe","fileName":"` + secret + `"}`, "body.fileName: unexpected property"},
		{422, "POST /tasks", `{"script":["` + secret + `"]}`, "body.script: expected string"},
		{422, "POST /tasks", `{"script":"Probe","input":{"id":"x"},"variables":{"token":"` + secret + `"}}`, `"fields":[`},
		{422, "POST /tasks", object("script", "Probe", "timeout", secret), "such as 30s"},
		{422, "POST /tasks", `{"script":"Probe","preset":"p","variables":{"token":"` + secret + `"}}`, "one of the two"},
		{404, "POST /tasks", object("script", "api_test.go"), "not_found"},
		{413, "POST /tasks", `{"script":"Probe","input":{"id":"` + strings.Repeat("x", 1<<20) + `"}}`, "too_large"},
		{413, "POST /channels", strings.Repeat(" ", smallBody+1), "64 KiB"},
		{422, "POST /channels", object("name", "ops", "secret", secret), "required property"},
		{422, "GET /tasks?since=" + secret, "", "query.since"},
		{422, "GET /tasks?staus=failed", "", "query.staus"},
		{422, "GET /scripts?cursor=*", "", "cursor"},
		{404, "GET /tasks/none/events", "", "not_found"},
		{404, "GET /nothing", "", "/openapi.json"},
		{405, "DELETE /tasks", "", "GET, POST"},
	} {
		s.call(c.status, c.at, c.body).has(`{"error":{"code":"`, c.cause).lacks(secret)
	}
	s.call(415, "POST /tasks", secret, "Content-Type", "text/plain").has("Content-Type: application/json").lacks(secret)

	unannounced := s.open("POST /channels", io.MultiReader(strings.NewReader(strings.Repeat(" ", smallBody+1))))
	check(t, unannounced.Body.Close())
	if unannounced.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("a chunked body past the limit got %d", unannounced.StatusCode)
	}
}

func TestALostDatabaseIs503(t *testing.T) {
	s := setup(t)
	check(t, s.store.Close())
	s.call(503, "GET /presets", "").has("database_unavailable")
	s.call(200, "GET //metrics", "").has("feedwright_database_up 0").lacks("feedwright_tasks_queued")
}

func TestAPanicIs500(t *testing.T) {
	s := setup(t)
	s.mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic("a detail") })
	s.call(500, "GET //broken", "").has("internal_error").lacks("a detail")
	s.call(200, "GET //metrics", "").has(`feedwright_http_requests_total{route="/broken",status="500"} 1`)
	s.log().has("a detail")
}

func TestDownloadsKeepTheirLettersAndNothingElse(t *testing.T) {
	for name, want := range map[string]string{
		"结果 1.html": "结果 1.html", "../a\r\nX: \"b\"": "_a__X_ _b_", "a\u202Etxt.exe": "a_txt.exe", "..": "file",
	} {
		w := httptest.NewRecorder()
		web.Download(name, strings.NewReader("<script>"))(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
		kind, params, err := mime.ParseMediaType(w.Header().Get("Content-Disposition"))
		if err != nil || kind != "attachment" || params["filename"] != want {
			t.Errorf("%q became %s %q, %v; want %q", name, kind, params, err, want)
		}
		if h := w.Header(); h.Get("Content-Type") != web.MediaType || !strings.HasPrefix(h.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%q could run: %v", name, h)
		}
	}
}
