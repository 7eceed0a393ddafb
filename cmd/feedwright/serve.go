package main

import (
	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
)

func newServeCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the service: the queue, the REST API, schedules and notifications",
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			w, settings, err := c.serviceWiring(cmd)
			if err != nil {
				return err
			}
			if settings.Concurrency > 0 {
				if settings.Browser, err = c.tryBrowser(ctx, w.executor); err != nil {
					settings.Log.Error("tasks will fail until there is a browser", "error", err)
				}
			}
			return c.wire(ctx, w, func(a *app.App) error {
				service, err := a.StartService(ctx, settings)
				if err != nil {
					return err
				}
				return service.Wait()
			})
		},
	}
	config.AddFlags(cmd.Flags(), "listen", "public-url", "queue-limit")
	addServiceFlags(cmd)
	return cmd
}
