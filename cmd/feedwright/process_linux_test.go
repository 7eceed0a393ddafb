package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/task"
)

// process is feedwright as a real process, with a temporary folder that no other uses.
type process struct {
	*command
	pid  int
	temp string
}

func (w *workspace) spawn(env []string, args ...string) *process {
	w.t.Helper()
	return w.spawnWith(func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, env...) }, args...)
}

func (w *workspace) spawnWith(adjust func(*exec.Cmd), args ...string) *process {
	w.t.Helper()
	temp, err := os.MkdirTemp("/tmp", "fw") // t.TempDir is too long for Chrome's socket
	if err != nil {
		w.t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		w.t.Fatal(err)
	}
	c := &command{t: w.t, done: make(chan struct{})}
	cmd := exec.CommandContext(w.t.Context(), self, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.dir, &c.stdout, &c.stderr
	cmd.Env = append(os.Environ(), asProgram+"=1", "TMPDIR="+temp, "FEEDWRIGHT_HOME="+w.path("home"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	adjust(cmd)
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	// A terminal sends Ctrl-C to the whole group.
	c.interrupt = func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	go func() {
		defer close(c.done)
		_ = cmd.Wait()
		c.status = cmd.ProcessState.ExitCode()
	}()
	w.t.Cleanup(func() {
		<-c.done
		_ = os.RemoveAll(temp)
	})
	return &process{c, cmd.Process.Pid, temp}
}

// traces lists the temporary files, and the processes whose command line names their folder.
func (p *process) traces() (files, processes []string) {
	files, _ = filepath.Glob(p.temp + "/*")
	all, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, name := range all {
		if line, _ := os.ReadFile(name); strings.Contains(string(line), p.temp+"/") {
			processes = append(processes, name)
		}
	}
	return files, processes
}

func (p *process) leavesNothing() {
	p.t.Helper()
	var files, processes []string
	eventually(p.t, func() bool {
		files, processes = p.traces()
		return len(files)+len(processes) == 0
	})
	if len(files)+len(processes) > 0 {
		p.t.Errorf("left behind: %v %v", files, processes)
	}
}

func (w *workspace) spawnHungTask() *process {
	w.t.Helper()
	file := w.script(w.site(http.StatusOK, ""), `() => { SellerFeeds.log('waiting'); return new Promise(() => {}); }`)
	p := w.spawn(nil, "run", file, "--json")
	p.stderr.await(w.t, "waiting")
	if files, processes := p.traces(); len(files) == 0 || len(processes) == 0 {
		w.t.Fatalf("the running browser cannot be seen: %v %v", files, processes)
	}
	return p
}

func TestCtrlCCancelsAndCleansUp(t *testing.T) {
	p := setup(t).spawnHungTask()
	p.interrupt()
	expect(t, "status", decoded[task.Report](p.exits(exitInterrupted)).Status, task.Cancelled)
	p.leavesNothing()
}

func TestKillLeavesNothing(t *testing.T) {
	p := setup(t).spawnHungTask()
	if err := syscall.Kill(p.pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	p.leavesNothing()
}

func TestWatchOutlivesMistakesAndKeepsItsBrowser(t *testing.T) {
	w := setup(t)
	origin := w.site(http.StatusOK, "")
	p := w.spawn(nil, "run", w.script(origin, `() => ({message: 'first'})`), "--watch")
	p.stdout.await(t, "first")
	before, _ := p.traces()

	w.script(origin, `() => {`)
	p.stderr.await(t, "error: ")
	w.script(origin, `() => ({message: 'second', files: [{name: 'a.txt', content: 'a'}]})`)
	p.stdout.await(t, "a.txt")
	after, _ := p.traces()

	p.interrupt()
	p.exits(exitInterrupted)
	expect(t, "the browser's folder", strings.Join(after, " "), strings.Join(before, " "))
	expect(t, "the number of first runs", strings.Count(p.stdout.String(), "first"), 1)
	saved, _ := filepath.Glob(w.path("feedwright-out/*/a.txt"))
	expect(t, "the number of files in the default folder", len(saved), 1)
	p.leavesNothing()
}

func TestAPageLoadThatSleepCutOffIsTriedAgain(t *testing.T) {
	w := setup(t)
	var requests atomic.Int64
	arrived := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			close(arrived)
			<-r.Context().Done()
		}
		w.Write([]byte("<h1>Awake</h1>"))
	}))
	t.Cleanup(site.Close)
	p := w.spawn(nil, "run", w.script(site.URL, `() => ({message: document.querySelector('h1').textContent})`), "--load-timeout", "5s")
	<-arrived
	if err := syscall.Kill(p.pid, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	time.Sleep(5 * time.Second) // the machine's sleep
	if err := syscall.Kill(p.pid, syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	p.exits(exitOK).stdout.has(t, "Awake")
}
