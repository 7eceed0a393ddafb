package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/repeat"
	"github.com/feedwright/feedwright/internal/queue"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const (
	tickInterval = 500 * time.Millisecond
	// loginCheckInterval is how often a service looks for logins that are due for a check.
	loginCheckInterval = 2 * time.Second
	// scheduleTimeLimit is many times what the longest sheet takes. It ends a wait for a database that hangs.
	scheduleTimeLimit = 3 * time.Minute
	// outageGrace lets the others renew their leases after the database has been away, before any is given up.
	outageGrace = 5 * time.Second
)

// ServiceConfig configures a [Service].
type ServiceConfig struct {
	// Kind and Version describe this process in the list of workers.
	Kind, Version string
	// WatchBrowser makes the service try its browser, and report whether it starts.
	WatchBrowser bool
	// Concurrency is how many tasks run at once in this process, and SiteLimit how many of one
	// site and profile do in all processes together.
	Concurrency, SiteLimit int
	// Drain is how long running tasks get to finish when the service stops.
	Drain time.Duration
	// CutDrain, if it is closed, ends that time early.
	CutDrain <-chan struct{}
	// LeaveWithoutBrowser makes the service refuse to start without a browser. If it loses
	// that later, it stops and leaves the task to another. Otherwise the task fails.
	LeaveWithoutBrowser bool
	Log                 *slog.Logger
	// OnEnd, if set, is told of each task that this process has run.
	OnEnd func(task.Summary)
}

// Service is the part of a process that works the queue. Every service also does the chores
// that keep schedules, batches and notifications moving, so none is special.
type Service struct {
	app    *App
	config ServiceConfig
	queue  *queue.Queue
	// id is the name under which this process holds tasks.
	id   string
	stop context.CancelCauseFunc
	done chan struct{}
	err  error
	// unwritable is what the last beat found.
	unwritable bool
	browser    browserWatch

	// contactSince is when the database last came within reach, and tickedAt when it last was, in Unix milliseconds.
	contactSince, tickedAt atomic.Int64
	stopping               atomic.Bool
}

// StartService works the queue until ctx ends, and then lets running tasks finish. An app has at most one.
func StartService(ctx context.Context, a *App, config ServiceConfig) (*Service, error) {
	if _, err := a.store.Vault(ctx); err != nil {
		return nil, err
	}
	if config.LeaveWithoutBrowser {
		if err := a.executor.Check(ctx); err != nil {
			return nil, err
		}
	}
	s := &Service{app: a, config: config, done: make(chan struct{})}
	var err error
	s.queue, err = queue.Open(ctx, a.store, s, queue.Config{
		Concurrency: config.Concurrency, Drain: config.Drain, CutDrain: config.CutDrain,
		Log: slog.New(queueLog{config.Log.Handler(), s}),
	})
	if err != nil {
		return nil, err
	}
	ctx, s.stop = context.WithCancelCause(ctx)
	s.id = a.Runner.Register()
	s.contactSince.Store(s.now().UnixMilli())
	s.tickedAt.Store(s.now().UnixMilli())
	a.Runner.UseQueue(s.queue, config.SiteLimit)
	drained, err := s.start(ctx)
	if err != nil {
		a.Runner.UseQueue(nil, 0)
		s.stop(err)
		s.queue.Close()
		return nil, err
	}
	go s.run(ctx, drained)
	return s, nil
}

func (s *Service) start(ctx context.Context) (drained func(), err error) {
	if err := s.heartbeat(ctx); err != nil {
		return nil, err
	}
	return s.queue.Start(ctx)
}

func (s *Service) run(ctx context.Context, drained func()) {
	defer close(s.done)
	detached, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	var chores sync.WaitGroup
	chores.Go(func() { repeat.Every(ctx, tickInterval, s.tick) })
	chores.Go(func() { repeat.Every(ctx, tickInterval, s.tendSchedules) })
	chores.Go(func() { repeat.Every(ctx, time.Minute, s.app.Runner.PruneIfDue) })
	chores.Go(func() { repeat.Every(detached, runner.RenewInterval, s.beat) })
	if s.config.WatchBrowser {
		chores.Go(func() {
			s.watchBrowser(ctx)
			repeat.Every(ctx, tickInterval, s.watchBrowser)
		})
	}
	if s.config.Concurrency > 0 { // a process that runs no tasks may have no browser
		chores.Go(func() { repeat.Every(ctx, loginCheckInterval, s.checkLogins) })
	}

	<-ctx.Done()
	s.stopping.Store(true)
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		s.err = cause
	}
	s.config.Log.Info("stopping: running tasks may finish; a second signal stops at once", "drain", s.config.Drain.String())
	drained()
	stopBeating()
	chores.Wait()
	s.queue.Close()

	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = s.app.store.RemoveWorker(leaving, s.id) // else it is listed as silent for an hour
}

func (s *Service) now() time.Time { return s.app.store.Now() }

func (s *Service) since(unixMilli int64) time.Duration { return s.now().Sub(time.UnixMilli(unixMilli)) }

// Wait returns when the service has stopped, with the reason if it stopped by itself.
func (s *Service) Wait() error {
	<-s.done
	return s.err
}

// Ready says why the service cannot do its work now, or is nil.
func (s *Service) Ready() error {
	if s.stopping.Load() {
		return errors.New("it is stopping")
	}
	if s.contactSince.Load() == 0 || s.since(s.tickedAt.Load()) > store.Lease {
		return errors.New("the database does not answer")
	}
	if s.app.store.Unwritable() != nil { // the log has the cause; anyone may ask this
		return errors.New("the database cannot be written to: its disk may be full")
	}
	if s.describe().FailsTasks() {
		return errors.New("the browser does not start, so tasks fail: the log says why")
	}
	return nil
}

