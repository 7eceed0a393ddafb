package runner

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/presence"
	"github.com/feedwright/feedwright/internal/kit/repeat"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

const (
	beatInterval  = 500 * time.Millisecond
	RenewInterval = store.Lease / 6
	// liveLines is how many of a running task's latest log lines other processes see.
	liveLines = 100
)

// leases keeps this process's running tasks. It renews their leases, shows their
// progress to other processes, and ends those that are no longer wanted.
type leases struct {
	store    *store.Store
	owner    string
	presence presence.Folder

	start sync.Once
	stop  func() // set by start

	mu   sync.Mutex
	held map[string]*hold
}

// hold is one running task. Its fields are guarded by leases.mu.
type hold struct {
	leases    *leases
	id        string
	cancel    context.CancelFunc
	renewedAt time.Time
	latest    task.Outcome
	news      bool
}

func newLeases(s *store.Store, home string) *leases {
	return &leases{store: s, owner: rand.Text(), presence: presence.In(home), held: map[string]*hold{}}
}

// register returns the name under which this process may claim tasks.
func (l *leases) register() string {
	l.start.Do(func() {
		leave := l.presence.Announce(l.owner)
		ctx, cancel := context.WithCancel(context.Background())
		var beating sync.WaitGroup
		beating.Go(func() { repeat.Every(ctx, beatInterval, l.beat) })
		l.stop = func() {
			cancel()
			beating.Wait()
			leave()
		}
	})
	return l.owner
}

// close reports whether this process ever held a task.
func (l *leases) close() bool {
	l.start.Do(func() {})
	if l.stop != nil {
		l.stop()
	}
	return l.stop != nil
}

// take returns a context that ends if the task is cancelled or taken away.
func (l *leases) take(ctx context.Context, id string) (context.Context, *hold) {
	ctx, cancel := context.WithCancel(ctx)
	h := &hold{leases: l, id: id, cancel: cancel, renewedAt: l.store.Now()}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held[id] = h
	return ctx, h
}

func (h *hold) end() {
	h.cancel()
	h.leases.mu.Lock()
	defer h.leases.mu.Unlock()
	delete(h.leases.held, h.id)
}

func (h *hold) note(event executor.Event) {
	h.leases.mu.Lock()
	defer h.leases.mu.Unlock()
	h.news = true
	if event.Progress != nil {
		h.latest.Progress = event.Progress
	} else if h.latest.Logs = append(h.latest.Logs, *event.Log); len(h.latest.Logs) > liveLines {
		h.latest.Logs = h.latest.Logs[1:]
		h.latest.EarlierLogs++
	}
}

func (l *leases) holds() []*hold {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Values(l.held))
}

func (l *leases) renewAll(ctx context.Context) error {
	for _, h := range l.holds() {
		if err := l.store.RenewLease(ctx, h.id, l.owner); err != nil {
			return err
		}
	}
	return nil
}

// beat ignores the database's failures: a task goes on through an outage, and the next beat tries again.
func (l *leases) beat(ctx context.Context) {
	holds := l.holds()
	if len(holds) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, store.Lease/3)
	defer cancel()
	wanted, err := l.store.WantedTasks(ctx, l.owner)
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
	l := h.leases
	if l.store.Now().Sub(h.renewedAt) >= RenewInterval && l.store.RenewLease(ctx, h.id, l.owner) == nil {
		h.renewedAt = l.store.Now() // only beats touch it
	}
	l.mu.Lock()
	latest, news := h.latest, h.news
	h.news = false
	l.mu.Unlock()
	if news {
		_ = l.store.Update(ctx, func(tx *store.Tx) error { return tx.ShowProgress(ctx, h.id, l.owner, latest) })
	}
}
