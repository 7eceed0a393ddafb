package spool

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func notice(lines int) string { return fmt.Sprintf("lost %d\n", lines) }

// readAll begins to read, and returns all that the spool holds.
func readAll(s *Spool, r *io.PipeReader) string {
	go func() {
		s.Flush(nil, 0)
		r.Close()
	}()
	text, _ := io.ReadAll(r)
	return string(text)
}

func TestABlockedLogCostsOneWaitAndCountsWhatItLoses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Spool
		r, w := io.Pipe()
		log, results, began := s.Log(w, notice), s.Results(w), time.Now()
		line := strings.Repeat("x", 1023) + "\n"
		for range 1024 + 7 {
			io.WriteString(log, line)
		}
		io.WriteString(results, "a result\n")
		io.WriteString(log, "two\nlines\n")
		if waited := time.Since(began); waited != patience {
			t.Errorf("writing took %s", waited)
		}
		if got, want := readAll(&s, r), strings.Repeat(line, 1024)+"lost 7\na result\nlost 2\n"; got != want {
			t.Errorf("got %d bytes that end in %q", len(got), got[max(0, len(got)-40):])
		}
	})
}

func TestAWriteHasArrivedWhenItReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Spool
		var out strings.Builder
		long := strings.Repeat("x", 2*logLimit)
		for i := 1; i <= 2; i++ {
			io.WriteString(s.Log(&out, notice), long)
			if out.Len() != i*len(long) {
				t.Errorf("%d bytes after write %d", out.Len(), i)
			}
		}
	})
}

func TestResultsBeyondTheLimitWaitForTheReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Spool
		r, w := io.Pipe()
		results, returned := s.Results(w), make(chan struct{})
		if _, err := results.Write(make([]byte, resultLimit)); err != nil {
			t.Fatal(err)
		}
		go func() {
			defer close(returned)
			io.WriteString(results, "the last")
		}()
		select {
		case <-returned:
			t.Error("memory has no limit")
		case <-time.After(time.Hour):
		}
		if got := readAll(&s, r); len(got) != resultLimit+len("the last") {
			t.Errorf("got %d bytes", len(got))
		}
	})
}

func TestFlushGivesUpOnlyInAHurryAndALateErrorIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Spool
		r, w := io.Pipe()
		results, hurry, began := s.Results(w), make(chan struct{}), time.Now()
		time.AfterFunc(time.Hour, func() { close(hurry) })
		io.WriteString(results, "unread")
		if s.Flush(hurry, time.Second) || time.Since(began) != time.Hour+time.Second {
			t.Errorf("Flush returned after %s", time.Since(began))
		}
		r.Close()
		if !s.Flush(nil, 0) || !errors.Is(results.Err(), io.ErrClosedPipe) {
			t.Errorf("the error is %v", results.Err())
		}
	})
}
