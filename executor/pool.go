package executor

import (
	"context"
	"slices"
	"time"
)

const (
	// parkTime is short, since a parked page's timers still run.
	parkTime = time.Second
	// responsive is how long a page that was just used may take over a trifle.
	responsive = time.Second
)

// park keeps a tab for the next task of its kind.
func (b *browser) park(t *tab) {
	b.closePopups(t)
	if t.kind.sandbox {
		t.emptied = t.emptySandbox()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.parked = append(b.parked, t)
	b.chores.Add(1)
	t.expiry = time.AfterFunc(parkTime, func() {
		defer b.chores.Done()
		b.closeParked(func(parked *tab) bool { return parked == t })
	})
}

func (b *browser) unpark(chosen func(*tab) bool) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.parked, chosen)
	if i < 0 {
		return nil
	}
	t := b.parked[i]
	b.parked = slices.Delete(b.parked, i, i+1)
	if t.expiry.Stop() {
		b.chores.Done()
	}
	return t
}

func (b *browser) closeParked(chosen func(*tab) bool) {
	for t := b.unpark(chosen); t != nil; t = b.unpark(chosen) {
		t.close()
	}
}

// reuse returns a parked tab that will be wiped on its way to url, or nil.
func (b *browser) reuse(ctx context.Context, kind tabKind, url string) *tab {
	t := b.unpark(func(t *tab) bool { return t.kind == kind })
	if t == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, responsive)
	defer cancel()
	if err := t.retire(ctx, url); err != nil { // the page has moved on, or hangs
		t.close()
		return nil
	}
	b.closePopups(t)
	t.events.Take()
	return t
}

// retire makes sure that the next task, at url, finds nothing of the last.
func (t *tab) retire(ctx context.Context, url string) error {
	if t.kind.sandbox {
		_, err := t.emptied.Wait(ctx)
		return err
	}
	return t.callShim(ctx, "retire", url)
}
