package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

func newScheduleCommand(c *cli) *cobra.Command {
	return group("schedule", "Run installed scripts at set times",
		"A schedule queues a task whenever its rule says so, while 'feedwright serve' runs.\nSCHEDULE is a schedule's id or name.",
		newScheduleAddCommand(c),
		&cobra.Command{Use: "list", Short: "List schedules", Args: takes(0, 0), RunE: c.withApp(c.listSchedules)},
		c.onSchedule("show", "Show a schedule and its next runs", c.showSchedule),
		c.onSchedule("pause", "Stop a schedule from firing", c.pauseSchedule),
		c.onSchedule("resume", "Let a paused schedule fire from now on", c.resumeSchedule),
		c.onSchedule("run", "Queue a schedule's task now", c.runSchedule),
		c.onSchedule("remove", "Remove a schedule, and keep its tasks", c.removeSchedule),
	)
}

func newScheduleAddCommand(c *cli) *cobra.Command {
	var req schedules.ScheduleRequest
	var input inputFlags
	cmd := &cobra.Command{
		Use:   "add SCRIPT",
		Short: "Add a schedule for an installed script",
		Long: `Add a schedule, and show its next runs. SCRIPT is an installed script's id or name.

RULE is five cron fields (minute, hour, day, month, weekday); or @hourly, @daily, @weekly,
@monthly or @yearly; or an interval, such as "@every 90s". Put it in double quotes.`,
		Example: `  feedwright schedule add "Product lookup" --cron "30 9 * * mon-fri" --preset shop -i productId=A1
  feedwright schedule add "Stock" --cron "@every 10m" --name stock
  feedwright schedule add "Prices" --at "2030-11-11 00:00" --timezone Asia/Shanghai`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			req.Script = args[0]
			return c.addSchedule(ctx, a, req, &input)
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&req.Cron, "cron", "", "run whenever this `RULE` says so")
	flags.StringVar(&req.At, "at", "", "run once, at this `TIME`, such as \"2030-01-31 09:00\"")
	flags.StringVar(&req.Timezone, "timezone", "", "read the times in this `ZONE`, such as Asia/Shanghai (default: this machine's)")
	flags.StringVar(&req.Name, "name", "", "give the schedule a `NAME`, to use in place of its id")
	input.addTo(cmd, c.anyScript(cmd))
	return cmd
}

func (c *cli) addSchedule(ctx context.Context, a *app.App, req schedules.ScheduleRequest, input *inputFlags) (err error) {
	if req.Params, err = input.read(ctx, c); err != nil {
		return err
	}
	program, err := a.Scripts.Installed(ctx, req.Script)
	if store.IsNotFound(err) && namesFile(req.Script) {
		return refusal.Errorf("a schedule runs only an installed script: run 'feedwright script install %s', and then give the script's name", shellWord(req.Script))
	} else if err != nil {
		return err
	}
	if req.Input, err = input.assign(program.Script, req.Input); err != nil {
		return input.explain(program.Script, err)
	}
	req.Files = workingFolder
	s, err := a.Schedules.Add(ctx, req)
	if refused, ok := errors.AsType[*script.Error](err); ok && len(refused.Fields) > 0 {
		return input.explain(program.Script, err)
	} else if err != nil {
		return err
	}
	if tool, err := program.Tool(req.Tool); err == nil && len(tool.Files(req.Input)) > 0 {
		c.warn("the schedule keeps its files as they are now: after you change one, add the schedule again")
	}
	c.warnIfUnserved(ctx, a)
	return c.printSchedule(s)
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
