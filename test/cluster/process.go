package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Process is a program that runs until it is told to end.
type Process struct {
	*os.Process
	log    string
	exited chan struct{}
	status int
}

// start writes the output to a file: a pipe would be kept open by whatever the process leaves behind.
func start(cmd *exec.Cmd, dir string) (*Process, error) {
	log, err := os.CreateTemp(dir, "*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{Process: cmd.Process, log: log.Name(), exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // the status says it all
		p.status = cmd.ProcessState.ExitCode()
	}()
	return p, nil
}

// Log is what the process has printed so far.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.log) // empty once the cluster's folder is gone
	return string(text)
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Status waits for the exit status.
func (p *Process) Status(ctx context.Context) (int, error) {
	select {
	case <-p.exited:
		return p.status, nil
	case <-ctx.Done():
		return 0, fmt.Errorf("process %d has not ended: %w", p.Pid, ctx.Err())
	}
}

// Stop sends a signal and waits for the exit status. A process that takes over a minute is killed.
func (p *Process) Stop(signal os.Signal) (int, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_ = p.Signal(signal) // it may have ended already
	status, err := p.Status(ctx)
	if err != nil {
		err = errors.Join(err, p.Kill())
	}
	return status, err
}

// Says waits until the process has printed text.
func (p *Process) Says(ctx context.Context, text string) error {
	err := Until(ctx, func() bool { return p.Exited() || strings.Contains(p.Log(), text) })
	if log := p.Log(); !strings.Contains(log, text) {
		return errors.Join(fmt.Errorf("process %d has not said %q, but:\n%s", p.Pid, text, log), err)
	}
	return nil
}

// Until waits for a condition.
func Until(ctx context.Context, condition func() bool) error {
	for !condition() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

// freePort stays below the ports that the system hands out, one of which another program could be given while its server is down.
func freePort(ctx context.Context) (port string, err error) {
	for range 100 {
		port = strconv.Itoa(15_000 + rand.IntN(10_000))
		var listener net.Listener
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", err
}
