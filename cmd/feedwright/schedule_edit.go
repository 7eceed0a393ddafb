package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// scheduleEditor applies the flags that were typed to a new schedule, or to one that is stored.
type scheduleEditor struct {
	*cli
	flags   *pflag.FlagSet
	typed   schedules.ScheduleRequest
	sheet   schedules.Sheet
	input   inputFlags
	noSheet bool
	// script and file are set once they are known.
	script *script.Script
	file   *os.File
}

func newScheduleAddCommand(c *cli) *cobra.Command {
	e := &scheduleEditor{cli: c}
	cmd := &cobra.Command{
		Use:   "add SCRIPT [FILE]",
		Short: "Add a schedule for an installed script",
		Long: `Add a schedule, and show its next runs. SCRIPT is an installed script's id or name.
With FILE, a sheet as for 'feedwright batch', each run is a batch. The schedule keeps a copy of it.

RULE is five cron fields (minute, hour, day, month, weekday); or @hourly, @daily, @weekly,
@monthly or @yearly; or an interval, such as "@every 90s". Put it in double quotes.`,
		Example: `  feedwright schedule add "Product lookup" --cron "30 9 * * mon-fri" --preset shop -i productId=A1
  feedwright schedule add "Product lookup" products.xlsx --cron "@daily" --only-changes --attach xlsx
  feedwright schedule add "Stock" --cron "@every 10m" --name stock
  feedwright schedule add "Prices" --at "2030-11-11 00:00" --timezone Asia/Shanghai`,
		Args:              takes(1, 2),
		ValidArgsFunction: thenFile(completeInstalled),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			req := schedules.ScheduleRequest{Script: args[0]}
			if err := e.apply(ctx, a, &req, args[1:]); err != nil {
				return e.finish(ctx, a, schedules.Schedule{}, err)
			}
			s, err := a.Schedules.Add(ctx, req)
			if tool, toolErr := e.script.Tool(req.Tool); cmp.Or(err, toolErr) == nil && len(tool.Files(req.Input)) > 0 {
				c.warn("the schedule keeps its files as they are now: after you change one, give it again with 'feedwright schedule set'")
			}
			return e.finish(ctx, a, s, err)
		}),
	}
	e.addFlags(cmd)
	return cmd
}

func newScheduleSetCommand(c *cli) *cobra.Command {
	e := &scheduleEditor{cli: c}
	cmd := &cobra.Command{
		Use:   "set SCHEDULE [FILE]",
		Short: "Change a schedule, or replace its sheet",
		Long: `Change what the flags name, and keep the rest. FILE replaces the schedule's sheet.
-i changes one field, and --input replaces the whole input. An empty value, as in --profile "", removes a setting.`,
		Example: `  feedwright schedule set morning --cron "0 8 * * *"
  feedwright schedule set morning products.xlsx
  feedwright schedule set morning --only-changes=false`,
		Args:              takes(1, 2),
		ValidArgsFunction: thenFile(completeSchedules),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			s, err := a.Schedules.Set(ctx, args[0], func(req *schedules.ScheduleRequest) error { return e.apply(ctx, a, req, args[1:]) })
			return e.finish(ctx, a, s, err)
		}),
	}
	e.addFlags(cmd)
	cmd.Flags().BoolVar(&e.noSheet, "no-sheet", false, "remove the sheet, so that each run is one task")
	return cmd
}

// thenFile completes the second argument as a file.
func thenFile(first cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return first(cmd, args, typed)
	}
}

func (e *scheduleEditor) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	e.flags, flags.SortFlags = flags, false
	flags.StringVar(&e.typed.Cron, "cron", "", "run at the times of this `RULE`")
	flags.StringVar(&e.typed.At, "at", "", "run once, at this `TIME`, such as \"2030-01-31 09:00\"")
	flags.StringVar(&e.typed.Timezone, "timezone", "", "read the times in this `ZONE`, such as Asia/Shanghai (default: this machine's)")
	flags.StringVar(&e.typed.Name, "name", "", "give the schedule a `NAME`, to use in place of its id")
	flags.StringVar((*string)(&e.typed.Attach), "attach", "", "add the results to each notification, as `xlsx|csv`")
	flags.BoolVar(&e.typed.OnlyChanges, "only-changes", false, "notify only about the first run, failures and changed data")
	flags.StringVar(&e.typed.Key, "key", "", "pair the records of a list by this `FIELD`")
	flags.StringArrayVar(&e.typed.Ignore, "ignore", nil, "do not count changes of this `FIELD`; repeat for more")
	e.input.addTo(cmd, e.anyScript(cmd))
	flags.StringVar(&e.sheet.Field, "field", "", "read FILE as a list of values for the field with this `NAME`")
	config.AddFlags(flags, "encoding")
	flags.StringVar(&e.sheet.Sheet, "sheet", "", "read the workbook's sheet with this `NAME` (default: the only one that has a header and rows)")
	flags.StringVar((*string)(&e.sheet.HiddenRows), "hidden-rows", "", "`skip|run` a workbook's hidden rows (default: refuse the file)")
	flags.StringVar(&e.sheet.ProfileColumn, "profile-column", "", "run each row with the profile that it names in the column with this `NAME`; none if no column does")
	flags.IntVar(&e.sheet.Concurrency, "concurrency", 1, "run `N` rows at once")
	flags.DurationVar(&e.sheet.Delay, "delay", 0, "wait this `TIME` between rows, plus a random 0 to 25%")
}

