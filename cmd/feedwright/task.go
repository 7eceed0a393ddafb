package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
)

func newTaskCommand(c *cli) *cobra.Command {
	return group("task", "Look at, cancel and repeat tasks", "Every task is kept in the history, with its result, logs, files and evidence.",
		newTaskListCommand(c), newTaskShowCommand(c), newTaskExportCommand(c), newTaskCancelCommand(c), newTaskRetryCommand(c), newTaskToTestCommand(c), newTaskPruneCommand(c))
}

func newTaskListCommand(c *cli) *cobra.Command {
	var filter store.TaskFilter
	var since string
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List tasks, the newest first",
		Example: `  feedwright task list --status failed --since 7d
  feedwright task list --script "Product lookup" --limit 200`,
		Args: takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) (err error) {
			if filter.Since, err = parseSince(since); err != nil {
				return err
			}
			if filter.ScheduleID, err = scheduleID(ctx, a, filter.ScheduleID); err != nil {
				return err
			}
			tasks, err := a.Runner.Tasks(ctx, filter)
			if err != nil {
				return err
			}
			return c.printTasks(tasks, filter.Limit)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&filter.Status), "status", "", "only those with this `STATUS`: queued, running, succeeded, failed or cancelled")
	flags.StringVar((*string)(&filter.Source), "source", "", "only those from this `SOURCE`: manual, batch, scheduled or mcp")
	flags.StringVar((*string)(&filter.ErrorCode), "error", "", "only those that failed with this `CODE`")
	flags.StringVar(&filter.Script, "script", "", "only those of the script with this `NAME` or id")
	flags.StringVar(&filter.Tool, "tool", "", "only those of the tool with this `NAME`")
	flags.StringVar(&filter.Profile, "profile", "", "only those of the profile with this `NAME`")
	flags.StringVar(&filter.BatchID, "batch", "", "only those of the batch with this `ID`")
	flags.StringVar(&filter.ScheduleID, "schedule", "", "only those of the schedule with this `NAME` or id")
	flags.StringVar(&filter.Search, "search", "", "only those with this `TEXT` in their input, message, script's name or id")
	flags.StringVar(&since, "since", "", "only those since this `TIME`: 2h, 7d or 2026-01-31")
	flags.StringVar(&filter.Before, "before", "", "show the page that follows the task with this `ID`")
	flags.IntVar(&filter.Limit, "limit", 50, "show at most `N` tasks")
	return cmd
}

// scheduleID leaves an unknown id as it is, because the tasks of a removed schedule keep it.
func scheduleID(ctx context.Context, a *app.App, idOrName string) (string, error) {
	if idOrName == "" {
		return "", nil
	}
	schedule, err := a.Schedules.Get(ctx, idOrName)
	if store.IsNotFound(err) {
		return idOrName, nil
	}
	return schedule.ID, err
}

func parseSince(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if ago, err := config.ParseDuration(text); err == nil {
		return time.Now().Add(-ago), nil
	}
	for _, layout := range []string{"2006-1-2", "2006-1-2 15:04", time.RFC3339} {
		if at, err := time.ParseInLocation(layout, strings.ReplaceAll(text, "/", "-"), time.Local); err == nil {
			return at, nil
		}
	}
	return time.Time{}, refusal.Errorf("--since: %q is no time: write a length such as 7d, or a date with its year first, such as 2026-01-31", text)
}

func (c *cli) printTasks(tasks []task.Summary, limit int) error {
	var rows [][]string
	for _, t := range tasks {
		status := string(t.Status)
		if t.ErrorCode != "" {
			status = string(t.ErrorCode)
		}
		rows = append(rows, []string{t.TaskID, localTime(t.CreatedAt), t.Script, string(t.Source), status, t.InputLine(), t.Message})
	}
	err := c.printList(tasks, []string{"TASK", "WHEN", "SCRIPT", "SOURCE", "STATUS", "INPUT", "MESSAGE"}, rows, "No task matches. 'feedwright demo' runs one.")
	if !c.json && len(tasks) > 0 && len(tasks) == limit {
		c.stderr.Printf("%s\n", term.Dim("For older ones, add: --before "+tasks[len(tasks)-1].TaskID))
	}
	return err
}