// beat logs a disk that takes no writes. An outage is for tick to report.
func (s *Service) beat(ctx context.Context) {
	_ = s.heartbeat(ctx)
	err := s.app.store.Unwritable()
	if err != nil && !s.unwritable {
		s.config.Log.Error("the database cannot be written to: its disk may be full", "error", err)
	}
	s.unwritable = err != nil
}

func (s *Service) heartbeat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, store.Lease/3)
	defer cancel()
	return s.app.store.SaveWorker(ctx, s.describe())
}

// describe returns this process's entry in the list of workers.
func (s *Service) describe() store.Worker {
	host, _ := os.Hostname()
	browser := s.browserState()
	return store.Worker{
		ID: s.id, Kind: s.config.Kind, Host: host, PID: os.Getpid(), Version: s.config.Version,
		Browser: browser.product, BrowserError: browser.failure, Concurrency: s.config.Concurrency, Alive: true,
	}
}

// tick does whatever has become due, or was left by a process that is no service.
func (s *Service) tick(ctx context.Context) {
	a := s.app
	limited, cancel := context.WithTimeout(ctx, store.Lease/2)
	defer cancel()
	if err := a.store.Ping(limited); err != nil {
		if ctx.Err() == nil && s.contactSince.Swap(0) != 0 {
			s.config.Log.Error("the database does not answer; running tasks go on", "error", err)
		}
		return
	}
	// A long gap means that this process, or the whole machine, was asleep.
	if last := s.tickedAt.Swap(s.now().UnixMilli()); s.contactSince.Load() == 0 || s.since(last) > store.Lease/2 {
		s.contactSince.Store(s.now().UnixMilli())
		s.config.Log.Info("the database answers again")
	}
	for _, chore := range []func(context.Context) error{
		s.reap,
		a.Batches.AdvanceAll,
		s.queue.ForgetLostJobs,
		a.Runner.DispatchAll,
		a.store.RecoverDeliveries,
		func(ctx context.Context) error { return a.Channels.Dispatch(ctx, s.queue) },
	} {
		s.logFailure(ctx, chore(limited))
	}
}

func (s *Service) logFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.config.Log.Error("a chore failed, and will be tried again", "error", err)
	}
}

// tendSchedules may read or compare 100,000 rows, and so is no part of a tick. An outage is for tick to report.
func (s *Service) tendSchedules(ctx context.Context) {
	if s.contactSince.Load() == 0 {
		return
	}
	limited, cancel := context.WithTimeout(ctx, scheduleTimeLimit)
	defer cancel()
	s.logFailure(ctx, s.app.Schedules.CompareEnded(limited))
	s.logFailure(ctx, s.app.Schedules.FireDue(limited, s.now().UTC().Truncate(time.Millisecond)))
}

// checkLogins waits for sites, and so is no part of a tick. An outage is for tick to report.
func (s *Service) checkLogins(ctx context.Context) {
	if s.contactSince.Load() == 0 {
		return
	}
	s.logFailure(ctx, s.app.Logins.CheckDue(ctx))
}

func (s *Service) reap(ctx context.Context) error {
	if s.trustsLeases() {
		return s.app.Runner.ReapSilent(ctx)
	}
	return s.app.Runner.ReapDead(ctx)
}

// trustsLeases reports whether a lease that has run out means a dead process, and not an outage.
func (s *Service) trustsLeases() bool {
	since := s.contactSince.Load()
	return since != 0 && s.since(since) > outageGrace && s.since(s.tickedAt.Load()) < outageGrace
}

// givesBack reports whether a task that never began is better left to another process.
func (s *Service) givesBack(report *task.Report) bool {
	if report.Error != nil && report.Error.Code == script.CodeBrowserUnavailable && s.config.LeaveWithoutBrowser {
		s.stop(report.Error)
		return true
	}
	return report.Status == task.Cancelled // by the end of the drain; the user's own cancel is not given back
}

// RunQueued implements [queue.Jobs].
func (s *Service) RunQueued(ctx context.Context, id string) error {
	report, err := s.app.Runner.RunQueued(ctx, id, s.givesBack)
	if report == nil || !report.Status.Ended() {
		return err
	}
	summary := report.Summary()
	s.config.Log.Info(fmt.Sprint("task ", report.Status), "task", report.TaskID, "script", report.Script, "source", report.Source,
		"durationMs", report.DurationMs, "error", summary.ErrorCode)
	if s.config.OnEnd != nil {
		s.config.OnEnd(summary)
	}
	if report.BatchID != "" {
		_ = s.app.Batches.Advance(ctx, report.BatchID) // the next tick would too, later
	}
	return nil
}

// Deliver implements [queue.Jobs].
func (s *Service) Deliver(ctx context.Context, id string) error {
	failed, err := s.app.Channels.Deliver(ctx, id)
	if err != nil || s.stopping.Load() {
		return err
	}
	if failed != nil {
		s.config.Log.Warn("a notification was not delivered", "delivery", failed.ID, "channel", failed.Channel, "state", failed.State, "attempts", failed.Attempts, "error", failed.Error)
	}
	_ = s.app.Channels.Dispatch(ctx, s.queue) // the next tick would too, later
	return nil
}

// queueLog keeps the queue library's running commentary out of the log, and its several errors a
// second during an outage, which tick reports once.
type queueLog struct {
	slog.Handler
	service *Service
}

func (h queueLog) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.service.contactSince.Load() != 0 && h.Handler.Enabled(ctx, level)
}
