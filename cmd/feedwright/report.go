package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
)

// printReport puts a task's result on stdout, and how it ended on stderr.
func (c *cli) printReport(report *task.Report) error {
	report = reportWithRemedy(report)
	if c.json {
		if report.Error != nil {
			c.printFailure(report)
		}
		return c.stdout.JSON(report.Stream())
	}

	printResult(c.stdout, report)
	for _, warning := range report.Warnings {
		c.warn(warning)
	}
	took := term.Dim(fmt.Sprintf("in %s (task %s)", time.Duration(report.DurationMs)*time.Millisecond, report.TaskID))
	switch report.Status {
	case task.Succeeded:
		c.printEvidence(report)
		c.stderr.Printf("%s %s\n", term.Green("Succeeded"), took)
	case task.Cancelled:
		c.stderr.Printf("%s %s\n", term.Yellow("Cancelled"), took)
	case task.Queued, task.Running:
		c.stderr.Printf("%s %s\n", term.Yellow("Still "+string(report.Status)), term.Dim("(task "+report.TaskID+")"))
	default:
		c.printFailure(report)
		c.stderr.Printf("%s %s\n", term.Red("Failed"), took)
	}
	return nil
}

func printResult(p *term.Printer, report *task.Report) {
	started := false
	section := func(heading string) {
		if started {
			p.Printf("\n")
		}
		started = true
		if heading != "" {
			p.Paragraph(term.Bold(heading))
		}
	}

	if report.Message != "" {
		section(report.Message)
	}
	if len(report.Data) > 0 {
		section("")
		p.Data(report.Data)
	}
	if len(report.Links) > 0 {
		section("Links")
		var rows [][]string
		for _, link := range report.Links {
			rows = append(rows, []string{link.Title, link.URL})
		}
		p.Table(nil, rows)
	}
	if len(report.Files) > 0 {
		section("Files")
		for _, f := range report.Files {
			if f.Path == "" {
				p.Printf("  %s  %s\n", f.Name, term.Dim(humanize.IBytes(uint64(f.Size))+"; 'feedwright task show "+report.TaskID+" --out DIR' saves it"))
			} else {
				p.Printf("  %s  %s\n", f.Path, term.Dim(humanize.IBytes(uint64(f.Size))))
			}
		}
	}
}

func (c *cli) printFailure(report *task.Report) {
	failure := report.Error
	c.stderr.Printf("%s %s\n", term.Red("error ("+string(failure.Code)+"):"), hang(failure.Message))
	for line := range strings.Lines(failure.Stack) {
		// A stack begins with the message again.
		if line = term.Line(line); strings.HasPrefix(line, "at ") {
			c.stderr.Printf("    %s\n", term.Dim(line))
		}
	}
	if page := report.Page; page != nil {
		c.stderr.Printf("  page      %s", term.Line(page.URL))
		if page.Status != 0 {
			c.stderr.Printf(" (HTTP %d)", page.Status)
		}
		c.stderr.Printf("\n")
	}
	c.printEvidence(report)
}

func (c *cli) printEvidence(report *task.Report) {
	for _, f := range report.Evidence {
		if f.Path != "" {
			c.stderr.Printf("  evidence  %s\n", f.Path)
		} else {
			c.stderr.Printf("  evidence  %s %s\n", f.Name, term.Dim("(--out DIR saves it)"))
		}
	}
}

// hang indents a text's later lines, so that a script's words cannot pass for Feedwright's own.
func hang(text string) string {
	return strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}
