package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/term"
)

func newWorkerListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the workers and servers that share this database",
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			workers, err := a.Runner.Workers(ctx)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, w := range workers {
				state := "silent"
				if w.Alive {
					state = "alive"
				}
				load := fmt.Sprintf("%d/%d", w.Running, w.Concurrency)
				rows = append(rows, []string{w.Host, strconv.Itoa(w.PID), w.Kind, state, load, w.Version, w.Browser, localTime(w.SeenAt)})
			}
			return c.printList(workers, []string{"HOST", "PID", "KIND", "STATE", "TASKS", "VERSION", "BROWSER", "LAST HEARTBEAT"}, rows,
				"No worker or server uses this database. Start one with 'feedwright serve' or 'feedwright worker'.")
		}),
	}
}

func newWorkerHealthCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "health",
		Short: "Check that this machine's worker or server is alive",
		Long: `Check that a worker or server with this machine's host name has sent the database a heartbeat
in the last 30 seconds. It is meant as a container's health probe, and needs the same database setting.
Exit status: 0 it has; 1 it has not; 3 the database does not answer.`,
		Args: takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			host, err := os.Hostname()
			if err != nil {
				return err
			}
			workers, err := a.Runner.Workers(ctx)
			if err != nil {
				return err
			}
			healthy := slices.ContainsFunc(workers, func(w store.Worker) bool { return w.Alive && w.Host == host })
			verdict := map[string]any{"host": host, "healthy": healthy}
			if healthy {
				return c.printDone(verdict, "healthy")
			}
			c.stderr.Printf("No worker or server on %s has sent this database a heartbeat in the last %s.\n", term.Line(host), store.Lease)
			if err := c.printDone(verdict, "unhealthy"); err != nil {
				return err
			}
			return exitFailed
		}),
	}
}
