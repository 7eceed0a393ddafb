package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/store"
)

func newScheduleCommand(c *cli) *cobra.Command {
	return group("schedule", "Run installed scripts at set times",
		"A schedule queues a task at the times of its rule, while 'feedwright serve' runs.\nSCHEDULE is a schedule's id or name.",
		newScheduleAddCommand(c),
		newScheduleSetCommand(c),
		&cobra.Command{Use: "list", Short: "List schedules", Args: takes(0, 0), RunE: c.withApp(c.listSchedules)},
		c.onSchedule("show", "Show a schedule and its next runs", c.showSchedule),
		c.onSchedule("runs", "List a schedule's latest runs, and what changed in each", c.listScheduleRuns),
		c.onSchedule("pause", "Pause a schedule", c.pauseSchedule),
		c.onSchedule("resume", "Resume a paused schedule; missed runs are skipped", c.resumeSchedule),
		c.onSchedule("run", "Queue a schedule's task now", c.runSchedule),
		c.onSchedule("remove", "Remove a schedule, and keep its tasks", c.removeSchedule),
	)
}

// onSchedule returns a command that takes one schedule.
func (c *cli) onSchedule(verb, short string, use func(ctx context.Context, a *app.App, idOrName string) error) *cobra.Command {
	return &cobra.Command{
		Use: verb + " SCHEDULE", Short: short, Args: takes(1, 1), ValidArgsFunction: completeSchedules,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error { return use(ctx, a, args[0]) }),
	}
}

func (c *cli) showSchedule(ctx context.Context, a *app.App, idOrName string) error {
	s, err := a.Schedules.Get(ctx, idOrName)
	if err != nil {
		return err
	}
	return c.printSchedule(s)
}

func (c *cli) pauseSchedule(ctx context.Context, a *app.App, idOrName string) error {
	s, err := a.Schedules.Pause(ctx, idOrName)
	if err != nil {
		return err
	}
	return c.printDone(s, "Schedule %s is %s.", idOrName, s.State)
}

func (c *cli) resumeSchedule(ctx context.Context, a *app.App, idOrName string) error {
	s, err := a.Schedules.Resume(ctx, idOrName)
	if err != nil {
		return err
	}
	if len(s.NextRuns) == 0 {
		return c.printDone(s, "Schedule %s will not fire, since its time has passed. 'feedwright schedule run' runs it now.", idOrName)
	}
	if s.Problem != "" {
		c.warn(s.Problem)
	}
	c.warnIfUnserved(ctx, a)
	return c.printDone(s, "Schedule %s next fires on %s.", idOrName, s.NextRuns[0].Format(runLayout))
}

func (c *cli) runSchedule(ctx context.Context, a *app.App, idOrName string) error {
	report, err := a.Schedules.Run(ctx, idOrName)
	if err != nil {
		return err
	}
	c.warnIfUnserved(ctx, a)
	if report.BatchID != "" {
		return c.printDone(report, "Queued. For the results: feedwright batch export %s results.xlsx", report.BatchID)
	}
	return c.printDone(report, "Queued. For the result: feedwright task show %s", report.TaskID)
}

func (c *cli) removeSchedule(ctx context.Context, a *app.App, idOrName string) error {
	s, err := a.Schedules.Remove(ctx, idOrName)
	if err != nil {
		return err
	}
	return c.printDone(s, "Removed schedule %s.", idOrName)
}

// warnIfUnserved never fails its command, whose change has been made.
func (c *cli) warnIfUnserved(ctx context.Context, a *app.App) {
	workers, err := a.Runner.Workers(ctx)
	if err != nil {
		c.warn("cannot tell whether a service is running: " + err.Error())
	} else if !slices.ContainsFunc(workers, func(w store.Worker) bool { return w.Alive && w.Concurrency > 0 }) {
		c.warn("no service is running tasks, so this waits until one is: start 'feedwright serve' or 'feedwright worker'")
	}
}

func completeSchedules(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return completeStored(cmd, func(ctx context.Context, a *app.App, found *completions) error {
		schedules, err := a.Schedules.List(ctx)
		for _, s := range schedules {
			found.add(cmp.Or(s.Name, s.ID), s.Script+", "+s.Rule)
		}
		return err
	})
}
