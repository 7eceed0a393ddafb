package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
)

// batcher starts or resumes one batch as its flags say.
type batcher struct {
	*cli
	taskFlags
	file                runner.File
	pace                runner.Pace
	delay               time.Duration
	export, resume      string
	retryFailed, dryRun bool
	retryCancelled      bool
}

func newBatchCommand(c *cli) *cobra.Command {
	b := &batcher{cli: c, taskFlags: taskFlags{isFile: namesFile}}
	cmd := &cobra.Command{
		Use:   "batch SCRIPT FILE",
		Short: "Run a script for each row of a spreadsheet",
		Long: `Run a script once for each row of FILE: an xlsx, CSV, TSV or JSON file, or - for stdin.
A column whose heading is a field's name or title gives that field; other columns are copied to
the export. With --field, FILE is a plain list with one value a line.
With --from in place of FILE, the rows are the records of the list that an earlier task returned.

All rows are checked before any row runs. If the batch is interrupted, no finished row is lost,
and --resume runs only the rows that never began.`,
		Example: `  feedwright batch product.user.js products.xlsx --export results.xlsx
  feedwright batch product.user.js ids.txt --field productId --delay 2s
  feedwright batch product.user.js shops.xlsx --profile-column shop
  feedwright batch product.user.js --from TASK_ID
  feedwright batch --resume BATCH_ID --retry-failed --export results.xlsx`,
		Args: func(cmd *cobra.Command, args []string) error {
			if b.file.From.TaskID != "" && len(args) != 1 {
				return refusal.New("--from takes a script and no file: the task's list gives the rows")
			} else if b.file.From.TaskID != "" {
				return nil
			}
			if b.resume == "" {
				return takes(2, 2)(cmd, args)
			} else if len(args) > 0 {
				return refusal.New("--resume takes neither a script nor a file: the batch has its own")
			}
			return nil
		},
		RunE: b.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&b.file.Field, "field", "", "read FILE as a list of values for the field with this `NAME`")
	config.AddFlags(flags, "encoding")
	flags.StringVar(&b.file.Sheet, "sheet", "", "read the workbook's sheet with this `NAME` (default: the only one that has a header and rows)")
	flags.StringVar((*string)(&b.file.HiddenRows), "hidden-rows", "", "`skip|run` a workbook's hidden rows (default: refuse the file)")
	flags.StringVar(&b.file.ProfileColumn, "profile-column", "", "run each row with the profile that it names in the column with this `NAME`; none if no column does")
	flags.StringVar(&b.file.From.TaskID, "from", "", "run a row for each record of the list that the task with this `ID` returned")
	flags.StringVar(&b.file.From.Path, "from-list", "", "with --from, take the list with this `NAME` (default: the only one)")
	flags.StringVar(&b.file.From.Key, "from-key", "", "with --from, fill --field from each record's key with this `NAME`")
	flags.StringVar(&b.export, "export", "", "write the rows with their results to this `FILE`: .xlsx, .csv or .jsonl")
	flags.IntVar(&b.pace.Concurrency, "concurrency", 1, "run `N` rows at once")
	flags.DurationVar(&b.delay, "delay", 0, "wait this `TIME` between rows, plus a random 0 to 25%")
	flags.BoolVar(&b.dryRun, "dry-run", false, "check the file and show its first rows' input, and run nothing")
	flags.StringVar(&b.resume, "resume", "", "continue the batch that has this `ID`")
	flags.BoolVar(&b.retryFailed, "retry-failed", false, "with --resume, also run again the rows that failed")
	flags.BoolVar(&b.retryCancelled, "retry-cancelled", false, "with --resume, also run again the rows that were cancelled")
	b.load = c.anyScript(cmd)
	b.addTo(cmd)
	for _, flag := range []string{"field", "encoding", "sheet", "hidden-rows", "profile-column", "from", "dry-run", "tool", "set", "input", "preset", "variables", "url", "strict", "no-history"} {
		cmd.MarkFlagsMutuallyExclusive("resume", flag)
	}
	for _, flag := range []string{"sheet", "hidden-rows"} {
		cmd.MarkFlagsMutuallyExclusive("from", flag)
	}
	cmd.AddCommand(newBatchListCommand(c), newBatchExportCommand(c), newBatchStopCommand(c))
	return cmd
}

func (b *batcher) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	cfg, err := b.loadConfig(cmd)
	if err != nil {
		return err
	}
	args = append(args, "", "")
	if err := b.check(cmd, args[1]); err != nil {
		return err
	}
	params, w, err := b.read(ctx, b.cli, cfg, args[0])
	if err != nil {
		return err
	}
	return b.wire(ctx, w, func(a *app.App) error {
		var batch *runner.Batch
		began := time.Now()
		b.pace.Notify = b.notify
		if b.resume != "" {
			batch, err = a.Batches.Resume(ctx, b.resume, runner.Resumption{
				Pace: b.pace, RetryFailed: b.retryFailed, RetryCancelled: b.retryCancelled, Profile: b.profile,
			})
		} else {
			batch, err = b.create(ctx, a, args[0], args[1], params)
		}
		if err != nil {
			return err
		}
		if b.notify {
			defer b.deliver(ctx, a, began, batch.ID, b.profile)
		}
		return b.drive(ctx, a, batch, cfg.Out)
	})
}

