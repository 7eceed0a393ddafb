package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

func newRunCommand(c *cli) *cobra.Command {
	r := &runner{cli: c, load: loadScript}
	cmd := &cobra.Command{
		Use:   "run SCRIPT",
		Short: "Run a script and print its result",
		Long: `Run a script in a browser, print its message, data and links, and save its files.

'feedwright run SCRIPT --help' lists that script's own fields.`,
		Example: `  feedwright run product.user.js -i productId=A1
  feedwright run search.user.js --input @query.json --json
  feedwright run my.user.js --headed --watch`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeScriptFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			return r.run(cmd.Context(), cfg, args[0])
		},
	}
	r.addFlagsTo(cmd)
	return cmd
}

// runner runs one script as its flags say, for run and for demo.
type runner struct {
	*cli
	inputFlags
	load          scriptLoader
	strict, watch bool
}

func (r *runner) addFlagsTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	r.addTo(cmd, r.load)
	config.AddFlags(flags, "out", "timeout")
	flags.BoolVar(&r.strict, "strict", false, "fail a task that ends with warnings")
	flags.BoolVar(&r.watch, "watch", false, "run again whenever the script is saved, in the same browser")
	addBrowserFlags(cmd)
}

func (r *runner) run(ctx context.Context, cfg config.Config, name string) error {
	input, variables, err := r.read(ctx, r.cli)
	if err != nil {
		return err
	}
	if cfg.Out != "" {
		if err := task.CheckFolder(cfg.Out); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	request := app.Request{
		FileName: scriptFileOf(filepath.Base(name)), Tool: r.tool, Input: input, Variables: variables, URL: r.url,
		Source: task.Manual, Timeout: cfg.Timeout, Strict: r.strict, Out: cfg.Out, OnEvent: r.printEvent,
	}
	settings := r.executorConfig(cfg)
	if r.watch {
		settings.IdleTimeout = watchIdleTimeout
	}
	return r.withExecutor(settings, func(ex *executor.Executor) error {
		once := func() error { return r.runOnce(ctx, app.New(ex), name, request) }
		if r.watch {
			return r.watchFile(ctx, name, once)
		}
		return once()
	})
}

func (r *runner) runOnce(ctx context.Context, a *app.App, name string, request app.Request) (err error) {
	s, err := r.load(name)
	if err != nil {
		return err
	}
	for _, problem := range s.Problems {
		r.warn(position(name, problem.Line) + ": " + problem.Message)
	}
	withFields := func(err error) error {
		return withHint(err, func(p *term.Printer) { printTools(p, s, r.tool) })
	}

	request.Script = s
	if request.Input, err = r.inputFor(s, request.Input); err != nil {
		return withFields(err)
	}
	report, err := a.Run(ctx, request)
	r.stderr.EndProgress()
	if refused, ok := errors.AsType[*script.Error](err); ok && len(refused.Fields) > 0 {
		return withFields(err)
	}
	if err != nil {
		return err
	}
	if err := r.printReport(report); err != nil {
		return err
	}
	return outcome(report)
}

func (r *runner) inputFor(s *script.Script, input json.RawMessage) (json.RawMessage, error) {
	tool, err := s.Tool(r.tool)
	if err != nil {
		return nil, err
	}
	return r.assign(tool, input)
}
