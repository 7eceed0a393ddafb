package app

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/presence"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

const (
	beatInterval  = 500 * time.Millisecond
	renewInterval = store.Lease / 6
	// liveLines is how many of a running task's latest log lines other processes see.
	liveLines = 100
)

// keeper is this process's hold on its running tasks. It renews their leases, shows their
// progress to other processes, and ends those that are no longer wanted.
type keeper struct {
	store    *store.Store
	owner    string
	presence presence.Folder

	start sync.Once
	stop  func() // set by start

	mu   sync.Mutex
	held map[string]*hold
}

// hold is one running task. Its fields are guarded by keeper.mu.
type hold struct {
	keeper    *keeper
	id        string
	cancel    context.CancelFunc
	renewedAt time.Time
	latest    task.Outcome
	news      bool
}

func newKeeper(s *store.Store, home string) *keeper {
	return &keeper{store: s, owner: rand.Text(), presence: presence.In(home), held: map[string]*hold{}}
}

// enrol returns the name under which this process may claim tasks.
func (k *keeper) enrol() string {
	k.start.Do(func() {
		leave := k.presence.Announce(k.owner)
		ctx, cancel := context.WithCancel(context.Background())
		var beating sync.WaitGroup
		beating.Go(func() { every(ctx, beatInterval, k.beat) })
		k.stop = func() {
			cancel()
			beating.Wait()
			leave()
		}
	})
	return k.owner
}

// close reports whether this process ever held a task.
func (k *keeper) close() bool {
	k.start.Do(func() {})
	if k.stop != nil {
		k.stop()
	}
	return k.stop != nil
}

// hold returns a context that ends if the task is cancelled or taken away.
func (k *keeper) hold(ctx context.Context, id string) (context.Context, *hold) {
	ctx, cancel := context.WithCancel(ctx)
	h := &hold{keeper: k, id: id, cancel: cancel, renewedAt: time.Now()}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.held[id] = h
	return ctx, h
}

func (h *hold) release() {
	h.cancel()
	h.keeper.mu.Lock()
	defer h.keeper.mu.Unlock()
	delete(h.keeper.held, h.id)
}

func (h *hold) note(event executor.Event) {
	h.keeper.mu.Lock()
	defer h.keeper.mu.Unlock()
	h.news = true
	if event.Progress != nil {
		h.latest.Progress = event.Progress
	} else if h.latest.Logs = append(h.latest.Logs, *event.Log); len(h.latest.Logs) > liveLines {
		h.latest.Logs = h.latest.Logs[1:]
		h.latest.EarlierLogs++
	}
}

func (k *keeper) holds() []*hold {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Collect(maps.Values(k.held))
}

func (k *keeper) renewAll(ctx context.Context) error {
	for _, h := range k.holds() {
		if err := k.store.RenewLease(ctx, h.id, k.owner); err != nil {
			return err
		}
	}
	return nil
}

// beat ignores the database's failures: a task goes on through an outage, and the next beat tries again.
func (k *keeper) beat(ctx context.Context) {
	holds := k.holds()
	if len(holds) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, store.Lease/3)
	defer cancel()
	wanted, err := k.store.WantedTasks(ctx, k.owner)
	if err != nil {
		return
	}
	for _, h := range holds {
		if !slices.Contains(wanted, h.id) {
			h.cancel()
		}
		h.refresh(ctx)
	}
}

func (h *hold) refresh(ctx context.Context) {
	k := h.keeper
	if time.Since(h.renewedAt) >= renewInterval && k.store.RenewLease(ctx, h.id, k.owner) == nil {
		h.renewedAt = time.Now() // only beats touch it
	}
	k.mu.Lock()
	latest, news := h.latest, h.news
	h.news = false
	k.mu.Unlock()
	if news {
		_ = k.store.Update(ctx, func(tx *store.Tx) error { return tx.ShowProgress(ctx, h.id, k.owner, latest) })
	}
}

// every calls work at each interval, until ctx ends.
func every(ctx context.Context, interval time.Duration, work func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			work(ctx)
		}
	}
}
