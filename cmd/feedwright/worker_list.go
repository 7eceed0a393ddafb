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
				browser := w.Browser
				if w.BrowserError != "" {
					browser = "does not start"
				}
				if w.Alive && w.BrowserError != "" {
					c.warn(browserTrouble(w))
				}
				rows = append(rows, []string{w.Host, strconv.Itoa(w.PID), w.Kind, state, load, w.Version, browser, localTime(w.SeenAt)})
			}
			return c.printList(workers, []string{"HOST", "PID", "KIND", "STATE", "TASKS", "VERSION", "BROWSER", "LAST HEARTBEAT"}, rows,
				"No worker or server uses this database. Start one with 'feedwright serve' or 'feedwright worker'.")
		}),
	}
}

func newWorkerHealthCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "health",
		Short: "Check that this machine's worker or server can do its work",
		Long: `Check that a worker or server with this machine's host name has sent the database a heartbeat
in the last 30 seconds, and that its browser starts. A server that runs no tasks is healthy without
a browser, with a warning. It is meant as a container's health probe, and needs the same database setting.
Exit status: 0 healthy; 1 unhealthy; 3 the database does not answer.`,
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
			here := slices.DeleteFunc(workers, func(w store.Worker) bool { return !w.Alive || w.Host != host })
			healthy := len(here) > 0 && !slices.ContainsFunc(here, store.Worker.FailsTasks)
			verdict := map[string]any{"host": host, "healthy": healthy}
			if len(here) == 0 {
				c.stderr.Printf("No worker or server on %s has sent this database a heartbeat in the last %s.\n", term.Line(host), store.Lease)
			}
			for _, w := range here {
				if w.BrowserError != "" {
					verdict["browserError"] = w.BrowserError
					c.warn(browserTrouble(w))
				}
			}
			if healthy {
				return c.printDone(verdict, "healthy")
			}
			if err := c.printDone(verdict, "unhealthy"); err != nil {
				return err
			}
			return exitFailed
		}),
	}
}

func browserTrouble(w store.Worker) string {
	effect := "its tasks fail"
	if w.Concurrency == 0 {
		effect = "it cannot open a live login"
	}
	return fmt.Sprintf("the browser of process %d on %s does not start, so %s: %s", w.PID, w.Host, effect, w.BrowserError)
}
