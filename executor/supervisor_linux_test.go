package executor_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

// spy is a browser command that notes the process of each start.
type spy struct{ path, log string }

func newSpy(t *testing.T) spy {
	t.Helper()
	info, err := shared.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	log := filepath.Join(t.TempDir(), "starts")
	return spy{program(t, fmt.Sprintf(`echo $$ >> %q; exec %q "$@"`, log, info.Path)), log}
}

func program(t *testing.T, commands string) string {
	t.Helper()
	// Written by another process: a file that this one held open during a fork could not be run.
	path := filepath.Join(t.TempDir(), "browser")
	if err := exec.CommandContext(t.Context(), "sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0"`, path, commands).Run(); err != nil {
		t.Fatal(err)
	}
	return path
}

func (s spy) starts() (pids []int) {
	text, _ := os.ReadFile(s.log)
	for field := range strings.FieldsSeq(string(text)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

// signal reaches those of the latest browser's processes whose command line has part, and counts them.
func (s spy) signal(part string, signal syscall.Signal) (reached int) {
	starts := s.starts()
	group, _ := syscall.Getpgid(starts[len(starts)-1])
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		command, _ := os.ReadFile(file)
		if its, _ := syscall.Getpgid(pid); its == group && pid != group && strings.Contains(string(command), part) {
			_ = syscall.Kill(pid, signal)
			reached++
		}
	}
	return reached
}

func running(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestACrashCostsOneTaskAndNoLogin(t *testing.T) {
	t.Parallel()
	inBothModes(t, crashTabAndBrowser)
}

func crashTabAndBrowser(t *testing.T, mode string) {
	t.Helper()
	s, browser := newSite(t, nil), newSpy(t)
	ex := newExecutor(t, executor.Config{Browser: browser.path})
	login := executor.Options{Profile: profiles.New(t.Name(), profiles.State{})}
	probe{url: s.URL, ex: ex, options: login, body: "document.cookie = 'login=1';"}.succeeds(t)
	for part, words := range map[string]string{"--type=renderer": "tab crashed", "--remote-debugging": "browser exited"} {
		before := len(s.to("/write"))
		p := probe{url: s.URL, ex: ex, meta: []string{mode}, options: login, body: "await Feedwright.page.evaluate(() => fetch('/write')); SellerFeeds.log('now'); await new Promise(() => {});"}
		p.options.OnEvent = func(executor.Event) { browser.signal(part, syscall.SIGKILL) }
		if _, err := p.run(t); !strings.Contains(fmt.Sprint(err), "tab crashed") {
			wantFailure(t, err, script.CodeCrashed, words)
		}
		if n := len(s.to("/write")) - before; n != 1 {
			t.Errorf("the handler ran %d times", n)
		}
		probe{url: s.URL, ex: ex, options: login, body: "return { data: document.cookie };"}.gives(t, `"login=1"`)
	}
}

func TestATapGetsAProfilesCookiesThoughTheBrowserDied(t *testing.T) {
	t.Parallel()
	s, browser := newSite(t, nil), newSpy(t)
	var cookies []profiles.Cookie
	p := probe{url: s.URL, ex: newExecutor(t, executor.Config{Browser: browser.path}), body: "SellerFeeds.log('now'); await new Promise(() => {});"}
	p.options = executor.Options{
		Profile: profiles.New(t.Name(), profiles.State{Cookies: []profiles.Cookie{{Name: "session", Value: "secret", Domain: "127.0.0.1", Path: "/"}}}),
		OnEvent: func(executor.Event) { browser.signal("--remote-debugging", syscall.SIGKILL) },
		Tap:     &executor.Tap{OnCookies: func(left []profiles.Cookie) { cookies = left }},
	}
	p.fails(t, script.CodeCrashed, "")
	if len(cookies) != 1 || cookies[0].Value != "secret" {
		t.Errorf("the cookies to mask are %v", cookies)
	}
}

func TestASpareTabThatDiedWhileItWaitedCostsNoTask(t *testing.T) {
	t.Parallel()
	s, browser := newSite(t, nil), newSpy(t)
	p := probe{url: s.URL, ex: newExecutor(t, executor.Config{Browser: browser.path})}
	p.options.Tap = &executor.Tap{}
	runCase := func(name string) {
		p.options.Profile = profiles.New(name, profiles.State{})
		p.succeeds(t)
	}
	runCase("first")
	runCase("second")
	if _, spare := p.ex.WaitingTabs(); spare == "" {
		t.Fatal("no spare tab was made")
	}
	eventually(t, "the spare's process is killed", func() bool { return browser.signal("--type=renderer", syscall.SIGKILL) > 0 })
	eventually(t, "it is gone", func() bool { return browser.signal("--type=renderer", 0) == 0 })
	runCase("third")
}

func TestAFrozenBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	s, browser := newSite(t, nil), newSpy(t)
	p := probe{url: s.URL, ex: newExecutor(t, executor.Config{Browser: browser.path})}
	p.succeeds(t)
	browser.signal("", syscall.SIGSTOP)
	p.succeeds(t)
	eventually(t, "the frozen browser is gone", func() bool { return !running(browser.starts()[0]) })
}

func TestRecyclingFailsNoTask(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	s, browser := newSite(t, routes{"/hold": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release })}), newSpy(t)
	ex := newExecutor(t, executor.Config{Browser: browser.path, RecycleAfter: 3, IdleTimeout: 2 * time.Second})
	held := make(chan error)
	call := probe{url: s.URL, body: "await fetch('/hold');"}.call(t)
	go func() {
		_, err := ex.Run(t.Context(), call, executor.Options{})
		held <- err
	}()
	eventually(t, "the first task is held", func() bool { return len(s.to("/hold")) > 0 })
	for range 3 {
		probe{url: s.URL, ex: ex}.succeeds(t)
	}
	close(release)
	if err := <-held; err != nil || len(browser.starts()) != 2 {
		t.Fatalf("%v after %d starts", err, len(browser.starts()))
	}
	eventually(t, "the old and the idle browser are gone", func() bool { return !running(browser.starts()[0]) && !running(browser.starts()[1]) })
}

func TestALoopDoesNotStopItsNeighbours(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	for _, meta := range []string{"@grant none", offscreen} {
		looping := probe{url: s.URL, meta: []string{meta}, body: "SellerFeeds.log('looping'); for (;;);"}
		ex := newExecutor(t, executor.Config{})
		var tasks sync.WaitGroup
		began := make(chan struct{})
		call := looping.call(t)
		tasks.Go(func() {
			_, _ = ex.Run(t.Context(), call, executor.Options{OnEvent: func(executor.Event) { close(began) }})
		})
		<-began
		for i := range 3 {
			call := probe{url: s.URL, meta: []string{meta}, body: fmt.Sprintf("return { data: %d };", i)}.call(t)
			if result, err := ex.Run(t.Context(), call, executor.Options{Timeout: 20 * time.Second}); err != nil || string(result.Data) != strconv.Itoa(i) {
				t.Errorf("%s: %s, %v", meta, result.Data, err)
			}
		}
		_ = ex.Close()
		tasks.Wait()
	}
}

func TestABrowserThatWillNotStartIsQuoted(t *testing.T) {
	t.Parallel()
	for commands, words := range map[string]string{
		"echo 'No usable sandbox!' >&2; exit 1":                        "No usable sandbox!\nChrome's sandbox needs",
		"echo 'Failed to receive hello message from zygote'; exit 133": "seccomp=unconfined",
		"sleep 60": "does not answer",
	} {
		_, err := newExecutor(t, executor.Config{Browser: program(t, commands), StartTimeout: time.Second}).Start(t.Context())
		wantFailure(t, err, script.CodeBrowserUnavailable, words)
	}
}

func TestARunningBrowserLendsItsLoginsAndKeepsItsTabs(t *testing.T) {
	t.Parallel()
	s := newSite(t, routes{"/own": reply(200, "mine", "Set-Cookie", "login=own")})
	info, err := shared.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "own") //nolint:usetesting // t.TempDir is too long for the path of Chrome's socket
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"--headless", "--remote-debugging-port=0", "--user-data-dir=" + dir, "--no-first-run", "--password-store=basic", "--disable-background-networking", "--disable-component-update", "--disable-sync", s.URL + "/own"}
	if !info.Sandboxed {
		args = append(args, "--no-sandbox")
	}
	own := exec.Command(info.Path, args...) //nolint:noctx // its whole group is killed below
	own.SysProcAttr, own.Env = &syscall.SysProcAttr{Setpgid: true}, append(os.Environ(), "TMPDIR="+dir)
	if err := own.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-own.Process.Pid, syscall.SIGKILL)
		_ = own.Wait()
		eventually(t, "its files are free", func() bool { return os.RemoveAll(dir) == nil })
	})
	var port string
	eventually(t, "the browser has logged in", func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		port, _, _ = strings.Cut(string(text), "\n")
		return port != "" && len(s.to("/own")) > 0
	})

	endpoint := "http://localhost:" + port
	ex := newExecutor(t, executor.Config{CDPURL: endpoint})
	probe{url: s.URL, ex: ex, body: "open('/popup'); await sleep(200); await SellerFeeds.fetch('/api'); return { data: document.cookie };"}.gives(t, `"login=own"`)
	if cookie := s.to("/api")[0].Header.Get("Cookie"); cookie != "login=own" {
		t.Errorf("fetch sent %q", cookie)
	}
	probe{url: endpoint, ex: ex, path: "/json"}.fails(t, script.CodeOutOfScope, "debugging endpoint")
	probe{url: s.URL, ex: ex, meta: []string{"@connect 127.0.0.1"}, body: "await SellerFeeds.fetch('http://127.0.0.1:" + port + "/json');"}.fails(t, script.CodeScriptError, "debugging endpoint")
	_ = ex.Close()

	eventually(t, "only its own tab is left", func() bool {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, endpoint+"/json", http.NoBody)
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		var targets []struct{ Type, URL string }
		_ = json.NewDecoder(response.Body).Decode(&targets)
		var pages []string
		for _, target := range targets {
			if target.Type == "page" {
				pages = append(pages, target.URL)
			}
		}
		return len(pages) == 1 && pages[0] == s.URL+"/own"
	})
}
