//go:build wine

package wine

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is how long a test waits for what should come at once.
const patience = 90 * time.Second

// The script writes its input to the shop, which holds back the answer for an item that begins with 慢 (slow).
const scriptFormat = `// ==UserScript==
// @name 下单
// @match %s/*
// ==/UserScript==
SellerFeeds.onTask(async (task) => {
  const item = task.input['商品'];
  await fetch('/order?item=' + encodeURIComponent(item), {method: 'POST'});
  const message = document.title + item;
  return {message, data: {'结果': message}, files: [{name: '订单.txt', content: item.repeat(Number(task.input['次数'] ?? 1))}]};
});
`

// user has a folder with a Chinese name and a space, a script in it, and a shop.
type user struct {
	t      *testing.T
	folder string // a Windows path
	relay  *relay
	// release lets the shop answer slow orders.
	release func()

	mu     sync.Mutex
	orders map[string]int
}

func setup(t *testing.T) *user {
	u := &user{t: t, relay: newRelay(t), orders: map[string]int{}}
	dir, err := os.MkdirTemp(onLinux(`C:\`), "小王的 店铺") //nolint:usetesting // it must be on drive C
	must(t, err)
	u.folder = `C:\` + filepath.Base(dir)
	released := make(chan struct{})
	u.release = sync.OnceFunc(func() { close(released) })
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		item := r.URL.Query().Get("item")
		u.mu.Lock()
		u.orders[item]++
		u.mu.Unlock()
		if strings.HasPrefix(item, "慢") {
			<-released
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		io.WriteString(w, "<title>已下单：</title>")
	}))
	t.Cleanup(shop.Close)
	t.Cleanup(u.release)
	u.write("下单.user.js", strings.ReplaceAll(fmt.Sprintf(scriptFormat, shop.URL), "\n", "\r\n"))
	return u
}

func (u *user) ordered(item string) int {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.orders[item]
}

func (u *user) path(name string) string { return u.folder + `\` + name }

func (u *user) write(name, content string) {
	u.t.Helper()
	must(u.t, os.WriteFile(onLinux(u.path(name)), []byte(content), 0o600))
}

func (u *user) read(name string) string {
	u.t.Helper()
	content, err := os.ReadFile(onLinux(u.path(name)))
	must(u.t, err)
	return string(content)
}

// process is a Windows program. Its output goes to files.
type process struct {
	t    *testing.T
	cmd  *exec.Cmd
	logs string
	done chan struct{}
}

func (u *user) start(program string, args ...string) *process {
	u.t.Helper()
	p := &process{t: u.t, cmd: inPrefix(u.t.Context(), "wine", append([]string{program}, args...)...), logs: u.t.TempDir(), done: make(chan struct{})}
	stdout, err := os.Create(filepath.Join(p.logs, "stdout"))
	must(u.t, err)
	defer stdout.Close()
	stderr, err := os.Create(filepath.Join(p.logs, "stderr"))
	must(u.t, err)
	defer stderr.Close()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = onLinux(u.folder), stdout, stderr
	p.cmd.Env = append(p.cmd.Env, "STANDIN_RELAY="+u.relay.address, "FEEDWRIGHT_HOME="+u.path("数据"))
	must(u.t, p.cmd.Start())
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait()
	}()
	u.t.Cleanup(func() {
		<-p.done
		if u.t.Failed() {
			u.t.Logf("%s %q\nstdout:\n%.3000s\nstderr:\n%.3000s", program, args, p.output("stdout"), p.output("stderr"))
		}
	})
	return p
}

// run runs feedwright.exe to its end, and returns its stdout.
func (u *user) run(status int, args ...string) string {
	u.t.Helper()
	return u.start(feedwrightExe, args...).exits(status)
}

func (p *process) output(stream string) string {
	text, _ := os.ReadFile(filepath.Join(p.logs, stream))
	return string(text)
}

// exits returns the process's stdout.
func (p *process) exits(want int) string {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(patience):
		p.t.Fatalf("%s does not end", p.cmd)
	}
	if status := p.cmd.ProcessState.ExitCode(); status != want {
		p.t.Fatalf("%s: exit status %d, want %d", p.cmd, status, want)
	}
	return p.output("stdout")
}

// kill ends it as Task Manager would: it gets no time.
func (p *process) kill() {
	p.t.Helper()
	must(p.t, p.cmd.Process.Kill())
	<-p.done
}

// await returns the first group of a pattern, once the log has it.
func (p *process) await(pattern string) string {
	p.t.Helper()
	var found []string
	eventually(p.t, pattern+" in the log", func() bool {
		found = regexp.MustCompile(pattern).FindStringSubmatch(p.output("stderr"))
		return found != nil
	})
	return found[len(found)-1]
}

// leavesNoBrowser checks that the stand-ins have ended, which only their job object makes them do, and that their files are gone.
func (u *user) leavesNoBrowser() {
	u.t.Helper()
	eventually(u.t, "the end of the browsers", func() bool { return u.relay.processes() == 0 })
	for _, b := range u.relay.started() {
		if _, err := os.Stat(filepath.Dir(onLinux(b.profile))); err == nil {
			u.t.Errorf("%s is left", b.profile)
		}
	}
}

// report is the part of a task's report that the tests read.
type report struct {
	TaskID, Status, Message string
	Error                   struct{ Code string }
	Files                   []struct{ Path, URL string }
}

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
