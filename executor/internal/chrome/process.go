package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

// Process is a browser that this program started. It also ends when its pipe
// closes, so it cannot outlive the program.
type Process struct {
	// Transport is the DevTools pipe. No port is opened.
	Transport chromedp.Transport

	scratch *scratch
	output  tail
	family  family
	killed  sync.Once // a second kill could hit whatever has the family's number by then
	exited  chan struct{}
	exitErr error
}

// Start starts a browser. It does not wait for it to answer.
func Start(o Options) (*Process, error) {
	if o.Headed && runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, errors.New("a browser window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set. Turn the setting headed off, or provide a display, such as Xvfb")
	}
	parent := scratchParent()
	s, err := newScratch(parent)
	if err != nil {
		return nil, err
	}
	p := &Process{scratch: s, exited: make(chan struct{})}
	cmd, err := p.spawn(o)
	if err != nil {
		s.remove()
		return nil, fmt.Errorf("cannot start %s: %w", o.Path, err)
	}
	go func() {
		defer close(p.exited)
		sweep(parent)
		p.exitErr = cmd.Wait()
	}()
	return p, nil
}

func (p *Process) spawn(o Options) (*exec.Cmd, error) {
	browserReads, weWrite, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer browserReads.Close()
	weRead, browserWrites, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, weWrite.Close())
	}
	defer browserWrites.Close()
	p.Transport = chromedp.NewPipeConn(weRead, weWrite)

	cmd := command(o.Path, o.flags(p.scratch.profileDir()), p.scratch.dir, browserReads, browserWrites)
	cmd.Env = environment(p.scratch.dir)
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	cmd.WaitDelay = time.Second // a stray child may hold the output open
	if p.family, err = startFamily(cmd); err != nil {
		return nil, errors.Join(err, p.Transport.Close())
	}
	return cmd, nil
}

// environment points the browser's scratch files into dir and keeps this program's secrets from it.
func environment(dir string) []string {
	var env []string
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "FEEDWRIGHT_") {
			env = append(env, variable)
		}
	}
	return append(env, "TMPDIR="+dir, "TEMP="+dir, "TMP="+dir, "BREAKPAD_DUMP_LOCATION="+dir)
}

// Dir is a folder for the browser's files. It is removed with the browser.
func (p *Process) Dir() string { return p.scratch.dir }

// Stop ends the browser with all its children and removes its files. Nothing
// of worth is on its disk, so it gets no time to save.
func (p *Process) Stop() {
	p.killed.Do(p.family.kill)
	<-p.exited
	p.scratch.remove()
}

// LastWords explains, from its own output, why a browser did not come up.
func (p *Process) LastWords() string {
	ending := "it does not answer"
	select {
	case <-p.exited:
		ending = "it exited"
		if p.exitErr != nil {
			ending = "it ended with " + p.exitErr.Error()
		}
	case <-time.After(2 * time.Second):
	}
	output := p.output.String()
	if output != "" {
		ending += " and said:\n  " + strings.ReplaceAll(output, "\n", "\n  ")
	}
	return ending + "\n" + remedy(output)
}

func remedy(output string) string {
	says := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(strings.ToLower(output), word) {
				return true
			}
		}
		return false
	}
	switch {
	case says("sandbox", "namespace"):
		return "Chrome's sandbox needs unprivileged user namespaces, or Debian's chromium-sandbox package. " +
			"Where neither can be had, the setting no-sandbox turns it off: then open only sites that you trust."
	case says("shared libraries"):
		return "Install the library that it names, or a browser from your distribution's packages."
	case says("x server", "display"):
		return "A window needs a working display: turn the setting headed off, or provide one, such as Xvfb."
	case says("remote debugging is disallowed"):
		return "A policy of this machine (RemoteDebuggingAllowed) forbids automation: ask its administrator, or name another one in the setting browser."
	case says("zygote"): // all that Chrome names when a container forbids its sandbox to chroot
		return "Chrome's sandbox needs system calls that a container may forbid: start the container with seccomp=unconfined. " +
			"Otherwise the setting no-sandbox turns it off: then open only sites that you trust."
	default:
		return "Check that this program is Chrome, Chromium or Edge and starts by hand, or name another in the setting browser."
	}
}

// tail keeps the end of what the browser prints.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
}
