package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/store"
)

func (t *trial) composeCommand(ctx context.Context, args ...string) *exec.Cmd {
	files := []string{"--project-name", t.name, "--env-file", os.DevNull, "--file", "compose.yaml", "--file", "test/containers/compose.test.yaml"}
	if t.databaseImage != "" {
		files = append(files, "--file", "test/containers/compose.database.yaml")
	}
	return t.command(ctx, t.composeProgram[0], slices.Concat(t.composeProgram[1:], files, args)...)
}

func (t *trial) compose(ctx context.Context, args ...string) (string, error) {
	return output(t.composeCommand(ctx, args...))
}

func (t *trial) containers(ctx context.Context, services ...string) ([]string, error) {
	names, err := t.compose(ctx, append([]string{"ps", "--all", "--format", "{{.Name}}"}, services...)...)
	return strings.Fields(names), err
}

func (t *trial) showLogs(ctx context.Context) {
	if t.composed {
		logs, _ := t.compose(ctx, "logs", "--tail=30") // the step's own error matters more
		fmt.Print(logs)
	}
}

func (t *trial) startAll(ctx context.Context) error {
	t.env = append(t.env, "IMAGE="+t.image, "DATABASE_IMAGE="+t.databaseImage, "CHROME_SANDBOX=on",
		"POSTGRES_PASSWORD="+rand.Text(), "FEEDWRIGHT_SECRET_KEY="+rand.Text()+rand.Text(), "FEEDWRIGHT_TOKEN="+t.token)
	t.composed = true
	t.atEnd(func(ctx context.Context) error {
		_, err := t.compose(ctx, "down", "--volumes", "--remove-orphans", "--timeout=1")
		return err
	})
	if err := t.up(ctx, 2); err != nil {
		return err
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	for _, file := range []string{"examples/product.user.js", "examples/orders.user.js", "test/containers/cart.user.js"} {
		mount := filepath.Join(root, filepath.Dir(file)) + ":/scripts:ro"
		if _, err := t.compose(ctx, "run", "--rm", "--no-deps", "--volume", mount, "server", "script", "install", "--yes", "/scripts/"+filepath.Base(file)); err != nil {
			return err
		}
	}
	return nil
}

// up returns once the engine calls the server and every worker healthy, and each has started its browser.
func (t *trial) up(ctx context.Context, workers int) error {
	if _, err := t.compose(ctx, "up", "--detach", "--no-build", "--no-recreate", "--scale", fmt.Sprint("worker=", workers)); err != nil {
		return err
	}
	var serverErr, shopErr error
	t.server, serverErr = t.published(ctx, "server", "8420", http.Header{"Authorization": {"Bearer " + t.token}, "Content-Type": {"application/json"}})
	t.shop, shopErr = t.published(ctx, "shop", "80", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	containers, err := t.containers(ctx, "server", "worker")
	if err := cmp.Or(serverErr, shopErr, err); err != nil {
		return err
	}
	if len(containers) != workers+1 {
		return fmt.Errorf("want a server and %d workers, but there are %v", workers, containers)
	}
	for _, container := range containers {
		if err := t.awaitHealth(ctx, container); err != nil {
			return err
		}
	}
	_, err = t.server.send(ctx, http.MethodGet, "/readyz", nil)
	return err
}

func (t *trial) awaitHealth(ctx context.Context, container string) error {
	var listed store.Worker
	err := until(ctx, func() error {
		health, err := t.inspect(ctx, container, "{{.State.Health.Status}}")
		if health != "healthy" {
			return errors.Join(fmt.Errorf("%s is %s", container, health), err)
		}
		if listed, err = t.listedAs(ctx, container); err == nil && listed.Browser+listed.BrowserError == "" {
			return fmt.Errorf("%s has not tried its browser", container)
		}
		return err
	})
	if err != nil {
		return err
	}
	if listed.BrowserError != "" {
		return fmt.Errorf("%s: %s", container, listed.BrowserError)
	}
	note("%s is healthy, with %s", container, listed.Browser)
	return nil
}

// listedAs returns a container's entry in the API's list of workers.
func (t *trial) listedAs(ctx context.Context, container string) (store.Worker, error) {
	host, err := t.inspect(ctx, container, "{{.Config.Hostname}}")
	if err != nil {
		return store.Worker{}, err
	}
	var list struct{ Items []store.Worker }
	if err := t.server.call(ctx, http.MethodGet, "/workers", nil, &list); err != nil {
		return store.Worker{}, err
	}
	for _, w := range slices.Backward(list.Items) {
		if w.Alive && w.Host == host {
			return w, nil
		}
	}
	return store.Worker{}, fmt.Errorf("%s is not in the list of workers", container)
}

func (t *trial) published(ctx context.Context, service, port string, header http.Header) (*site, error) {
	address, err := t.compose(ctx, "port", service, port)
	jar, _ := cookiejar.New(nil) // it never fails without options
	return &site{url: "http://" + strings.TrimSpace(address), header: header, client: &http.Client{Jar: jar}}, err
}

func (t *trial) scaleWorkers(ctx context.Context) error { return t.up(ctx, 3) }

// restoreWithoutSandbox follows the manual's steps for a backup, and for restoring it into an empty volume.
func (t *trial) restoreWithoutSandbox(ctx context.Context) error {
	dump, err := t.compose(ctx, "exec", "-T", "database", "pg_dump", "-U", "feedwright", "-Fc", "feedwright")
	if err != nil {
		return err
	}
	if err := t.stopGracefully(ctx); err != nil {
		return err
	}
	if _, err := t.compose(ctx, "down", "--volumes"); err != nil {
		return err
	}
	t.env = append(t.env, "CHROME_SANDBOX=off")
	if _, err := t.compose(ctx, "up", "--detach", "--wait", "database"); err != nil {
		return err
	}
	restore := t.composeCommand(ctx, "exec", "-T", "database", "pg_restore", "-U", "feedwright", "-d", "feedwright", "--single-transaction")
	restore.Stdin = strings.NewReader(dump)
	if _, err := output(restore); err != nil {
		return err
	}
	if err := t.up(ctx, 2); err != nil {
		return err
	}
	return t.checkProducts(ctx)
}

func (t *trial) stopGracefully(ctx context.Context) error {
	containers, listErr := t.containers(ctx, "server", "worker")
	_, err := t.compose(ctx, "stop", "server", "worker")
	if err := cmp.Or(listErr, err); err != nil {
		return err
	}
	for _, container := range containers {
		if status, err := t.inspect(ctx, container, "{{.State.ExitCode}}"); status != "0" {
			return errors.Join(fmt.Errorf("%s stopped with exit status %s", container, status), err)
		}
	}
	note("all %d processes stopped with exit status 0", len(containers))
	return nil
}
