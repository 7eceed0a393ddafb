package main

import (
	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

func newWorkerCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run tasks from the queue",
		Long: `Run the tasks that a server has queued. Any number of workers may share one PostgreSQL
database and its key, and need nothing else in common. A worker with the wrong key or without a
browser says so, takes no task, and exits with status 3.`,
		Example: "  FEEDWRIGHT_DATABASE=postgres://... FEEDWRIGHT_SECRET_KEY=... feedwright worker --concurrency 4",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			w, settings, err := c.serviceWiring(cmd)
			if err != nil {
				return err
			}
			if settings.Concurrency == 0 {
				return refusal.New("a worker with concurrency 0 would run nothing: set 1 or more")
			}
			settings.LeaveWithoutBrowser = true
			return c.wire(ctx, w, func(a *app.App) error {
				service, err := app.StartService(ctx, a, settings)
				if err != nil {
					return err
				}
				settings.Log.Info("working", "concurrency", settings.Concurrency)
				return service.Wait()
			})
		},
	}
	addServiceFlags(cmd)
	cmd.AddCommand(newWorkerListCommand(c), newWorkerHealthCommand(c))
	return cmd
}
