package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

// drive runs a batch, shows how it goes, and exports it however it ends.
func (b *batcher) drive(ctx context.Context, a *app.App, batch *runner.Batch, out string) error {
	b.stderr.Printf("%s\n", term.Dim(fmt.Sprintf("Batch %s: %d of %d rows to run.", batch.ID, batch.Pending, batch.Total)))
	meter := meter{printer: b.stderr, began: time.Now(), before: batch.Done(), total: batch.Total}
	meter.draw("")
	var noBrowser *task.Report
	id := batch.ID
	batch, err := a.Batches.Drive(ctx, id, runner.BatchWatcher{
		Watcher: runner.Watcher{Folder: func(r *task.Report) string {
			if out == "" {
				return task.DefaultFolder(r.TaskID)
			}
			return filepath.Join(out, fmt.Sprint("row-", r.Row))
		}},
		OnRow: func(report *task.Report) error {
			b.stderr.EndProgress()
			defer meter.draw("")
			return b.printRow(report)
		},
		OnEnd: func(report *task.Report) {
			if report.Error != nil && report.Error.Code == script.CodeBrowserUnavailable {
				noBrowser = report
			}
			meter.done++
			meter.draw("")
		},
		OnWait: func(at time.Time) { meter.draw("next row in " + time.Until(at).Round(time.Second).String()) },
	})
	b.stderr.EndProgress()
	if err != nil {
		if err := b.exportIfAsked(ctx, a, id); err != nil { // the rows that ran are worth having, if they can still be read
			b.stderr.Printf("%s %s\n", term.Red("error:"), err)
		}
		return err
	}
	b.printTally(batch, !b.noHistory)
	if err := b.exportIfAsked(ctx, a, id); err != nil {
		b.stderr.Printf("%s %s\n", term.Red("error:"), err)
		if refusal.Is(err) { // status 2 would say that no row has run
			return exitFailed
		}
		return exitMachine
	}
	switch {
	case ctx.Err() != nil && batch.Succeeded < batch.Total:
		return exitInterrupted
	case noBrowser != nil:
		return noBrowser.Error
	case batch.Succeeded < batch.Total:
		return exitFailed
	}
	return nil
}

func (b *batcher) exportIfAsked(ctx context.Context, a *app.App, id string) error {
	if b.export == "" {
		return nil
	}
	return b.cli.export(context.WithoutCancel(ctx), exportJob{kind: "batch", write: a.Batches.Export, id: id, file: b.export})
}

// printRow fails once stdout is closed, so that `feedwright batch ... | head` does not work on unseen.
func (c *cli) printRow(report *task.Report) error {
	report = reportWithRemedy(report)
	if c.json {
		return cmp.Or(c.stdout.JSON(report.Stream()), c.stdout.Err())
	}
	status, summary := term.Green("ok"), report.Summary()
	if report.Status != task.Succeeded {
		status = term.Red(cmp.Or(string(summary.ErrorCode), string(report.Status)))
	}
	text := cmp.Or(summary.Message, string(report.Data[:min(len(report.Data), 200)]))
	c.stdout.Printf("row %d  %s  %s\n", report.Row, status, term.Line(strings.ToValidUTF8(text, "")))
	for _, warning := range report.Warnings {
		c.stdout.Printf("  %s %s\n", term.Yellow("warning:"), term.Line(warning))
	}
	for _, f := range report.Files {
		c.stdout.Printf("  %s\n", term.Dim(cmp.Or(f.Path, f.Name)))
	}
	return c.stdout.Err()
}

func (c *cli) printTally(batch *runner.Batch, resumable bool) {
	rows := [][]string{{"succeeded", fmt.Sprint(batch.Succeeded)}}
	add := func(label string, count int) {
		if count > 0 {
			rows = append(rows, []string{label, fmt.Sprint(count)})
		}
	}
	for _, code := range slices.Sorted(maps.Keys(batch.Errors)) {
		add("failed: "+string(code), batch.Errors[code])
	}
	add("cancelled", batch.Cancelled)
	add("running elsewhere", batch.Active)
	add("not run", batch.Pending)
	add("warnings", batch.Warnings)
	c.stderr.Printf("\n")
	c.stderr.Table(nil, rows)
	if batch.State == store.BatchStopped {
		c.stderr.Printf("%s %s\n", term.Yellow("Stopped:"), hang(batch.Reason))
	}
	var next [][]string
	if batch.Pending > 0 {
		next = append(next, []string{"feedwright batch --resume " + batch.ID, "run the rest"})
	}
	if batch.Failed > 0 {
		next = append(next, []string{"feedwright batch --resume " + batch.ID + " --retry-failed", "run the failed rows again too"})
	}
	if batch.Cancelled > 0 {
		next = append(next, []string{"feedwright batch --resume " + batch.ID + " --retry-cancelled", "run the cancelled rows again too"})
	}
	if resumable && len(next) > 0 {
		c.suggest(next)
	}
}

// meter draws a batch's progress, with its rate and the time left.
type meter struct {
	printer             *term.Printer
	began               time.Time
	before, done, total int
}

func (m *meter) draw(note string) {
	var notes []string
	if m.done > 0 {
		each := time.Since(m.began) / time.Duration(m.done)
		rate := fmt.Sprintf("%.1f rows/s", 1/each.Seconds())
		if each > time.Second {
			rate = fmt.Sprintf("%.1f rows/min", 1/each.Minutes())
		}
		notes = append(notes, rate, (each*time.Duration(m.total-m.before-m.done)).Round(time.Second).String()+" left")
	}
	m.printer.Progress(float64(m.before+m.done), float64(m.total), append(notes, note)...)
}
