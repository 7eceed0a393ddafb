package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/demoshop"
)

// A lab is what the contenders share: one browser program, one shop, and a fresh build of Feedwright.
type lab struct {
	options
	browserVersion string
	shop           *demoshop.Server
	flowShops      []*demoshop.Server
	scratch        string
	// site is the address that the contenders read products from, and script is what a batch runs there.
	site, script string
}

func (l *lab) open(ctx context.Context) (err error) {
	if _, err := os.Stat("node_modules/playwright-core"); err != nil {
		return fmt.Errorf("%w. Run 'npm ci' and then the benchmark, both in the repository's root", err)
	}
	if l.scratch, err = os.MkdirTemp("", "feedwright-bench-"); err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", l.scratch, "./cmd/feedwright")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build feedwright: %w\n%s", err, output)
	}
	if l.shop, err = demoshop.Start(demoshop.Config{}); err != nil {
		return err
	}
	l.site, l.script = l.shop.Addr, "examples/product.user.js"
	return l.useBrowser(ctx, l.browser)
}

// useBrowser takes the named browser, or for no name the one that Feedwright finds.
func (l *lab) useBrowser(ctx context.Context, name string) error {
	ex, err := executor.New(executor.Config{Browser: name})
	if err != nil {
		return err
	}
	found, err := ex.Start(ctx)
	l.browser, l.browserVersion = found.Path, found.Product
	return errors.Join(err, ex.Close())
}

func (l *lab) close() error {
	err := os.RemoveAll(l.scratch)
	if l.shop != nil {
		err = errors.Join(err, l.shop.Close())
	}
	for _, shop := range l.flowShops {
		err = errors.Join(err, shop.Close())
	}
	return err
}

// describe prints what a reader needs to know to repeat a result.
func (l *lab) describe(ctx context.Context) error {
	peers, err := exec.CommandContext(ctx, "node", "--print",
		"`Node.js ${process.version}, ` + ['playwright-core', 'puppeteer-core'].map((p) => `${p} ${require(`${p}/package.json`).version}`).join(', ')",
	).Output()
	if err != nil {
		return fmt.Errorf("ask Node.js for the peers' versions: %w", err)
	}
	fmt.Printf("%s/%s, %d cores; %s (%s); %s; %s.\nA figure with a range is the median of %d rounds.\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), l.browserVersion, filepath.Base(l.browser),
		runtime.Version(), strings.TrimSpace(string(peers)), l.rounds)
	return nil
}

// feedwright returns a command that prints JSON reports, and that the user's own settings do not reach.
func (l *lab) feedwright(ctx context.Context, command, scriptFile string, args ...string) *exec.Cmd {
	root, _ := os.Getwd() // open has already read from it
	return l.command(ctx, slices.Concat([]string{command, filepath.Join(root, scriptFile)}, l.browserFlags(), args)...)
}

func (l *lab) browserFlags() []string {
	return []string{"--browser", l.browser, "--host-map", demoshop.Host + "=" + l.site}
}

func (l *lab) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := interruptible(ctx, filepath.Join(l.scratch, "feedwright"), slices.Concat(args, []string{"--json", "--home", l.scratch})...)
	cmd.Dir = l.scratch
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "FEEDWRIGHT_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	return cmd
}

// peer returns the contender bench/peers/LIBRARY.mjs, which opens a new tab for each task unless flags say --reuse.
func (l *lab) peer(library string, flags ...string) contender {
	return contender{library, func(ctx context.Context, ids []string, deliver func(product)) error {
		cmd := interruptible(ctx, "node", "bench/peers/"+strings.ToLower(library)+".mjs",
			"--browser", l.browser, "--host", demoshop.Host, "--address", l.site)
		cmd.Args = slices.Concat(cmd.Args, flags, ids)
		return readReports(cmd, deliver)
	}}
}
