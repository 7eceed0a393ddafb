package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/term"
)

func TestAFloodOfLogLinesIsBounded(t *testing.T) {
	t.Parallel()
	for filler, lines := range map[string]int{"": 150_000, strings.Repeat("x", 16<<10): 1000, strings.Repeat("\x01\n", 1<<10): 1000} {
		var stderr strings.Builder
		log := liveLog{printer: term.NewPrinter(&stderr)}
		for i := 1; i <= lines; i++ {
			log.print(executor.Event{Log: &executor.LogLine{Message: fmt.Sprintf("%sline %d.", filler, i)}})
		}
		log.end()
		printed := stderr.String()
		if len(printed) > liveLogSize+256<<10 || strings.Count(printed, "left out") != 1 {
			t.Errorf("%d lines took %d bytes, with %d notices", lines, len(printed), strings.Count(printed, "left out"))
		}
		for number, want := range map[int]int{1: 1, lines - closingLines: 0, lines - closingLines + 1: 1, lines: 1} {
			if got := strings.Count(printed, fmt.Sprintf("line %d.", number)); got != want {
				t.Errorf("line %d of %d is printed %d times", number, lines, got)
			}
		}
	}
}
