package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (t *trial) build(ctx context.Context) error {
	if t.localBases {
		if _, err := output(t.command(ctx, "test/containers/bases/make.sh", t.engine, t.name)); err != nil {
			return err
		}
		t.goImage, t.baseImage, t.databaseImage = t.name+"-go", t.name+"-debian", t.name+"-postgres"
	}
	if t.image != "" {
		return nil
	}
	t.image = t.name
	args := []string{"build", "--force-rm", "--tag", t.image}
	for name, image := range map[string]string{"GO_IMAGE": t.goImage, "BASE_IMAGE": t.baseImage} {
		if image != "" {
			args = append(args, "--build-arg", name+"="+image)
		}
	}
	_, err := t.cli(ctx, append(args, ".")...)
	return err
}

// runConfined runs the image with compose.yaml's limits, and no network.
func (t *trial) runConfined(ctx context.Context, args ...string) (string, error) {
	return t.cli(ctx, append([]string{
		"run", "--name", t.name + "-alone", "--network=none",
		"--read-only", "--tmpfs=/tmp:mode=1777", "--cap-drop=ALL", "--security-opt=no-new-privileges",
	}, args...)...)
}

func (t *trial) runAlone(ctx context.Context) error {
	for choice, want := range map[string]string{"--security-opt=seccomp=unconfined": "on", "--env=FEEDWRIGHT_NO_SANDBOX=true": "off"} {
		if err := t.askDoctor(ctx, choice, want); err != nil {
			return err
		}
	}
	// As a CI job does: another user than the image's, and the results in a folder of the host.
	job, err := os.MkdirTemp("", t.name)
	if err != nil {
		return err
	}
	defer os.RemoveAll(job)
	user := []string{"--user", fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())}
	if os.Getuid() == 0 {
		user = []string{"--user", "12345:12345"}
		if err := os.Chown(job, 12345, 12345); err != nil {
			return err
		}
	} else if t.engine == "podman" {
		user = append(user, "--userns=keep-id")
	}
	if _, err := t.runConfined(ctx, append(user, "--rm", "--security-opt=seccomp=unconfined", "--env=FEEDWRIGHT_HOME=/tmp/data",
		"--volume", job+":/job:z", "--workdir=/job", t.image, "demo", "search", "-i", "keyword=lamp", "--export", "lamps.csv")...); err != nil {
		return err
	}
	if export, err := os.ReadFile(filepath.Join(job, "lamps.csv")); !strings.Contains(string(export), "Desk lamp") {
		return errors.Join(fmt.Errorf("the demo's export has no lamp: %q", export), err)
	}
	note("the demo ran as user %s, and wrote to a folder of the host", user[1])
	return nil
}

func (t *trial) askDoctor(ctx context.Context, choice, sandbox string) error {
	printed, err := t.runConfined(ctx, "--rm", choice, t.image, "doctor", "--json")
	if err != nil {
		return err
	}
	type finding struct{ Name, Status, Detail string }
	var diagnosis struct{ Checks []finding }
	if err := json.Unmarshal([]byte(printed), &diagnosis); err != nil {
		return err
	}
	for name, detail := range map[string]string{"sandbox": sandbox, "scripts": "a test script ran", "fonts": "Chinese"} {
		if !slices.ContainsFunc(diagnosis.Checks, func(f finding) bool { return f.Name == name && strings.HasPrefix(f.Detail, detail) }) {
			return fmt.Errorf("with %s, doctor does not say %q of %s:\n%s", choice, detail, name, printed)
		}
	}
	note("with %s, doctor runs a script, finds the fonts, and says that the sandbox is %s", choice, sandbox)
	return nil
}

// runWithoutSandboxRights makes neither choice, so that the engine's own filter stops Chrome's sandbox.
func (t *trial) runWithoutSandboxRights(ctx context.Context) error {
	const remedy = "Chrome's sandbox needs"
	_, err := t.runConfined(ctx, "--rm", t.image, "worker")
	if err := wantFailure(err, 3, remedy); err != nil {
		return err
	}
	note("a worker exits with status 3, and names the sandbox")

	if _, err := t.runConfined(ctx, "--detach", t.image, "serve"); err != nil {
		return err
	}
	if err := until(ctx, func() error {
		_, err := t.cli(ctx, "exec", t.name+"-alone", "feedwright", "worker", "health")
		return wantFailure(err, 1, remedy)
	}); err != nil {
		return err
	}
	note("a server that runs tasks fails its health check, and names the sandbox")
	_, err = t.cli(ctx, "rm", "--force", "--volumes", t.name+"-alone")
	return err
}