func setIfTyped[T any](flags *pflag.FlagSet, name string, into *T, value T) {
	if flags.Changed(name) {
		*into = value
	}
}

func (e *scheduleEditor) apply(ctx context.Context, a *app.App, req *schedules.ScheduleRequest, files []string) error {
	if e.flags.Changed("cron") || e.flags.Changed("at") {
		req.Cron, req.At = e.typed.Cron, e.typed.At
	}
	setIfTyped(e.flags, "timezone", &req.Timezone, e.typed.Timezone)
	setIfTyped(e.flags, "name", &req.Name, e.typed.Name)
	setIfTyped(e.flags, "attach", &req.Attach, e.typed.Attach)
	setIfTyped(e.flags, "only-changes", &req.OnlyChanges, e.typed.OnlyChanges)
	setIfTyped(e.flags, "key", &req.Key, e.typed.Key)
	setIfTyped(e.flags, "ignore", &req.Ignore, e.typed.Ignore)
	if !req.OnlyChanges && (e.typed.Key != "" || len(e.typed.Ignore) > 0) {
		e.warn("without --only-changes every run notifies: --key and --ignore only shape the changes that 'feedwright schedule runs' lists")
	}
	if err := e.applyInput(ctx, a, req); err != nil {
		return err
	}
	return e.applySheet(req, files)
}

func (e *scheduleEditor) applyInput(ctx context.Context, a *app.App, req *schedules.ScheduleRequest) error {
	params, err := e.input.read(ctx, e.cli)
	if err != nil {
		return err
	}
	setIfTyped(e.flags, "tool", &req.Tool, params.Tool)
	setIfTyped(e.flags, "input", &req.Input, params.Input)
	setIfTyped(e.flags, "profile", &req.Profile, params.Profile)
	setIfTyped(e.flags, "url", &req.URL, params.URL)
	if e.flags.Changed("preset") || e.flags.Changed("variables") {
		req.Preset, req.Variables = params.Preset, params.Variables
	}
	if req.Files == nil || e.flags.Changed("input") || e.flags.Changed("set") {
		req.Files = runner.WithFallback(workingFolder, req.Files)
	}
	program, err := a.Scripts.Installed(ctx, req.Script)
	if store.IsNotFound(err) && namesFile(req.Script) {
		return refusal.Errorf("a schedule runs only an installed script: run 'feedwright script install %s', and then give the script's name", shellWord(req.Script))
	}
	if err != nil {
		return err
	}
	e.script, e.input.tool = program.Script, req.Tool
	if req.Input, err = e.input.assign(e.script, req.Input); err != nil {
		return e.input.explain(e.script, err)
	}
	return nil
}

func (e *scheduleEditor) applySheet(req *schedules.ScheduleRequest, files []string) error {
	if e.noSheet && len(files) > 0 {
		return refusal.New("--no-sheet removes the sheet, and FILE replaces it: give one of the two")
	}
	if e.noSheet {
		req.Sheet = nil
	}
	if len(files) > 0 {
		req.Sheet = cmp.Or(req.Sheet, &schedules.Sheet{})
		if err := e.open(req.Sheet, files[0]); err != nil {
			return err
		}
	}
	if req.Sheet == nil {
		for _, flag := range []string{"field", "encoding", "sheet", "hidden-rows", "profile-column", "concurrency", "delay"} {
			if e.flags.Changed(flag) {
				return refusal.Errorf("--%s is for a schedule with a sheet: give its FILE", flag)
			}
		}
		return nil
	}
	if e.sheet.Concurrency < 1 {
		return refusal.Errorf("--concurrency must be from 1 to %d", runner.MaxConcurrency)
	}
	setIfTyped(e.flags, "field", &req.Sheet.Field, e.sheet.Field)
	setIfTyped(e.flags, "encoding", &req.Sheet.Encoding, e.flags.Lookup("encoding").Value.String())
	setIfTyped(e.flags, "sheet", &req.Sheet.Sheet, e.sheet.Sheet)
	setIfTyped(e.flags, "hidden-rows", &req.Sheet.HiddenRows, e.sheet.HiddenRows)
	setIfTyped(e.flags, "profile-column", &req.Sheet.ProfileColumn, e.sheet.ProfileColumn)
	setIfTyped(e.flags, "concurrency", &req.Sheet.Concurrency, e.sheet.Concurrency)
	setIfTyped(e.flags, "delay", &req.Sheet.Delay, e.sheet.Delay)
	return nil
}

// open keeps the way in which the sheet is read only for a file of the same kind.
func (e *scheduleEditor) open(rows *schedules.Sheet, path string) (err error) {
	if e.file, err = os.Open(path); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return refusal.Errorf("cannot read %s: %w", path, err)
	}
	if filepath.Ext(path) != filepath.Ext(rows.Name) {
		rows.Field, rows.Sheet, rows.HiddenRows = "", "", ""
	}
	rows.Name, rows.Content, rows.Encoding, rows.Typed = filepath.Base(path), e.file, "", false
	rows.RowFiles = runner.Folder(filepath.Dir(path))
	return nil
}

func (e *scheduleEditor) finish(ctx context.Context, a *app.App, s schedules.Schedule, err error) error {
	if e.file != nil {
		defer e.file.Close()
	}
	if refused, ok := errors.AsType[*script.Error](err); ok && len(refused.Fields) > 0 {
		return e.input.explain(e.script, err)
	}
	if err != nil {
		return err
	}
	e.warnIfUnserved(ctx, a)
	return e.printSchedule(s)
}
