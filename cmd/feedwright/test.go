package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/suite"
)

// tester runs suites as the flags of test say.
type tester struct {
	*cli
	options                 suite.Options
	record, replay, history bool
	junit, html             string
	lastFile                string
}

func newTestCommand(c *cli) *cobra.Command {
	t := &tester{cli: c, options: suite.Options{Getenv: os.Getenv, LoadScript: loadScript}}
	cmd := &cobra.Command{
		Use:   "test SUITE...",
		Short: "Run test suites against a site, mocks or a recording",
		Long: `Run the cases of test suites, each in a clean browser context.
SUITE is a *.test.yaml file, or a folder to search for them:

  script: product.user.js
  cases:
    - name: reads the price
      input: {productId: A1}
      expect:
        data: {price: 129.9}
    - name: shows the lamp
      url: https://shop.example/product/A1
      run: await expect(page.getByRole('heading')).toHaveText('Desk lamp');

Exit status: 1 a case failed; 2 a suite has a mistake, and nothing ran;
3 a problem with this machine, such as a browser that does not start.`,
		Example: `  feedwright test checks --junit junit.xml --html report.html
  feedwright test product.test.yaml --record
  feedwright test product.test.yaml --replay --filter price`,
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			return t.run(cmd.Context(), cfg, args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&t.options.Filter, "filter", "", "run only the cases with this `TEXT` in their name")
	flags.StringVar(&t.junit, "junit", "", "write a JUnit XML report to `FILE`")
	flags.StringVar(&t.html, "html", "", "write an HTML report to `FILE`")
	flags.BoolVar(&t.record, "record", false, "save each case's traffic beside its suite")
	flags.BoolVar(&t.replay, "replay", false, "answer from the recordings, with no network")
	flags.BoolVar(&t.options.UpdateSnapshots, "update-snapshots", false, "save what toHaveScreenshot sees as the expected pictures")
	flags.IntVar(&t.options.Concurrency, "concurrency", min(4, runtime.GOMAXPROCS(0)), "run `N` cases at once")
	flags.IntVar(&t.options.Retries, "retries", 0, "repeat a failed case up to `N` times, unless it has its own retries")
	flags.BoolVar(&t.history, "history", false, "keep the cases' tasks in the history, with their traces")
	cmd.MarkFlagsMutuallyExclusive("record", "replay")
	config.AddFlags(flags, "timeout")
	addBrowserFlags(cmd)
	return cmd
}

func (t *tester) run(ctx context.Context, cfg config.Config, paths []string) error {
	if err := t.checkFlags(); err != nil {
		return err
	}
	t.options.Trace, t.options.Pictures = t.history, t.html != ""
	if t.record {
		t.options.Mode = suite.Record
	} else if t.replay {
		t.options.Mode = suite.Replay
	}
	plan, err := suite.Read(paths, t.options)
	if err != nil {
		return err
	}
	w := wiring{cfg: cfg, executor: t.executorConfig(cfg), noHistory: !t.history, noDatabase: !t.history && !plan.NeedsDatabase()}
	return t.wire(ctx, w, func(a *app.App) error {
		report, err := plan.Run(ctx, a, t.printResult)
		if err != nil {
			return err
		}
		return t.finish(report)
	})
}

func (t *tester) checkFlags() error {
	switch {
	case t.options.Concurrency < 1 || t.options.Concurrency > runner.MaxConcurrency:
		return refusal.Errorf("--concurrency must be from 1 to %d", runner.MaxConcurrency)
	case t.options.Retries < 0 || t.options.Retries > suite.MaxRetries:
		return refusal.Errorf("--retries must be from 0 to %d", suite.MaxRetries)
	case t.junit != "" && filepath.Clean(t.junit) == filepath.Clean(t.html):
		return refusal.New("--junit and --html name the same file")
	}
	return errors.Join(checkReportFile("--junit", t.junit), checkReportFile("--html", t.html))
}

func checkReportFile(flag, file string) error {
	if file == "" {
		return nil
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return refusal.Errorf("%s: %s is a folder: name a file", flag, file)
	}
	// After a flag that lacks its value, a shell's *.test.yaml would give it a suite to overwrite.
	if extension := filepath.Ext(file); extension == ".yaml" || extension == ".yml" || extension == ".js" {
		return refusal.Errorf("%s takes the name of the report to write, and %s looks like a suite or a script", flag, file)
	}
	if err := checkFolder(filepath.Dir(file)); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}

func (t *tester) finish(report *suite.Report) error {
	unsaved := errors.Join(writeReport(t.junit, report.WriteJUnit), writeReport(t.html, report.WriteHTML))
	if err := t.printSummary(report, unsaved); err != nil {
		return err
	}
	switch {
	case report.Interrupted:
		return exitInterrupted
	case report.Counts[suite.Broken] > 0 || unsaved != nil:
		return exitMachine
	case report.Counts[suite.Failed] > 0:
		return exitFailed
	default:
		return nil
	}
}

func writeReport(file string, render func(io.Writer) error) error {
	if file == "" {
		return nil
	}
	var content bytes.Buffer
	if err := errors.Join(render(&content), os.MkdirAll(filepath.Dir(file), 0o777)); err != nil {
		return err
	}
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		_ = os.Chmod(file, 0o600) // an earlier report may be open to all; some file systems have no modes
	}
	return os.WriteFile(file, content.Bytes(), 0o600)
}
