package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
)

func newTaskExportCommand(c *cli) *cobra.Command {
	var reader languageFlag
	cmd := &cobra.Command{
		Use:   "export ID FILE",
		Short: "Write a task's result to an .xlsx, .csv or .jsonl file",
		Long:  "Write a task's result as a table. A list of records gives a row for each; any other result gives one row.",
		Args:  takes(2, 2),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			report, err := a.Runner.Report(ctx, args[0])
			if err != nil {
				return err
			}
			if err := checkExport(args[1]); err != nil {
				return err
			}
			if err := c.export(ctx, exportJob{"task", a.Runner.Export, report.TaskID, args[1], reader}); err != nil || !c.json {
				return err
			}
			return c.stdout.JSON(map[string]string{"taskId": report.TaskID, "status": string(report.Status), "path": args[1]})
		}),
	}
	reader.addTo(cmd, exportLanguageUsage)
	return cmd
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

const exportLanguageUsage = "write the headings, statuses and errors in this `LANGUAGE`: en or zh-CN"

// exportJob is the export of one task or batch to a file.
type exportJob struct {
	kind     string
	write    runner.Exporter
	id, file string
	reader   languageFlag
}

// export replaces the file only with a whole export.
func (c *cli) export(ctx context.Context, job exportJob) error {
	file := job.file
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
	notes, err := job.write(ctx, job.id, format, job.reader.Language, f)
	if err = errors.Join(err, f.Close()); err != nil {
		return fmt.Errorf("cannot export the %s: %w", job.kind, err)
	}
	if err := os.Rename(f.Name(), file); err != nil {
		return fmt.Errorf("cannot replace %s (%w). If it is open in Excel, close it; then run: feedwright %s export %s %s",
			file, refusal.MarkPath(errors.Unwrap(err)), job.kind, job.id, shellWord(file))
	}
	for _, note := range notes {
		c.warn(note)
	}
	c.stderr.Printf("Exported to %s\n", file)
	return nil
}
