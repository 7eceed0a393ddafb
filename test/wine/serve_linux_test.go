//go:build wine

package wine

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

// server is a running serve, with the user's script installed.
type server struct {
	*process
	url, token string
}

func (u *user) serve() *server {
	u.t.Helper()
	s := &server{process: u.start(feedwrightExe, "serve", "--listen", "127.0.0.1:0")}
	s.url = s.await(`msg=serving url=(\S+) `)
	s.token = strings.TrimSpace(u.read(`数据\api.token`))
	s.await("the browser works")
	return s
}

func (s *server) ask(method, path, body string) string {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	must(s.t, err)
	req.Close = true
	req.Header.Set("Authorization", "Bearer "+s.token)
	res, err := http.DefaultClient.Do(req)
	must(s.t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	must(s.t, err)
	if res.StatusCode >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: status %d: %s", method, path, res.StatusCode, text)
	}
	return string(text)
}

func (s *server) order(item string) (id string) {
	s.t.Helper()
	return decoded[report](s.t, s.ask("POST", "/api/v1/tasks", fmt.Sprintf(`{"script": "下单", "input": {"商品": %q}}`, item))).TaskID
}

func (s *server) ended(id string) report {
	s.t.Helper()
	return decoded[report](s.t, s.ask("GET", "/api/v1/tasks/"+id+"?wait=1m", ""))
}

// closeWindow returns when the server has begun to stop. Unlike Windows, it does not kill it five seconds later.
func (u *user) closeWindow(s *server) {
	u.t.Helper()
	var newest struct{ PID int }
	for _, worker := range decoded[[]struct{ PID int }](u.t, u.run(0, "worker", "list", "--json")) {
		newest = worker
	}
	u.start(closeWindowExe, fmt.Sprint(newest.PID)).exits(0)
	s.await("stopping")
}

func TestServeRunsTasksAndSurvivesAKill(t *testing.T) {
	u := setup(t)
	first := u.serve()
	u.run(0, "script", "install", "--yes", "下单.user.js")
	done := first.ended(first.order("台灯"))
	expect(t, "the message", done.Message, "已下单：台灯")
	expect(t, "the file", first.ask("GET", done.Files[0].URL, ""), "台灯")
	has(t, first.ask("GET", "/schedules", ""), "Start Feedwright when I log in")
	u.run(0, "schedule", "add", "下单", "--cron", "@every 1h", "--timezone", "Asia/Shanghai", "-i", "商品=定时")

	lost := first.order("慢")
	eventually(t, "the slow order", func() bool { return u.ordered("慢") == 1 })
	first.kill()
	eventually(t, "the job object to end the browser", func() bool { return u.relay.processes() == 0 })

	second := u.serve()
	expect(t, "the killed task's error", second.ended(lost).Error.Code, "worker_lost")
	expect(t, "the next message", second.ended(second.order("椅子")).Message, "已下单：椅子")
	expect(t, "the number of slow orders", u.ordered("慢"), 1)
	u.closeWindow(second)
	second.exits(0)
	u.leavesNoBrowser()
}

// serveSlowOrder returns a service that is in the middle of a task, and the task's id.
func serveSlowOrder(t *testing.T, u *user) (*server, string) {
	t.Helper()
	u.run(0, "script", "install", "--yes", "下单.user.js")
	s := u.serve()
	id := s.order("慢")
	eventually(t, "the slow order", func() bool { return u.ordered("慢") == 1 })
	return s, id
}

func TestCtrlCLetsATaskFinish(t *testing.T) {
	u := setup(t)
	s, id := serveSlowOrder(t, u)
	must(t, s.cmd.Process.Signal(os.Interrupt)) // Wine makes a Ctrl-C of it
	s.await("stopping")
	u.release()
	s.exits(0)
	expect(t, "the status", decoded[report](t, u.run(0, "task", "show", id, "--json")).Status, "succeeded")
	u.leavesNoBrowser()
}

// The drain is five minutes, which is longer than the test waits.
func TestClosingTheWindowCancelsWhatCannotFinishInTime(t *testing.T) {
	u := setup(t)
	s, id := serveSlowOrder(t, u)
	u.closeWindow(s)
	s.exits(0)
	expect(t, "the status", decoded[report](t, u.run(0, "task", "show", id, "--json")).Status, "cancelled")
	u.leavesNoBrowser()
}
