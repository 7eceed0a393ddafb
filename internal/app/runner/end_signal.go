package runner

import "sync"

// endSignal tells those who wait for a task, at once, that this process has ended it.
type endSignal struct {
	listeners sync.Map // the task's id, by channel
}

func (b *endSignal) listen(id string) (ended <-chan struct{}, stop func()) {
	c := make(chan struct{}, 1)
	b.listeners.Store(c, id)
	return c, func() { b.listeners.Delete(c) }
}

func (b *endSignal) send(id string) {
	for listener, awaited := range b.listeners.Range {
		if c, ok := listener.(chan struct{}); ok && awaited == id {
			select {
			case c <- struct{}{}:
			default:
			}
		}
	}
}
