package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/suite"
	"github.com/feedwright/feedwright/internal/term"
)

// printResult shows a case as it ends. Under --json that is progress, and goes to stderr.
func (t *tester) printResult(result suite.Result) {
	p := t.stdout
	if t.json {
		p = t.stderr
	}
	if result.File != t.lastFile {
		t.lastFile = result.File
		p.Printf("%s\n", term.Bold(term.Line(result.File)))
	}
	style, detail := term.Red, position(result.File, result.Line)
	switch result.Verdict {
	case suite.Passed:
		style, detail = term.Green, (time.Duration(result.DurationMs) * time.Millisecond).String()
	case suite.Flaky:
		style, detail = term.Yellow, fmt.Sprintf("passed at attempt %d", len(result.Attempts))
	case suite.Skipped:
		style, detail = term.Yellow, result.SkipReason
	case suite.Failed, suite.Broken:
	}
	p.Printf("  %s %s  %s\n", style(fmt.Sprintf("%-7s", result.Verdict)), term.Line(result.Name), term.Dim(term.Line(detail)))

	const margin = "          "
	under := func(text string) string { return strings.ReplaceAll(text, "\n", "\n"+margin+"            ") }
	attempt := result.Explanation()
	for _, d := range attempt.Differences {
		p.Printf(margin+"%s\n"+margin+"  expected  %s\n"+margin+"  got       %s\n", term.Line(d.What), term.Green(under(d.Expected)), term.Red(under(d.Actual)))
	}
	if attempt.ThrownAt != "" && len(attempt.Differences) > 0 {
		p.Printf(margin+"thrown at %s\n", term.Line(attempt.ThrownAt))
	}
	for _, note := range attempt.Notes {
		p.Printf(margin+"%s\n", term.Dim("note: "+term.Line(note)))
	}
}

func (t *tester) printSummary(report *suite.Report, unsaved error) error {
	if unsaved != nil {
		t.stderr.Printf("%s a report was not written: %s\n", term.Red("error:"), hang(unsaved.Error()))
	}
	if t.json {
		return t.stdout.JSON(report)
	}
	t.stdout.Printf("\n%s %s\n", term.Bold(report.Summary()), term.Dim(fmt.Sprintf("in %s", time.Duration(report.DurationMs)*time.Millisecond)))
	return nil
}
