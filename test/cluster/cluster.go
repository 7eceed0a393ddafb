// Package cluster runs a server and workers as real processes on one PostgreSQL database, for
// the tests and benchmarks that break them. It knows them only by their commands and HTTP.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// Cluster is processes that share a database and a key. Each has its own data folder, as on its own machine.
type Cluster struct {
	Site *Site

	program, dir string
	env          []string
	client       *client

	mu        sync.Mutex
	processes []*Process
}

// New starts no process yet. Settings are variables such as FEEDWRIGHT_DRAIN=1s.
func New(program, database string, settings ...string) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "feedwright-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Site: newSite(), program: program, dir: dir, client: newClient()}
	// Of the developer's settings, only the choice of browser applies.
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "FEEDWRIGHT_") && name != "FEEDWRIGHT_BROWSER" && name != "FEEDWRIGHT_NO_SANDBOX"
	})
	shared := []string{"FEEDWRIGHT_DATABASE=" + database, "FEEDWRIGHT_SECRET_KEY=" + rand.Text() + rand.Text(), "FEEDWRIGHT_TOKEN=" + c.client.token}
	c.env = slices.Concat(inherited, shared, settings)
	return c, nil
}

// Command returns a feedwright command with a new data folder.
func (c *Cluster) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.Dir = c.dir
	cmd.Env = slices.Concat(c.env, []string{"FEEDWRIGHT_HOME=" + filepath.Join(c.dir, rand.Text())})
	return cmd
}

// Run runs a command to its end, and returns its stdout.
func (c *Cluster) Run(ctx context.Context, args ...string) ([]byte, error) {
	output, err := c.Command(ctx, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("feedwright %s: %w\n%s", strings.Join(args, " "), err, failed.Stderr)
	}
	return output, err
}

// Start starts a process that [Cluster.Close] ends, with settings of its own.
func (c *Cluster) Start(command string, settings ...string) (*Process, error) {
	cmd := c.Command(context.Background(), command)
	cmd.Env = append(cmd.Env, settings...)
	p, err := start(cmd, c.dir)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.processes = append(c.processes, p)
	return p, nil
}

// Worker returns a worker once it takes tasks.
func (c *Cluster) Worker(ctx context.Context, concurrency int) (*Process, error) {
	p, err := c.Start("worker", fmt.Sprint("FEEDWRIGHT_CONCURRENCY=", concurrency))
	if err != nil {
		return nil, err
	}
	return p, p.Says(ctx, "msg=working")
}

// Serve starts the server that requests go to, which runs no tasks, and installs [Probe].
func (c *Cluster) Serve(ctx context.Context) error {
	port, err := freePort(ctx)
	if err != nil {
		return err
	}
	c.client.url = "http://127.0.0.1:" + port
	p, err := c.Start("serve", "FEEDWRIGHT_CONCURRENCY=0", "FEEDWRIGHT_LISTEN=127.0.0.1:"+port)
	if err != nil {
		return err
	}
	if err := c.Install(ctx, Probe); err != nil {
		return err
	}
	return p.Says(ctx, "msg=serving")
}

// Install installs one of the site's scripts.
func (c *Cluster) Install(ctx context.Context, script Script) error {
	if err := c.WriteFile("script.user.js", script.source(c.Site.URL)); err != nil {
		return err
	}
	_, err := c.Run(ctx, "script", "install", "script.user.js", "--yes")
	return err
}

// WriteFile writes a file in the folder in which commands run.
func (c *Cluster) WriteFile(name, content string) error {
	return os.WriteFile(filepath.Join(c.dir, name), []byte(content), 0o600)
}

// Processes lists all that were started, ended ones too.
func (c *Cluster) Processes() []*Process {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.processes)
}

// Close stops every process as an operator would. It is an error if one does not end by itself.
func (c *Cluster) Close() (err error) {
	c.Site.Release()
	c.client.http.CloseIdleConnections()
	for _, p := range c.Processes() {
		_, stopErr := p.Stop(syscall.SIGTERM)
		err = errors.Join(err, stopErr)
	}
	c.Site.server.Close()
	return errors.Join(err, os.RemoveAll(c.dir))
}
