// Package executor runs a script's calls in Chrome.
//
// An [Executor] keeps one browser, and starts it again when it crashes, has run many tasks or
// has been idle. It calls a handler at most once for each [Executor.Run].
package executor

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// Executor runs tasks. It is safe for concurrent use.
type Executor struct {
	config     Config
	supervisor *supervisor

	mu      sync.Mutex
	life    context.Context // ends with Close, and belongs to no one call
	end     context.CancelCauseFunc
	running sync.WaitGroup
}

var errClosed = fmt.Errorf("the executor is closed: %w", context.Canceled)

// New returns an executor, which must be closed. It starts no browser yet.
func New(config Config) (*Executor, error) {
	config, err := config.checked()
	if err != nil {
		return nil, refusal.Mark(err)
	}
	e := &Executor{config: config, supervisor: newSupervisor(config)}
	e.life, e.end = context.WithCancelCause(context.Background())
	return e, nil
}

// Close cancels running tasks, ends the browser and removes its files. A browser that was
// already running loses only the tabs that were opened in it.
func (e *Executor) Close() error {
	e.mu.Lock()
	e.end(errClosed)
	e.mu.Unlock()
	e.running.Wait()
	e.supervisor.close()
	return nil
}

// enter returns a context that Close cancels. Close waits until leave is called.
func (e *Executor) enter(ctx context.Context) (_ context.Context, leave func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.life.Err() != nil {
		cancel(errClosed)
		return ctx, func() {}
	}
	e.running.Add(1)
	stop := context.AfterFunc(e.life, func() { cancel(errClosed) })
	return ctx, func() {
		stop()
		cancel(nil)
		e.running.Done()
	}
}

// Start starts the browser now, or reaches the running one, and describes it. Run does so by itself.
func (e *Executor) Start(ctx context.Context) (info BrowserInfo, err error) {
	ctx, leave := e.enter(ctx)
	defer leave()
	err = e.supervisor.withBrowser(ctx, func(b *browser) error {
		info = b.info
		return nil
	})
	return info, err
}

// Check is like [Executor.Start], but does not keep a browser that it had to start.
func (e *Executor) Check(ctx context.Context) error {
	ctx, leave := e.enter(ctx)
	defer leave()
	return e.supervisor.check(ctx)
}

// LastStart describes the browser that was last started or reached, or says why the last
// attempt failed. Before the first attempt, both results are zero.
func (e *Executor) LastStart() (BrowserInfo, error) { return e.supervisor.lastStart() }

// Run runs one task. The result is never nil: a failed task has logs and evidence too.
// The error is a [*script.Error], or wraps [context.Canceled] if ctx was cancelled or the executor closed.
func (e *Executor) Run(ctx context.Context, call *script.Call, options Options) (*Result, error) {
	options.TaskID = cmp.Or(options.TaskID, rand.Text())
	options.Source = cmp.Or(options.Source, "manual")
	options.FileName = cmp.Or(options.FileName, "script.user.js")
	options.Timeout = cmp.Or(options.Timeout, 5*time.Minute)
	t := newTask(&e.config, call, options)
	if err := t.options.check(call.Script); err != nil {
		return t.conclude(err)
	}
	t.program = t.options.program(call.Script)

	ctx, leave := e.enter(ctx)
	defer leave()
	ctx, cancel := context.WithTimeoutCause(ctx, options.Timeout, errTaskTimeout)
	defer cancel()
	if call.Script.KeepsValues() {
		t.values = newValueKeeper(ctx, options.Values)
	}
	sleep := watchForSleep()
	defer sleep.stop()
	attempt := func(b *browser) error { return t.attempt(ctx, b) }
	err := e.supervisor.withBrowser(ctx, attempt)
	if !t.injected && ctx.Err() == nil && (isLoss(err) || errors.Is(err, errStaleTab)) {
		t.freshTab = true
		err = e.supervisor.withBrowser(ctx, attempt)
	}
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		err = cancellation(ctx)
	} else if err != nil && !t.injected {
		t.result.Setback = setback(err, sleep.happened())
	}
	return t.conclude(t.endValues(err))
}

func cancellation(ctx context.Context) error {
	cause := context.Cause(ctx)
	if errors.Is(cause, context.Canceled) {
		return cause
	}
	return fmt.Errorf("%w: %s", context.Canceled, cause.Error())
}
