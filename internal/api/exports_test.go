package api

import "testing"

func TestATaskIsExportedOnceItHasEnded(t *testing.T) {
	s := setup(t)
	s.install()
	at := "/tasks/" + s.submit()
	s.call(422, "GET "+at+"/export", "").has("still queued")
	s.call(200, "POST "+at+"/cancel", "")
	s.call(200, "GET "+at+"/export?format=csv", "").has("status,message,error", "cancelled")
	s.call(200, "GET "+at+"/export?format=csv&language=zh-CN", "").has("运行状态", "已取消")
	s.call(404, "GET /tasks/none/export", "")
}

func TestAChannelsLanguageDefaultsToTheRequests(t *testing.T) {
	s := setup(t)
	add := func(name string, more ...string) answer {
		body := object(append([]string{"name", name, "kind", "webhook", "url", s.server.URL}, more...)...)
		return s.call(201, "POST /channels", body, "Accept-Language", "zh-CN,en;q=0.5")
	}
	add("default").has(`"language":"zh-CN"`)
	add("chosen", "language", "en").has(`"language":"en"`)
}
