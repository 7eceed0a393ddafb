package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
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
		Short: "Start no more of a batch's rows, in whichever process it runs",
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
	return &cobra.Command{
		Use:   "export BATCH_ID FILE",
		Short: "Write a batch's rows and results to an .xlsx, .csv or .jsonl file, and run nothing",
		Args:  takes(2, 2),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			batch, err := a.Batches.Get(ctx, args[0])
			if err == nil {
				err = checkExport(args[1])
			}
			if err == nil {
				err = c.exportBatch(ctx, a, batch.ID, args[1])
			}
			if err != nil || !c.json {
				return err
			}
			return c.stdout.JSON(batch)
		}),
	}
}

// checkExport finds out before the work that its result could not be written.
func checkExport(file string) error {
	_, err := sheet.FormatOf(file)
	if info, statErr := os.Stat(file); statErr == nil && info.IsDir() {
		err = refusal.Errorf("%s is a folder", file)
	}
	if err == nil {
		err = checkFolder(filepath.Dir(file))
	}
	if err != nil {
		return fmt.Errorf("cannot export: %w", err)
	}
	return nil
}

// exportBatch replaces file only with a whole export.
func (c *cli) exportBatch(ctx context.Context, a *app.App, id, file string) error {
	format, err := sheet.FormatOf(file)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o777)
	}
	if err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*.part") // for its owner alone
	if err != nil {
		return refusal.MarkPath(err)
	}
	defer os.Remove(f.Name())
	notes, err := a.Batches.Export(ctx, id, format, f)
	if err = errors.Join(err, f.Close()); err != nil {
		return fmt.Errorf("cannot export the batch: %w", err)
	}
	if err := os.Rename(f.Name(), file); err != nil {
		return fmt.Errorf("cannot replace %s (%w). If it is open in Excel, close it; then run: feedwright batch export %s %s", file, refusal.MarkPath(errors.Unwrap(err)), id, shellWord(file))
	}
	for _, note := range notes {
		c.warn(note)
	}
	c.stderr.Printf("Exported to %s\n", file)
	return nil
}
