package api

import (
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestScripts(t *testing.T) {
	s := setup(t)
	s.call(409, "POST /scripts", object("source", source)).has("needs_approval")
	s.call(409, "POST /scripts", object("source", source, "approved", "another review")).has("script_changed")
	s.call(422, "POST /scripts", object("url", "file:///probe.user.js")).has("HTTPS")
	s.call(422, "POST /scripts", object("source", strings.Replace(source, "// @version", "// @require ./api.go\n// @version", 1))).has("@require")
	s.call(200, "POST /scripts/review", object("source", source+"//"+strings.Repeat("x", script.MaxSourceSize-len(source)-2)))

	revision := s.install().text("revision")
	s.call(200, "GET /sites", "").has("shop.example")
	s.call(409, "POST /scripts/Probe/update", "").has("no_update_address")
	edit := object("source", source+"// edited", "revision", revision)
	s.call(200, "POST /scripts/Probe/source/review", edit).has("+// edited")
	s.call(200, "PUT /scripts/Probe/source", edit).has(`"edited":true`)
	s.call(409, "PUT /scripts/Probe/source", edit).has("script_changed")
	s.call(200, "GET /scripts/Probe/source", "").has(source + "// edited")
	s.call(200, "POST /scripts/Probe/disable", "")
	s.call(422, "POST /tasks", `{"script":"Probe"}`).has("disabled")
	s.call(200, "POST /scripts/Probe/enable", "").has(`"enabled":true`)
	s.call(204, "DELETE /scripts/Probe", "")
	s.call(200, "GET /scripts", "").has(`{"items":[]}`)
}

func TestDrafts(t *testing.T) {
	s := setup(t)
	parsed, err := script.Parse([]byte(source))
	check(t, err)
	draft, err := s.api.app.Scripts.SaveDraft(t.Context(), parsed)
	check(t, err)
	s.call(204, "DELETE /drafts/"+draft.ID, "")
	s.call(404, "POST /scripts/review", object("draft", draft.ID))

	_, err = s.api.app.Scripts.SaveDraft(t.Context(), parsed)
	check(t, err)
	s.call(200, "GET /drafts", "").has(draft.ID, "Probe")
	s.call(404, "POST /tasks", `{"script":"Probe"}`)
	s.call(422, "POST /scripts/review", object("draft", draft.ID, "source", source))
	s.call(409, "POST /scripts", object("draft", draft.ID)).has("needs_approval")
	hash := s.call(200, "POST /scripts/review", object("draft", draft.ID)).has("shop.example").text("hash")
	s.call(201, "POST /scripts", object("draft", draft.ID, "approved", hash))
	s.call(200, "GET /drafts", "").has(`{"items":[]}`)
}

func (s *service) upload(want int, at, request, content string) answer {
	s.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	check(s.t, form.WriteField("request", request))
	file, err := form.CreateFormFile("file", "商品.csv")
	check(s.t, err)
	_, err = io.WriteString(file, content)
	check(s.t, err)
	check(s.t, form.Close())
	return s.call(want, at, body.String(), "Content-Type", form.FormDataContentType())
}

func TestBatches(t *testing.T) {
	s := setup(t)
	s.install()
	s.call(200, "POST /batches/preview", `{"script":"Probe","field":"id","lines":["007","008"]}`).has(`"total":2`, `{"id":"007"}`)
	s.call(422, "POST /batches", `{"script":"Probe","field":"id","lines":["007","x"]}`).has(`"rows":[{"row":2`)
	s.call(422, "POST /batches", `{"script":"Probe","field":"id","lines":["00\n77"]}`).has("line break")
	s.upload(422, "POST /batches/upload", `{"variables":"`+secret+`"}`, "id\n007\n").has("script").lacks(secret)
	s.upload(422, "POST /batches/upload", `{"script":"Probe"}`, "").has("empty")
	s.upload(200, "POST /batches/upload/preview", `{"script":"Probe"}`, "id\n"+strings.Repeat("007\n", 5000)).has(`"total":5000`)
	s.call(200, "GET /batches", "").has(`{"items":[]}`)

	batch := "/batches/" + s.upload(202, "POST /batches/upload", `{"script":"Probe","delay":"2s"}`, "id,note\n007,甲\n008,乙\n").has("商品.csv").text("id")
	next := s.call(200, "GET "+batch+"/rows?limit=1", "").has(`"row":2`).text("next")
	s.call(200, "GET "+batch+"/rows?cursor="+next, "").has(`"row":3`).lacks(`"row":2`)
	s.call(200, "POST "+batch+"/stop", "").has(`"state":"stopped"`)
	s.call(200, "POST "+batch+"/resume", "").has(`"state":"running"`, `"delayMs":2000`)
	s.call(200, "GET "+batch+"/export?format=csv", "").has("id,note,status", "乙")
	s.call(404, "GET /batches/none/export", "")
}

func TestPresets(t *testing.T) {
	s := setup(t)
	s.call(200, "PUT /presets/店铺", `{"values":{"shop":12345678901234567891,"old":1,"token":"`+secret+`"}}`).lacks(secret)
	s.call(200, "GET /presets/店铺", "").has("12345678901234567891").lacks(secret)
	export := s.call(200, "POST /presets/export", "").has(secret).body
	s.call(200, "PATCH /presets/店铺", `{"set":{"a.b":"007"},"unset":["old"]}`)
	s.call(200, "GET /presets/店铺", "").has(`"a":{"b":"007"}`).lacks(`"old"`)
	s.call(409, "POST /presets/import", `{"presets":`+export+`}`).has(`"presets":["店铺"]`)
	s.call(200, "POST /presets/import", `{"overwrite":["店铺"],"presets":`+export+`}`).has("店铺")

	s.call(200, "PUT /presets/first", `{"values":{}}`)
	next := s.call(200, "GET /presets?limit=1", "").has("first").text("next")
	s.call(200, "GET /presets?cursor="+next, "").has("店铺").lacks("first")
	s.call(204, "DELETE /presets/first", "")
	s.call(404, "DELETE /presets/first", "")
}

func TestProfiles(t *testing.T) {
	s := setup(t)
	s.call(200, "PATCH /profiles/shop", object("locale", "zh-CN", "proxy", "http://me:"+secret+"@proxy.example:8080")).has("zh-CN").lacks(secret)
	s.call(200, "GET /profiles", "").has(`"name":"shop"`).lacks(secret)
	s.call(422, "POST /profiles/shop/import", "no cookies here")
	s.call(200, "POST /profiles/shop/resume", "")
	s.call(204, "DELETE /profiles/shop", "")
	s.call(404, "POST /profiles/shop/export", "")
}

func TestSchedules(t *testing.T) {
	s := setup(t)
	s.install()
	s.call(200, "POST /schedules/preview", object("cron", "0 9 * * *", "timezone", "Asia/Shanghai")).has("T09:00:00+08:00")
	request := object("script", "Probe", "name", "daily", "cron", "@daily")
	s.call(201, "POST /schedules", request)
	s.call(409, "POST /schedules", request).has("name_taken")
	s.call(200, "POST /schedules/daily/pause", "").has(`"state":"paused"`)
	s.call(200, "POST /schedules/daily/resume", "").has(`"state":"active"`)
	s.call(202, "POST /schedules/daily/run", "").has(`"source":"scheduled"`)
	s.call(204, "DELETE /schedules/daily", "")
	s.call(404, "GET /schedules/daily", "")
}

func TestChannels(t *testing.T) {
	s := setup(t)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/good" {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer hook.Close()
	for name, status := range map[string]int{"good": 204, "bad": 502} {
		s.call(201, "POST /channels", object("name", name, "kind", "webhook", "url", hook.URL+"/"+name+"?key="+secret, "secret", secret)).lacks(secret)
		s.call(status, "POST /channels/"+name+"/test", "").lacks(secret)
	}
	s.call(204, "DELETE /channels/bad", "")
	s.call(200, "GET /channels", "").has(`"name":"good"`).lacks(`"bad"`).lacks(secret)
	s.call(200, "GET /deliveries?channel=good&state=failed", "").has(`{"items":[]}`)
	s.call(404, "GET /deliveries?channel=bad", "")
}