func (b *batcher) loadConfig(cmd *cobra.Command) (config.Config, error) {
	if b.resume == "" {
		return config.Load(cmd.Flags())
	}
	return b.configToRepeat(cmd, func(ctx context.Context, a *app.App) (task.Params, error) { return a.Batches.Params(ctx, b.resume) })
}

func (b *batcher) check(cmd *cobra.Command, file string) error {
	if cmd.Flags().Changed("delay") {
		b.pace.Delay = &b.delay
	}
	switch {
	case b.retryFailed && b.resume == "":
		return refusal.New("--retry-failed needs --resume BATCH_ID: 'feedwright batch list' shows the ids")
	case b.retryCancelled && b.resume == "":
		return refusal.New("--retry-cancelled needs --resume BATCH_ID: 'feedwright batch list' shows the ids")
	case b.file.From.TaskID == "" && b.file.From != runner.TaskList{}:
		return refusal.New("--from-list and --from-key need --from TASK_ID: 'feedwright task list' shows the ids")
	case file == "-" && (b.input == "-" || b.variables == "-"):
		return refusal.New("only one thing can be read from stdin: give the other as a file")
	case b.pace.Concurrency < 1:
		return refusal.Errorf("--concurrency must be from 1 to %d", runner.MaxConcurrency)
	case !cmd.Flags().Changed("concurrency"):
		b.pace.Concurrency = 0
	}
	if b.export == "" {
		return nil
	}
	in, inErr := os.Stat(file)
	if out, err := os.Stat(b.export); err == nil && inErr == nil && os.SameFile(in, out) {
		return refusal.New("--export names the input file, whose other sheets and formatting would be lost: name a new file")
	}
	return checkExport(b.export)
}

func (b *batcher) create(ctx context.Context, a *app.App, name, file string, params task.Params) (*runner.Batch, error) {
	program, err := b.program(ctx, b.cli, a, name)
	if err != nil {
		return nil, err
	}
	if params.Input, err = b.assign(program.Script, params.Input); err != nil {
		return nil, b.explain(program.Script, err)
	}
	request := runner.BatchRequest{Program: program, Params: params, File: b.file, Pace: b.pace}
	request.Files, request.RowFiles = workingFolder, runner.Folder(filepath.Dir(file))
	request.File.Name, request.File.Content = "stdin", interruptibleReader{ctx, b.stdin}
	if b.file.From.TaskID != "" {
		request.RowFiles = nil // a script's result must not choose which of the user's files are sent
	} else if file != "-" {
		f, err := os.Open(file)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, refusal.Errorf("cannot read %s: %w", file, pathErr.Err)
		}
		defer f.Close()
		request.File.Name, request.File.Content = filepath.Base(file), f
	}
	if !b.dryRun {
		batch, err := a.Batches.Create(ctx, request)
		if err != nil {
			return nil, err
		}
		b.printReading(*batch.Reading)
		return batch, nil
	}
	preview, err := a.Batches.Preview(ctx, request)
	if err == nil {
		err = b.printPreview(preview)
	}
	if err != nil {
		return nil, err
	}
	return nil, exitOK
}

func (c *cli) printReading(reading runner.Reading) {
	if reading.Sheet != "" {
		c.stderr.Printf("Reading the sheet %q.\n", reading.Sheet)
	}
	if reading.ProfileColumn != "" {
		c.stderr.Printf("Each row runs with the profile in the column %q.\n", reading.ProfileColumn)
	}
	if len(reading.UnusedColumns) > 0 {
		c.stderr.Printf("Columns not used, and only copied to the export: %s\n", strings.Join(reading.UnusedColumns, ", "))
	}
	if len(reading.SkippedRows) > 0 {
		c.stderr.Printf("Rows skipped as headings or hints: %s\n", reading.ListSkipped())
	}
	if reading.HiddenRows > 0 {
		c.stderr.Printf("Hidden rows skipped: %d\n", reading.HiddenRows)
	}
}

func (c *cli) printPreview(preview *runner.Preview) error {
	if c.json {
		return c.stdout.JSON(preview)
	}
	c.printReading(preview.Reading)
	var rows [][]string
	for i, heading := range preview.Header {
		rows = append(rows, []string{heading, preview.Fields[i]})
	}
	c.stdout.Table([]string{"COLUMN", "FIELD"}, rows)
	c.stdout.Printf("\nAll %d rows can run. The first ones' input:\n", preview.Total)
	for _, input := range preview.Inputs {
		c.stdout.Printf("  %s\n", string(input))
	}
	return nil
}

// interruptibleReader lets Ctrl-C end a wait for stdin.
type interruptibleReader struct {
	ctx context.Context
	io.Reader
}

func (r interruptibleReader) Read(p []byte) (int, error) {
	read, err := term.Await(r.ctx, func() ([]byte, error) {
		own := make([]byte, min(len(p), 64<<10)) // an abandoned read must not write into p
		n, err := r.Reader.Read(own)
		return own[:n], err
	})
	return copy(p, read), err
}
