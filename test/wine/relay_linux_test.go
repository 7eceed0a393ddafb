//go:build wine

package wine

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// relay runs a Linux Chromium for each stand-in that connects. A connection lasts as long as its Windows process.
type relay struct {
	t       *testing.T
	address string

	mu       sync.Mutex
	living   int
	browsers []browser
}

// browser is how a stand-in was started.
type browser struct {
	flags      []string
	profile    string // a Windows path
	localState string
}

func newRelay(t *testing.T) *relay {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	r := &relay{t: t, address: listener.Addr().String()}
	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() { r.serve(conn) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		serving.Wait()
	})
	return r
}

// processes counts the stand-ins that are alive, and their children.
func (r *relay) processes() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.living
}

func (r *relay) started() []browser {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.browsers)
}

func (r *relay) count(change int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.living += change
}

func (r *relay) serve(conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(r.t.Context(), func() { _ = conn.Close() })()
	r.count(1)
	defer r.count(-1)
	in := bufio.NewReader(conn)
	var b browser
	if line, err := in.ReadBytes('\n'); err != nil || json.Unmarshal(line, &b.flags) != nil {
		return // it was ended as it started
	}
	if slices.Contains(b.flags, "--type=child") {
		_, _ = io.Copy(io.Discard, in)
		return
	}
	for _, flag := range b.flags {
		if profile, ok := strings.CutPrefix(flag, "--user-data-dir="); ok {
			localState, _ := os.ReadFile(onLinux(profile + `\Local State`))
			b.profile, b.localState = profile, string(localState)
		}
	}
	r.mu.Lock()
	r.browsers = append(r.browsers, b)
	r.mu.Unlock()
	if err := runChromium(b.flags, in, conn); err != nil {
		r.t.Errorf("the Linux browser: %v", err)
	}
}

func linuxBrowser() string {
	shell, _ := exec.LookPath("chromium-headless-shell") // it starts faster
	return cmp.Or(os.Getenv("FEEDWRIGHT_BROWSER"), shell, "chromium")
}

// runChromium returns when the commands end.
func runChromium(flags []string, commands io.Reader, answers io.Writer) error {
	dir, err := os.MkdirTemp(prefix, "")
	if err != nil {
		return err
	}
	browserReads, weWrite, readsErr := os.Pipe()
	weRead, browserWrites, writesErr := os.Pipe()
	if err := cmp.Or(readsErr, writesErr); err != nil {
		return err
	}
	defer weWrite.Close()
	defer weRead.Close()

	flags = slices.Concat(flags, []string{"--user-data-dir=" + dir, "--disable-dev-shm-usage"}) // the last of a name wins
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root otherwise
	}
	cmd := exec.Command(linuxBrowser(), flags...) //nolint:noctx // its whole group is killed below
	cmd.Env = append(os.Environ(), "TMPDIR="+dir)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{browserReads, browserWrites}, &syscall.SysProcAttr{Setpgid: true}
	err = cmd.Start()
	_, _ = browserReads.Close(), browserWrites.Close()
	if err != nil {
		return err
	}
	go func() { _, _ = io.Copy(answers, weRead) }()
	_, _ = io.Copy(weWrite, commands)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	_ = cmd.Wait()
	return nil
}
