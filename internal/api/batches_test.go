package api

import "testing"

func TestRowsAreFilteredAndAStaleResumeIsRefused(t *testing.T) {
	s := setup(t)
	s.install()
	batch := "/batches/" + s.call(202, "POST /batches", `{"script":"Probe","field":"id","lines":["A1"]}`).text("id")
	s.call(200, "GET "+batch+"/rows?status=pending,active", "").has(`"text":"A1"`, `"attempts":[]`)
	s.call(200, "GET "+batch+"/rows?status=failed", "").lacks("A1")
	s.call(422, "GET "+batch+"/rows?status=no", "")

	seen := s.call(200, "POST "+batch+"/stop", "").text("updatedAt")
	s.call(422, "POST "+batch+"/resume", object("ifUpdatedAt", "2020-01-01T00:00:00Z")).has("has changed")
	s.call(404, "POST "+batch+"/resume", object("profile", "no"))
	s.call(200, "POST "+batch+"/resume", object("ifUpdatedAt", seen)).has(`"running"`)

	id := s.submit()
	s.call(200, "GET /tasks?search="+id, "").has(id, `"input":{`)
	s.call(200, "GET /tasks?search=nothing", "").lacks(id)
}

func TestABatchFromATaskNeedsOneThatSucceeded(t *testing.T) {
	s := setup(t)
	s.install()
	s.call(404, "POST /batches/from-task", object("script", "Probe", "from", "none"))
	s.call(422, "POST /batches/from-task/preview", object("script", "Probe", "from", s.submit())).has("has not succeeded")
}
