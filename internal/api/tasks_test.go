package api

import (
	"io"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/task"
)

func TestSubmittingOnceAndUpToTheLimit(t *testing.T) {
	s := setup(t)
	s.install()
	const request = "\uFEFF" + `{"script":"Probe","input":{"n":12345678901234567891}}`
	id := s.call(202, "POST /tasks", request, "Idempotency-Key", "k").text("taskId")
	s.call(202, "POST /tasks", request, "Idempotency-Key", "k").has(id)
	s.call(422, "POST /tasks", `{"script":"Probe"}`, "Idempotency-Key", "k").has("key_reused")
	s.call(200, "GET /tasks/"+id+"?wait=1ms", "").has(`"n":12345678901234567891`, `"status":"queued"`, `"source":"manual"`, `"files":[]`)
	s.call(404, "GET /tasks/"+id+"/files/0", "")

	second, third := s.submit(), s.submit()
	if s.call(429, "POST /tasks", `{"script":"Probe"}`).has("queue_full").header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.call(200, "GET //metrics", "").has("feedwright_tasks_queued 3", `route="GET /api/v1/tasks/{id}"`).lacks(id)
	next := s.call(200, "GET /tasks?limit=2", "").has(second, third).lacks(id).text("next")
	s.call(200, "GET /tasks?limit=2&cursor="+next, "").has(id).lacks(second).lacks(`"next"`)
}

func TestARetryThatIsSentTwiceQueuesOneTask(t *testing.T) {
	s := setup(t)
	s.install()
	id := s.submit()
	s.call(200, "POST /tasks/"+id+"/cancel", "")
	again := s.call(202, "POST /tasks/"+id+"/retry", "", "Idempotency-Key", "k").has(`"status":"queued"`).lacks(id).text("taskId")
	s.call(202, "POST /tasks/"+id+"/retry", "", "Idempotency-Key", "k").has(again)
	s.call(422, "POST /tasks/"+again+"/retry", "", "Idempotency-Key", "k").has("key_reused")
	s.call(202, "POST /tasks/"+id+"/retry", "").lacks(again)
}

func TestAStreamFollowsATaskToItsEnd(t *testing.T) {
	s := setup(t)
	s.install()
	id := s.submit()
	stream := s.open("GET /tasks/"+id+"/events", nil)
	defer stream.Body.Close()
	s.call(200, "POST /tasks/"+id+"/cancel", "").has(`"status":"cancelled"`)
	events, err := io.ReadAll(stream.Body)
	check(t, err)
	answer{t: t, body: string(events)}.has("event: status\n", `"status":"queued"`, "event: end\n", `"status":"cancelled"`)
	s.call(200, "POST /tasks/prune", "").has(`"removed":0`)
}

func TestEndWaitsEndsStreamsAndLongPolls(t *testing.T) {
	s := setup(t)
	s.install()
	id := s.submit()
	stream := s.open("GET /tasks/"+id+"/events", nil)
	defer stream.Body.Close()
	s.api.EndWaits()
	events, err := io.ReadAll(stream.Body)
	check(t, err)
	answer{t: t, body: string(events)}.has("queued").lacks("event: e")
	s.call(200, "GET /tasks/"+id+"?wait=1h", "").has(`"status":"queued"`)
}

func TestEachLogLineIsSentOnce(t *testing.T) {
	w := httptest.NewRecorder()
	events := eventStream{w: w, lastLine: 1}
	tell := func(status task.Status, earlier, last int) {
		report := &task.Report{Header: task.Header{Status: status}, Outcome: task.Outcome{EarlierLogs: earlier}}
		for n := earlier + 1; n <= last; n++ {
			report.Logs = append(report.Logs, executor.LogLine{Message: "line " + strconv.Itoa(n) + "\n\nevent: end"})
		}
		events.tell(report)
	}
	tell(task.Running, 0, 3)
	tell(task.Running, 2, 4)
	tell(task.Succeeded, 0, 5)
	logs, _, _ := strings.Cut(w.Body.String(), "\nevent: end")
	for n, want := range map[int]int{1: 0, 2: 1, 3: 1, 4: 1, 5: 1} {
		if got := strings.Count(logs, "line "+strconv.Itoa(n)); got != want {
			t.Errorf("line %d came %d times, want %d:\n%s", n, got, want, logs)
		}
	}
}
