package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/feedwright/feedwright/internal/kit/spool"
	"github.com/feedwright/feedwright/internal/term"
)

// lastLines is how long a command that has ended waits for a reader that may never come.
const lastLines = time.Second

const lostLinesMessage = "lines of the log were lost, because nothing was reading it"

// streams are stdout and stderr, made so that a reader who stops does not stop the tasks.
type streams struct {
	results, log          *spool.Writer
	resultSpool, logSpool *spool.Spool
}

func newStreams(stdout, stderr io.Writer) streams {
	s := streams{resultSpool: new(spool.Spool), logSpool: new(spool.Spool)}
	if haveOneReader(stdout, stderr) {
		s.logSpool = s.resultSpool
	}
	s.results = s.resultSpool.Results(stdout)
	s.log = s.logSpool.Log(stderr, func(lines int) string { return fmt.Sprintf("warning: %d %s\n", lines, lostLinesMessage) })
	return s
}

// haveOneReader reports whether the order between two streams can be seen.
func haveOneReader(stdout, stderr io.Writer) bool {
	if term.IsTerminal(stdout) && term.IsTerminal(stderr) {
		return true
	}
	first, firstIsFile := stdout.(*os.File)
	second, secondIsFile := stderr.(*os.File)
	if !firstIsFile || !secondIsFile || runtime.GOOS == "windows" { // there, all pipes look the same
		return false
	}
	firstInfo, firstErr := first.Stat()
	secondInfo, secondErr := second.Stat()
	return firstErr == nil && secondErr == nil && os.SameFile(firstInfo, secondInfo)
}

// flushResults waits for the reader of stdout, until a signal comes. A reader that has left, as head does, is no error.
func (s streams) flushResults(ctx context.Context) error {
	if s.results.Waiting() {
		s.resultSpool.Flush(ctx.Done(), lastLines)
	}
	if s.results.Waiting() {
		return errors.New("nothing was reading it")
	}
	const windowsBrokenPipe, windowsClosingPipe syscall.Errno = 109, 232
	err := s.results.Err()
	if errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsClosingPipe)) {
		return nil
	}
	return err
}

// flushLog waits for a person who has paused the terminal, but not for a program that does not read.
func (s streams) flushLog(ctx context.Context) {
	ctx, hurry := context.WithCancel(ctx)
	defer hurry()
	if !term.IsTerminal(s.log) {
		hurry()
	}
	s.logSpool.Flush(ctx.Done(), lastLines)
}
