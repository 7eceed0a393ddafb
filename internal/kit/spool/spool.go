// Package spool keeps a program running while nobody reads its output: a pipe that is full, a terminal
// after Ctrl-S, or a Windows console in which text is selected.
package spool

import (
	"bytes"
	"io"
	"sync"
	"time"
)

const (
	// patience is how long a write waits for the reader. Once one has waited in vain, none waits until the reader has caught up.
	patience = 200 * time.Millisecond
	// logLimit and resultLimit are how many bytes of each may wait in memory.
	logLimit    = 1 << 20
	resultLimit = 64 << 20
)

// Spool keeps the order of all that its writers are given. While the reader keeps up, a write has
// arrived when it returns, so a crash loses nothing. The zero value is ready to use.
type Spool struct {
	mu      sync.Mutex
	queue   []*entry // the first is being written
	stalled bool
}

// entry is one write, or else the place where lines were lost.
type entry struct {
	to      *Writer
	text    []byte
	lost    int
	written chan struct{}
}

// Writer writes through a [Spool]. It is safe for concurrent use.
type Writer struct {
	spool *Spool
	out   io.Writer

	// The spool's lock guards the rest.
	lossNotice func(lines int) string // nil for results
	waiting    int                    // bytes
	err        error
}

// Log returns a writer that never blocks. What does not fit in memory is lost, and lossNotice is written in its place.
func (s *Spool) Log(out io.Writer, lossNotice func(lines int) string) *Writer {
	return &Writer{spool: s, out: out, lossNotice: lossNotice}
}

// Results returns a writer that loses nothing. It blocks once 64 MiB wait for the reader.
func (s *Spool) Results(out io.Writer) *Writer { return &Writer{spool: s, out: out} }

// SetLossNotice replaces a log's notice.
func (w *Writer) SetLossNotice(lossNotice func(lines int) string) {
	w.spool.mu.Lock()
	defer w.spool.mu.Unlock()
	w.lossNotice = lossNotice
}

// Unwrap returns the stream behind the writer.
func (w *Writer) Unwrap() io.Writer { return w.out }

// Busy reports whether a write of any of the spool's writers is under way.
func (w *Writer) Busy() bool { return w.spool.next() != nil }

// Waiting reports whether some of this writer's text has not been written yet.
func (w *Writer) Waiting() bool {
	w.spool.mu.Lock()
	defer w.spool.mu.Unlock()
	return w.waiting > 0
}

// Err returns the first error in writing.
func (w *Writer) Err() error {
	w.spool.mu.Lock()
	defer w.spool.mu.Unlock()
	return w.err
}

// Write returns [Writer.Err], which may be that of an earlier write.
func (w *Writer) Write(text []byte) (int, error) {
	added, mustWait, stalled := w.add(text)
	switch {
	case mustWait:
		<-added.written
	case !stalled:
		w.spool.await(added)
	}
	if err := w.Err(); err != nil {
		return 0, err
	}
	return len(text), nil
}

func (w *Writer) add(text []byte) (added *entry, mustWait, stalled bool) {
	s := w.spool
	s.mu.Lock()
	defer s.mu.Unlock()
	isLog := w.lossNotice != nil
	if isLog && w.waiting >= logLimit {
		last := s.queue[len(s.queue)-1]
		if last.lost == 0 || last.to != w {
			last = s.push(&entry{to: w})
		}
		last.lost += max(1, bytes.Count(text, []byte("\n")))
		return last, false, s.stalled
	}
	mustWait = w.waiting >= resultLimit
	w.waiting += len(text)
	return s.push(&entry{to: w, text: bytes.Clone(text)}), mustWait, s.stalled
}

func (s *Spool) push(e *entry) *entry {
	e.written = make(chan struct{})
	if s.queue = append(s.queue, e); len(s.queue) == 1 {
		go s.drain()
	}
	return e
}

func (s *Spool) await(e *entry) {
	select {
	case <-e.written:
	case <-time.After(patience):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stalled = len(s.queue) > 0
	}
}

// drain runs for as long as the queue has an entry.
func (s *Spool) drain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) > 0 {
		e := s.queue[0]
		text := e.text
		if e.lost > 0 {
			text, e.lost = []byte(e.to.lossNotice(e.lost)), 0
		}
		s.mu.Unlock()
		_, err := e.to.out.Write(text)
		s.mu.Lock()
		if e.to.err == nil {
			e.to.err = err
		}
		e.to.waiting -= len(e.text)
		s.queue[0], s.queue = nil, s.queue[1:]
		close(e.written)
	}
	s.stalled = false
}

// next returns a channel that is closed when the present write has ended, or nil if there is none.
func (s *Spool) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) == 0 {
		return nil
	}
	return s.queue[0].written
}

// Flush waits until all has been written, and reports whether it has. Once hurry is closed, it gives up
// on a reader that takes nothing for the time given.
func (s *Spool) Flush(hurry <-chan struct{}, giveUpAfter time.Duration) bool {
	for written := s.next(); written != nil; written = s.next() {
		select {
		case <-written:
			continue
		case <-hurry:
		}
		select {
		case <-written:
		case <-time.After(giveUpAfter):
			return false
		}
	}
	return true
}
