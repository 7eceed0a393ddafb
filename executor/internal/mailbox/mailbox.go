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
	select {
	case b.ready <- struct{}{}:
	default:
	}
}

// Ready delivers a value after a Put. The items may have been taken since.
func (b *Box[T]) Ready() <-chan struct{} { return b.ready }

// Take removes and returns all items, oldest first.
func (b *Box[T]) Take() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	items := b.items
	b.items = nil
	return items
}
