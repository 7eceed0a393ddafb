package main

import (
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/term"
)

const (
	// liveLogSize is how many bytes of one task's log are printed as they come.
	liveLogSize = 2 << 20
	// closingLines is how many of the later lines are printed when the task ends.
	closingLines = 10
)

// liveLog shows a running task's log and progress. It keeps a flood of lines from filling a disk or a CI job's log.
type liveLog struct {
	printer *term.Printer
	printed int
	latest  []executor.LogLine
}

func (l *liveLog) print(event executor.Event) {
	switch {
	case event.Progress != nil:
		l.printer.Progress(event.Progress.Current, event.Progress.Total)
	case l.printed < liveLogSize:
		l.printed += printLogLine(l.printer, *event.Log)
	default:
		if l.latest == nil {
			l.printer.Printf("%s the log is longer than %d MiB, so its next lines are left out here. The last %d follow when the task ends.\n",
				term.Yellow("warning:"), liveLogSize>>20, closingLines)
		}
		l.latest = append(l.latest[max(0, len(l.latest)+1-closingLines):], *event.Log)
	}
}

func (l *liveLog) end() {
	l.printer.EndProgress()
	for _, line := range l.latest {
		printLogLine(l.printer, line)
	}
}

// printLogLine returns the size of what it printed.
func printLogLine(p *term.Printer, line executor.LogLine) int {
	text := line.Message
	if len(line.Data) > 0 {
		text += " " + string(line.Data)
	}
	at, text := line.Time.Local().Format(time.TimeOnly), term.Safe(hang(text))
	p.Printf("%s %s\n", term.Dim(at), text)
	return len(at) + len(text) + len(" \n")
}
