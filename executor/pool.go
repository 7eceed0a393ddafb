package executor

import (
	"context"
	"errors"
	"slices"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

const (
	// parkTime is short, since a parked page's timers still run.
	parkTime = time.Second
	// sandboxParkTime is longer, since nothing runs in an emptied sandbox. On a busy worker a slot's
	// tasks can be over a second apart, and a new sandbox for each would slow them down further.
	sandboxParkTime = 10 * time.Second
	// manyParked tabs take enough memory that any more get only the short time.
	manyParked = 16
	// responsive is how long a page that was just used may take to answer a simple command.
	responsive = time.Second
	// A task is quick if emptying its tab takes a part of its time that is worth saving.
	quickTask = 250 * time.Millisecond
	// quickStreak such tasks in a row suggest that enough will follow to repay a second tab's start.
	quickStreak = 5
)

// park keeps a tab, and with it its identity, for the next task of its kind.
func (b *browser) park(t *tab) {
	b.closePopups(t)
	b.mu.Lock()
	defer b.mu.Unlock()
	emptied := make(chan error, 1)
	t.emptied = emptied
	closeIfParked := func() { b.closeParked(func(parked *tab) bool { return parked == t }) }
	b.background.Go(func() {
		err := t.empty()
		if emptied <- err; err != nil { // what is left of the script may be caught in a loop
			closeIfParked()
		}
	})

	if t.quickTasks++; time.Since(t.takenAt) > quickTask {
		t.quickTasks = 0
	}
	t.kind.identity.users++
	b.parked = append(b.parked, t)
	keep := parkTime
	if t.kind.sandbox && len(b.parked) <= manyParked {
		keep = sandboxParkTime
	}
	b.background.Add(1)
	t.expiry = time.AfterFunc(keep, func() {
		defer b.background.Done()
		closeIfParked()
	})
}

// empty removes what need not wait for the next task's address.
func (t *tab) empty() error {
	ctx, cancel := context.WithTimeout(context.Background(), responsive)
	defer cancel()
	switch {
	case t.kind.sandbox && t.kind.identity.key.guest:
		cookies := t.clearCookies() // only SellerFeeds.fetch sets any, and its requests have ended
		err := t.renewSandbox(ctx)
		_, cookiesErr := cookies.Wait(ctx)
		return errors.Join(err, cookiesErr)
	case t.kind.sandbox:
		return t.renewSandbox(ctx)
	case t.kind.identity.key.guest:
		return t.forgetGuest(ctx)
	}
	return nil
}

// unpark returns a tab whose identity the caller must leave, or nil.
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
		b.background.Done()
	}
	return t
}

func (b *browser) closeParked(chosen func(*tab) bool) {
	for t := b.unpark(chosen); t != nil; t = b.unpark(chosen) {
		t.close()
		t.kind.identity.leave()
	}
}

// reuse returns a parked tab in which the next task, at url, finds nothing of the last; or nil. Its identity must be left.
func (b *browser) reuse(ctx context.Context, key identityKey, purpose tabPurpose, url string) *tab {
	fits := func(t *tab) bool { return t.kind.identity.key == key && t.kind.tabPurpose == purpose }
	if purpose.sandbox && b.needsSecondSandbox(fits) {
		return nil
	}
	t := b.unpark(fits)
	if t == nil {
		return nil
	}
	t.takenAt = time.Now()
	if err := t.retire(ctx, url); err != nil { // the page has moved on, or hangs
		t.close()
		t.kind.identity.leave()
		return nil
	}
	b.closePopups(t)
	t.events.Take()
	return t
}

// needsSecondSandbox reports whether quick tasks are waiting for their only sandbox to be emptied. Two take
// turns instead: one is emptied while the other works. Pages do not, since each tab would have to fill its own caches.
func (b *browser) needsSecondSandbox(fits func(*tab) bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.parked, fits)
	if i < 0 || slices.ContainsFunc(b.parked[i+1:], fits) {
		return false
	}
	return b.parked[i].quickTasks >= quickStreak && len(b.parked[i].emptied) == 0
}

func (t *tab) retire(ctx context.Context, url string) error {
	if err := <-t.emptied; err != nil {
		return err
	}
	if t.unwipeable.Load() {
		return errStaleTab
	}
	ctx, cancel := context.WithTimeout(ctx, responsive)
	defer cancel()
	switch {
	case t.kind.sandbox:
		return nil
	case t.kind.identity.key.guest:
		return devtools.Do(ctx, t.browser().conn.Root(), cdpbrowser.GetVersion, cdp.Empty{}) // a frozen browser must not cost the task its time
	}
	return t.callShim(ctx, "retire", url)
}
