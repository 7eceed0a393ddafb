package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/feedwright/feedwright/internal/kit/repeat"
)

// command gets none of the developer's own settings for Feedwright or Compose.
func (t *trial) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "FEEDWRIGHT_") || strings.HasPrefix(variable, "COMPOSE_")
	})
	cmd.Env = slices.Concat(inherited, t.env)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it can clean up
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// output returns a command's stdout. An error holds all that it printed.
func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout), err
}

// wantFailure checks the error of [output].
func wantFailure(err error, status int, words string) error {
	if err == nil {
		return fmt.Errorf("the command succeeded; want exit status %d", status)
	}
	_, printed, _ := strings.Cut(err.Error(), "\n")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != status || !strings.Contains(printed, words) {
		return fmt.Errorf("want exit status %d and %q, but got: %w", status, words, err)
	}
	return nil
}

// cli runs docker or podman.
func (t *trial) cli(ctx context.Context, args ...string) (string, error) {
	return output(t.command(ctx, t.engine, args...))
}

func (t *trial) inspect(ctx context.Context, container, format string) (string, error) {
	text, err := t.cli(ctx, "inspect", "--format", format, container)
	return strings.TrimSpace(text), err
}

func (t *trial) reachEngine(ctx context.Context) error {
	if _, err := os.Stat("compose.yaml"); err != nil {
		return fmt.Errorf("run this in the repository's root: %w", err)
	}
	if _, err := t.cli(ctx, "info"); err != nil {
		return fmt.Errorf("start %s, or name another engine with -engine: %w", t.engine, err)
	}
	t.composeProgram = []string{"docker", "compose"}
	if path, err := exec.LookPath("docker-compose"); err == nil {
		t.composeProgram = []string{path}
	}
	for _, program := range [][]string{{t.engine, "--version"}, slices.Concat(t.composeProgram, []string{"version"})} {
		version, err := output(t.command(ctx, program[0], program[1:]...))
		if err != nil {
			return fmt.Errorf("this needs Docker Compose 2.24 or later, also with podman: %w", err)
		}
		note("%s", strings.TrimSpace(version))
	}
	// Removes the containers that Compose does not know, and then the images.
	t.atEnd(func(ctx context.Context) error {
		return errors.Join(
			t.removeListed(ctx, []string{"ps", "--all", "--quiet", "--filter", "name=" + t.name}, "rm", "--force", "--volumes"),
			t.removeListed(ctx, []string{"images", "--format", "{{.Repository}}", "--filter", "reference=" + t.name + "*"}, "rmi"))
	})
	if t.engine == "podman" {
		return t.servePodman(ctx)
	}
	return nil
}

func (t *trial) removeListed(ctx context.Context, list []string, remove ...string) error {
	listed, err := t.cli(ctx, list...)
	if err != nil || strings.TrimSpace(listed) == "" {
		return err
	}
	_, err = t.cli(ctx, append(remove, strings.Fields(listed)...)...)
	return err
}

// servePodman gives Compose a socket of its own, at which podman speaks Docker's API.
func (t *trial) servePodman(ctx context.Context) error {
	dir, err := os.MkdirTemp("", t.name)
	if err != nil {
		return err
	}
	socket := filepath.Join(dir, "api.sock")
	// Podman's own image format has no HEALTHCHECK, and its cache of layers would be left behind.
	t.env = append(t.env, "DOCKER_HOST=unix://"+socket, "BUILDAH_FORMAT=docker", "BUILDAH_LAYERS=false")
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	t.atEnd(func(context.Context) error {
		stop()
		running.Wait()
		return os.RemoveAll(dir)
	})
	helper := &trial{options: t.options, name: t.name, env: slices.Clone(t.env)} // later steps change t.env
	running.Go(func() {
		// Ctrl-C ends the service too, and the clean-up needs it.
		repeat.Every(life, 100*time.Millisecond, func(ctx context.Context) {
			_, _ = helper.cli(ctx, "system", "service", "--time=0", "unix://"+socket)
		})
	})
	running.Go(func() { repeat.Every(life, 3*time.Second, helper.runPodmanHealthChecks) })
	return until(ctx, func() error {
		_, err := t.cli(ctx, "--url", "unix://"+socket, "version")
		return err
	})
}

// runPodmanHealthChecks does what podman leaves to systemd, which not every machine runs.
func (t *trial) runPodmanHealthChecks(ctx context.Context) {
	starting, _ := t.cli(ctx, "ps", "--quiet", "--filter", "name="+t.name, "--filter", "health=starting")
	for container := range strings.FieldsSeq(starting) {
		_, _ = t.cli(ctx, "healthcheck", "run", container) // podman keeps the verdict
	}
}
