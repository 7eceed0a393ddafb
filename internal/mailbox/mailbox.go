// Package mailbox is a queue whose senders never wait and whose one reader can select on it.
package mailbox

import "sync"

// Box holds items in the order they were put.
type Box[T any] struct {
	mu    sync.Mutex
	items []T
	ready chan struct{}
}

// New returns an empty Box.
func New[T any]() *Box[T] {
	return &Box[T]{ready: make(chan struct{}, 1)}
}

// Put adds an item.
func (b *Box[T]) Put(item T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.items = append(b.items, item)
	if len(b.items) == 1 {
		b.ready <- struct{}{}
	}
}

// Ready delivers a value while an item waits. Call Take once for each.
func (b *Box[T]) Ready() <-chan struct{} { return b.ready }

// Take removes the oldest item.
func (b *Box[T]) Take() T {
	b.mu.Lock()
	defer b.mu.Unlock()
	item := b.items[0]
	clear(b.items[:1])
	b.items = b.items[1:]
	if len(b.items) > 0 {
		b.ready <- struct{}{}
	}
	return item
}
