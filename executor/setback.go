package executor

import (
	"errors"
	"sync"
	"time"
)

// ErrConnectionPaused is the [Result.Setback] of a task whose page was loading while the machine slept or changed its network.
var ErrConnectionPaused = errors.New("the machine was asleep, or changed its network, while the page was loading")

// storeError is an error of a profile's store.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

// setback returns what kept a task from its script, if that was neither the script nor the site.
func setback(err error, slept bool) error {
	if failed, ok := errors.AsType[storeError](err); ok {
		return failed.error
	}
	if slept || errors.Is(err, ErrConnectionPaused) {
		return ErrConnectionPaused
	}
	return nil
}

// sleepGap is the shortest time without a tick that means sleep, and not a busy machine.
const sleepGap = 4 * time.Second

// sleepWatch notices that the process did not run for a while. It reads the wall clock,
// since the monotonic one stands still during sleep on Linux and macOS.
type sleepWatch struct {
	mu       sync.Mutex
	timer    *time.Timer
	tickedAt time.Time
	slept    bool
}

func watchForSleep() *sleepWatch {
	w := &sleepWatch{tickedAt: time.Now().Round(0)}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(time.Second, func() { w.happened() })
	return w
}

// happened reports whether the machine has slept so far. Each call is a tick.
func (w *sleepWatch) happened() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now().Round(0)
	w.slept, w.tickedAt = w.slept || now.Sub(w.tickedAt) > sleepGap, now
	if w.timer != nil {
		w.timer.Reset(time.Second)
	}
	return w.slept
}

func (w *sleepWatch) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
}
