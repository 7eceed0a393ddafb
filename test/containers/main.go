// Command containers builds the project's image, runs it alone and from compose.yaml, and checks
// what docs/operations.md promises. Run it in the repository's root, with `make containers`.
//
// All that it makes has a random name, and is removed at the end, also after Ctrl-C.
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	buildTimeLimit = time.Hour
	checkTimeLimit = 5 * time.Minute
)

type options struct {
	engine                                   string
	localBases                               bool
	image, goImage, baseImage, databaseImage string
}

// trial is one run. Its steps build on each other.
type trial struct {
	options
	// name begins the name of every image, container, network and volume that it makes.
	name string
	// env is added to the environment of every command.
	env            []string
	composeProgram []string
	cleanups       []func(context.Context) error

	// composed says that Compose has been asked to start something.
	composed     bool
	server, shop *site
	token        string
	profile      string
	batchID      string
}

func main() {
	var o options
	flag.StringVar(&o.engine, "engine", "docker", "docker or podman")
	flag.BoolVar(&o.localBases, "local-bases", false, "pull no image, and make the bases with debootstrap (needs root on Debian)")
	flag.StringVar(&o.image, "image", "", "check this image, and build none")
	flag.StringVar(&o.goImage, "go-image", "", "replaces the Dockerfile's GO_IMAGE")
	flag.StringVar(&o.baseImage, "base-image", "", "replaces the Dockerfile's BASE_IMAGE")
	flag.StringVar(&o.databaseImage, "database-image", "", "replaces the database's image in compose.yaml")
	flag.Parse()
	if flag.NArg() > 0 || o.engine != "docker" && o.engine != "podman" {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
	fmt.Println("PASS")
}

func run(o options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	t := &trial{options: o, name: "feedwright-test-" + strings.ToLower(rand.Text()[:8]), token: rand.Text()}
	defer func() { err = errors.Join(err, t.cleanUp()) }()
	for _, step := range []struct {
		title string
		do    func(context.Context) error
		limit time.Duration
	}{
		{title: "Reach the engine and Compose", do: t.reachEngine},
		{title: "Build the image", do: t.build, limit: buildTimeLimit},
		{title: "Run the image alone, with and without the sandbox", do: t.runAlone},
		{title: "Show a browser that cannot start as unhealthy", do: t.runWithoutSandboxRights},
		{title: "Start the database, a server and two workers", do: t.startAll},
		{title: "Log in live in the server, and use the login in a worker", do: func(ctx context.Context) error { return t.logInLive(ctx, true) }},
		{title: "Run a batch", do: t.runBatch},
		{title: "Kill a worker in the middle of a batch", do: t.killWorker},
		{title: "Replace it, and add a third", do: t.scaleWorkers},
		{title: "Back up, stop, and restore with CHROME_SANDBOX=off", do: t.restoreWithoutSandbox},
		{title: "Log in live without the sandbox", do: func(ctx context.Context) error { return t.logInLive(ctx, false) }},
	} {
		fmt.Println("==", step.title)
		limited, cancel := context.WithTimeout(ctx, cmp.Or(step.limit, checkTimeLimit))
		err := step.do(limited)
		cancel()
		if err != nil {
			t.showLogs(ctx)
			return fmt.Errorf("%s: %w", step.title, err)
		}
	}
	return nil
}

func (t *trial) atEnd(cleanup func(context.Context) error) { t.cleanups = append(t.cleanups, cleanup) }

func (t *trial) cleanUp() (err error) {
	fmt.Println("== Clean up")
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeLimit)
	defer cancel()
	for _, cleanup := range slices.Backward(t.cleanups) {
		err = errors.Join(err, cleanup(ctx))
	}
	return err
}

// note prints something that a step has seen.
func note(format string, args ...any) { fmt.Printf("   "+format+"\n", args...) }

// until repeats check until it returns nil. At the time limit, it returns the last complaint.
func until(ctx context.Context, check func() error) error {
	var last error
	for {
		err := check()
		if err == nil {
			return nil
		}
		if ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return errors.Join(last, ctx.Err())
		case <-time.After(500 * time.Millisecond):
		}
	}
}
