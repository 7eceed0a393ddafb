package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func newRunCommand(c *cli) *cobra.Command {
	r := &runCommand{cli: c, taskFlags: taskFlags{isFile: namesFile}}
	cmd := &cobra.Command{
		Use:   "run SCRIPT",
		Short: "Run a script and print its result",
		Long: `Run a script in a browser, print its message, data and links, and save its files.

SCRIPT is a file, or an installed script's id or name.
'feedwright run SCRIPT --help' lists that script's own fields.`,
		Example: `  feedwright run product.user.js -i productId=A1
  feedwright run search.user.js --input "@query.json" --json
  feedwright run my.user.js --headed --watch`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeAnyScript,
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			return r.run(cmd.Context(), cfg, args[0])
		},
	}
	r.load = c.anyScript(cmd)
	r.addFlagsTo(cmd)
	return cmd
}

// runCommand runs one script as its flags say, for run and for demo.
type runCommand struct {
	*cli
	taskFlags
	watch      bool
	exportFile string
}

func (r *runCommand) addFlagsTo(cmd *cobra.Command) {
	r.addTo(cmd)
	cmd.Flags().StringVar(&r.exportFile, "export", "", "write the result as a table to this .xlsx, .csv or .jsonl `FILE`")
	cmd.Flags().BoolVar(&r.watch, "watch", false, "run again whenever the script is saved, in the same browser")
}

func (r *runCommand) run(ctx context.Context, cfg config.Config, name string) error {
	params, w, err := r.read(ctx, r.cli, cfg, name)
	if err != nil {
		return err
	}
	if r.exportFile != "" {
		if err := checkExport(r.exportFile); err != nil {
			return err
		}
	}
	if r.watch {
		w.executor.IdleTimeout = watchIdleTimeout
	}
	return r.wire(ctx, w, func(a *app.App) error {
		once := func() error { return r.runOnce(ctx, a, name, params, cfg.Out) }
		if r.watch {
			return r.watchFile(ctx, name, once)
		}
		return once()
	})
}

func (r *runCommand) runOnce(ctx context.Context, a *app.App, name string, params task.Params, out string) error {
	program, err := r.program(ctx, r.cli, a, name)
	if err != nil {
		return err
	}
	if params.Input, err = r.assign(program.Script, params.Input); err != nil {
		return r.explain(program.Script, err)
	}
	err = r.runAndPrint(ctx, a, runner.Request{Program: program, Params: params, Files: workingFolder, Source: task.Manual, Notify: r.notify}, out, r.exportFile)
	if refused, ok := errors.AsType[*script.Error](err); ok && len(refused.Fields) > 0 {
		return r.explain(program.Script, err)
	}
	return err
}

func (c *cli) runAndPrint(ctx context.Context, a *app.App, request runner.Request, out, exportFile string) error {
	log := liveLog{printer: c.stderr}
	report, err := a.Runner.Run(ctx, request, runner.Watcher{OnEvent: log.print, Folder: func(r *task.Report) string {
		return cmp.Or(out, task.DefaultFolder(r.TaskID))
	}})
	log.end()
	if err != nil {
		return err
	}
	if request.Notify {
		defer c.deliver(ctx, a, report.CreatedAt, report.TaskID, report.Profile)
	}
	if err := c.printReport(report); err != nil {
		return err
	}
	if exportFile != "" && report.Status != task.Cancelled {
		if err := c.export(ctx, exportJob{kind: "task", write: a.Runner.Export, id: report.TaskID, file: exportFile}); err != nil {
			return err
		}
	}
	return outcome(report)
}
