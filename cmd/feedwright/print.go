package main

import (
	"fmt"
	"time"

	"github.com/feedwright/feedwright/internal/term"
)

// printList prints items as a JSON array, or rows as a table. If there are none, it says what to do next.
func (c *cli) printList(items any, header []string, rows [][]string, ifEmpty string) error {
	switch {
	case c.json:
		return c.stdout.JSON(items)
	case len(rows) == 0:
		c.stderr.Printf("%s\n", ifEmpty)
	default:
		c.stdout.Table(header, rows)
	}
	return nil
}

// printDone prints the subject of a change as JSON, or says in a sentence what was done.
func (c *cli) printDone(subject any, format string, args ...any) error {
	if c.json {
		return c.stdout.JSON(subject)
	}
	c.stdout.Printf("%s\n", term.Line(fmt.Sprintf(format, args...)))
	return nil
}

func localTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}
