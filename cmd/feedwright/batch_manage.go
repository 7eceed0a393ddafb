package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
)

func newBatchListCommand(c *cli) *cobra.Command {
	var before string
	var limit int
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List batches, the newest first",
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			batches, err := a.Batches.List(ctx, before, limit)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, b := range batches {
				state := string(b.State)
				if b.PausedProfile != "" {
					state = "paused"
				}
				rows = append(rows, []string{b.ID, localTime(b.CreatedAt), b.Script, b.File, state, fmt.Sprintf("%d/%d", b.Done(), b.Total), fmt.Sprint(b.Failed)})
			}
			return c.printList(batches, []string{"BATCH", "WHEN", "SCRIPT", "FILE", "STATE", "DONE", "FAILED"}, rows, "No batch has run yet.")
		}),
	}
	cmd.Flags().StringVar(&before, "before", "", "show the page that follows the batch with this `ID`")
	cmd.Flags().IntVar(&limit, "limit", 20, "show at most `N` batches")
	return cmd
}

func newBatchStopCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "stop BATCH_ID",
		Short: "Stop a batch from starting more rows",
		Args:  takes(1, 1),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			batch, err := a.Batches.Stop(ctx, args[0])
			if err != nil {
				return err
			}
			return c.printDone(batch, "The batch is %s, with %d rows not run.", batch.State, batch.Pending)
		}),
	}
}

func newBatchExportCommand(c *cli) *cobra.Command {
	var reader languageFlag
	cmd := &cobra.Command{
		Use:   "export BATCH_ID FILE",
		Short: "Write a batch's rows and results to an .xlsx, .csv or .jsonl file, and run nothing",
		Args:  takes(2, 2),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			batch, err := a.Batches.Get(ctx, args[0])
			if err == nil {
				err = checkExport(args[1])
			}
			if err == nil {
				err = c.export(ctx, exportJob{"batch", a.Batches.Export, batch.ID, args[1], reader})
			}
			if err != nil || !c.json {
				return err
			}
			return c.stdout.JSON(batch)
		}),
	}
	reader.addTo(cmd, exportLanguageUsage)
	return cmd
}
