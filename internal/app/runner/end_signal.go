package runner

import (
	"sync"
)

// endSignal tells those who wait for a task, at once, that this process has ended it.
type endSignal struct {
	listeners sync.Map // the task's id, by channel
}

func (s *endSignal) listen(id string) (ended <-chan struct{}, stop func()) {
	c := make(chan struct{}, 1)
	s.listeners.Store(c, id)
	return c, func() { s.listeners.Delete(c) }
}

func (s *endSignal) send(id string) {
	for listener, awaited := range s.listeners.Range {
		if c, ok := listener.(chan struct{}); ok && awaited == id {
			select {
			case c <- struct{}{}:
			default:
			}
		}
	}
}
