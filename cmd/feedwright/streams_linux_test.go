package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/feedwright/feedwright/internal/task"
)

// smallPipe holds one page, which a few lines fill.
func smallPipe(t *testing.T) (reads, writes *os.File) {
	t.Helper()
	reads, writes, err := os.Pipe()
	if err == nil {
		_, err = unix.FcntlInt(writes.Fd(), unix.F_SETPIPE_SZ, 4096)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = reads.Close(), writes.Close() })
	return reads, writes
}

func TestServeWorksAndStopsWhileNobodyReadsItsLog(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "script", "install", "--yes", w.script(w.site(http.StatusOK, ""), `() => ({message: 'done'})`))
	reads, writes := smallPipe(t)
	p := w.spawnWith(func(cmd *exec.Cmd) { cmd.Stdout, cmd.Stderr = writes, writes }, "serve", "--json", "--listen", "127.0.0.1:0")
	log := bufio.NewScanner(reads)
	type logLine struct {
		Msg, URL string
		Lines    int
	}
	readUntil := func(message string) (line logLine) {
		for line.Msg != message {
			if !log.Scan() || json.Unmarshal(log.Bytes(), &line) != nil {
				t.Fatalf("no %q in the log, whose last line is %q", message, log.Text())
			}
		}
		return line
	}
	s := &served{command: p.command, url: readUntil("serving").URL}
	s.token = strings.TrimSpace(w.read(w.path("home/api.token")))
	fillLog := func(lines int) { // of over 700 bytes each
		for range lines {
			s.wants(404, "GET", "/api/v1/tasks/"+strings.Repeat("%01", 100), "")
		}
	}

	fillLog(1600)
	id := s.report(202, "POST", "/api/v1/tasks", `{"script":"Test"}`).TaskID
	expect(t, "status", s.report(200, "GET", "/api/v1/tasks/"+id+"?wait=1m", "").Status, task.Succeeded)
	expect(t, "some lines are counted as lost", readUntil(lostLinesMessage).Lines > 0, true)

	fillLog(20)
	p.interrupt()
	p.exits(exitOK)
	p.leavesNothing()
}

func TestABatchRunsOnWhileNobodyReadsAndLosesNoResult(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(http.StatusOK, ""), `() => { SellerFeeds.log('x'.repeat(5000)); return {data: 'y'.repeat(5000)}; }`)
	results, stdout := smallPipe(t)
	_, stderr := smallPipe(t)
	if _, err := stderr.Write(make([]byte, 4096)); err != nil {
		t.Fatal(err)
	}
	p := w.spawnWith(func(cmd *exec.Cmd) { cmd.Stdout, cmd.Stderr = stdout, stderr },
		"batch", file, w.write("rows.csv", "n\n1\n2\n3\n"), "--json", "--delay", "0s", "--export", w.path("out.csv"))
	_ = stdout.Close()

	exported := func() bool { _, err := os.Stat(w.path("out.csv")); return err == nil }
	if eventually(t, exported); !exported() {
		t.Fatal("the batch did not end")
	}
	text, _ := io.ReadAll(results)
	p.exits(exitOK)
	expect(t, "the number of results", strings.Count(string(text), `"status":"succeeded"`), 3)
}

func TestClosingTheTerminalDrains(t *testing.T) {
	w := setup(t)
	began, finish := make(chan struct{}), make(chan struct{})
	shop := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(began)
			select {
			case <-finish:
			case <-r.Context().Done():
			}
		}
		_, _ = io.WriteString(rw, "<html></html>")
	}))
	t.Cleanup(shop.Close)
	w.run(exitOK, "script", "install", "--yes", w.script(shop.URL, `async () => { await fetch('/slow'); }`))
	// The tests themselves may run under nohup, which a child would inherit.
	p := w.spawnWith(func(cmd *exec.Cmd) {
		cmd.Path, cmd.Args = "/usr/bin/env", append([]string{"env", "--default-signal=HUP"}, cmd.Args...)
	}, "serve", "--listen", "127.0.0.1:0")
	p.stderr.await(t, "msg=serving")
	s := &served{p.command, regexp.MustCompile(`url=(\S+)`).FindStringSubmatch(p.stderr.String())[1], strings.TrimSpace(w.read(w.path("home/api.token")))}
	id := s.report(202, "POST", "/api/v1/tasks", `{"script":"Test"}`).TaskID
	<-began

	for range 2 { // the shell sends one, and the system another
		_ = syscall.Kill(-p.pid, syscall.SIGHUP)
		p.stderr.await(t, "stopping")
	}
	s.wants(503, "GET", "/readyz", "", "stopping")
	close(finish)
	p.exits(exitOK)
	expect(t, "status", decoded[task.Report](w.run(exitOK, "task", "show", id, "--json")).Status, task.Succeeded)
	p.leavesNothing()
}

func TestAutostartPointsLinuxToSystemd(t *testing.T) {
	setup(t).run(exitRefused, "autostart", "enable").stderr.has(t, "systemd")
}