func newTaskShowCommand(c *cli) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show a task's report, and save its files again",
		Args:  takes(1, 1),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			report, err := a.Runner.Report(ctx, args[0])
			if err != nil {
				return err
			}
			if err := saveAttachments(ctx, a, report, out); err != nil {
				return err
			}
			if c.json {
				return c.stdout.JSON(reportWithRemedy(report).Stream())
			}
			c.stderr.Printf("%s %s\n", term.Bold(term.Line(report.Script)), term.Dim(fmt.Sprintf("%s, %s, input %s", localTime(report.CreatedAt), report.Source, report.Input)))
			for _, line := range report.Logs {
				printLogLine(c.stderr, line)
			}
			return c.printReport(report)
		}),
	}
	cmd.Flags().StringVar(&out, "out", "", "save the task's files and evidence in `DIR`")
	return cmd
}

// saveAttachments does nothing if dir is empty.
func saveAttachments(ctx context.Context, a *app.App, report *task.Report, dir string) error {
	if dir == "" {
		return nil
	}
	if err := a.Runner.LoadAttachments(ctx, report); err != nil {
		return err
	}
	return refusal.MarkPath(report.Save(dir))
}

func newTaskCancelCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "cancel ID",
		Short: "Cancel a queued or running task",
		Args:  takes(1, 1),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			report, err := a.Runner.Cancel(ctx, args[0])
			switch {
			case err != nil:
				return err
			case report.Status == task.Running:
				return c.printDone(report, "Task %s has been asked to stop, and has not yet.", report.TaskID)
			case report.Status != task.Cancelled:
				return refusal.Errorf("task %s had already ended: it %s", report.TaskID, report.Status)
			}
			return c.printDone(report, "Cancelled task %s.", report.TaskID)
		}),
	}
}

func newTaskRetryCommand(c *cli) *cobra.Command {
	var trace bool
	var profile string
	cmd := &cobra.Command{
		Use:   "retry ID",
		Short: "Run an ended task again, as a new task",
		Long: `Run an ended task again in this process, with the same input and profile. It uses the current
installed script and preset. For a script from a file, it uses the stored copy.
The task of a batch's row counts as that row's next attempt.`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := c.configToRepeat(cmd, func(ctx context.Context, a *app.App) (task.Params, error) { return a.Runner.TaskParams(ctx, args[0]) })
			if err == nil {
				err = checkOut(cfg.Out)
			}
			if err != nil {
				return err
			}
			return c.wire(cmd.Context(), wiring{cfg: cfg, executor: c.executorConfig(cfg)}, func(a *app.App) error {
				request, err := a.Runner.Again(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				request.Trace = request.Trace || trace
				request.Profile = cmp.Or(profile, request.Profile)
				return c.runAndPrint(cmd.Context(), a, request, cfg.Out, "")
			})
		},
	}
	cmd.Flags().StringVar(&profile, "profile", "", "use the profile with this `NAME` in place of the task's")
	cmd.Flags().BoolVar(&trace, "trace", false, "keep the traffic (HAR) and the page's console as evidence")
	config.AddFlags(cmd.Flags(), "out", "timeout")
	addBrowserFlags(cmd)
	return cmd
}

func newTaskPruneCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Remove old tasks from the history now",
		Long:    "Remove ended tasks by the settings keep-for and keep-size. This also happens by itself, once an hour.",
		Example: "  feedwright task prune --keep-for 7d",
		Args:    takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			removed, err := a.Runner.Prune(ctx)
			if err != nil {
				return err
			}
			return c.printDone(map[string]int{"removed": removed}, "Tasks removed: %d.", removed)
		}),
	}
	config.AddFlags(cmd.Flags(), "keep-for", "keep-size")
	return cmd
}
