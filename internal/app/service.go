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

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/worker"
	"github.com/feedwright/feedwright/script"
)

const (
	tickInterval = 500 * time.Millisecond
	// outageGrace lets the others renew their leases after the database has been away, before any is given up.
	outageGrace = 5 * time.Second
)

// ServiceConfig configures a [Service].
type ServiceConfig struct {
	// Kind, Version and Browser describe this process in the list of workers. Browser may be nil.
	Kind, Version string
	Browser       func() string
	// Concurrency is how many tasks run at once in this process, and SiteLimit how many of one
	// site and profile do in all processes together.
	Concurrency, SiteLimit int
	// Drain is how long running tasks get to finish when the service stops.
	Drain time.Duration
	// LeaveWithoutBrowser makes the service stop when it cannot start a browser, and leave the
	// task to another. Otherwise the task fails.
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
	queue  *worker.Queue
	stop   context.CancelCauseFunc
	done   chan struct{}
	err    error

	// contactSince is when the database last came within reach, and tickedAt when it last was, in Unix milliseconds.
	contactSince, tickedAt atomic.Int64
	stopping               atomic.Bool
}

// StartService works the queue until ctx ends, and then lets running tasks finish. An app starts at most one.
func (a *App) StartService(ctx context.Context, config ServiceConfig) (*Service, error) {
	if _, err := a.store.Vault(ctx); err != nil {
		return nil, err
	}
	s := &Service{app: a, config: config, done: make(chan struct{})}
	var err error
	s.queue, err = worker.Open(ctx, a.store, a, worker.Config{Concurrency: config.Concurrency, Drain: config.Drain, Log: slog.New(queueLog{config.Log.Handler(), s})})
	if err != nil {
		return nil, err
	}
	ctx, s.stop = context.WithCancelCause(ctx)
	a.keeper.enrol()
	s.contactSince.Store(time.Now().UnixMilli())
	s.tickedAt.Store(time.Now().UnixMilli())
	a.service.Store(s)
	var drained func()
	if err = s.heartbeat(ctx); err == nil {
		drained, err = s.queue.Start(ctx)
	}
	if err != nil {
		a.service.Store(nil)
		s.stop(err)
		s.queue.Close()
		return nil, err
	}
	go s.run(ctx, drained)
	return s, nil
}

func (s *Service) run(ctx context.Context, drained func()) {
	defer close(s.done)
	calm, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	var chores sync.WaitGroup
	chores.Go(func() { every(ctx, tickInterval, s.tick) })
	chores.Go(func() { every(ctx, time.Minute, s.app.pruneIfDue) })
	chores.Go(func() { every(calm, renewInterval, func(ctx context.Context) { _ = s.heartbeat(ctx) }) }) // tick reports outages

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

	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_ = s.app.store.RemoveWorker(leaving, s.app.keeper.owner) // else it is listed as silent for an hour
}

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
	if s.contactSince.Load() == 0 || time.Since(time.UnixMilli(s.tickedAt.Load())) > store.Lease {
		return errors.New("the database does not answer")
	}
	return nil
}

func (s *Service) heartbeat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, store.Lease/3)
	defer cancel()
	host, _ := os.Hostname()
	var browser string
	if s.config.Browser != nil {
		browser = s.config.Browser()
	}
	return s.app.store.SaveWorker(ctx, store.Worker{
		ID: s.app.keeper.owner, Kind: s.config.Kind, Host: host, PID: os.Getpid(),
		Version: s.config.Version, Browser: browser, Concurrency: s.config.Concurrency,
	})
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
	if last := s.tickedAt.Swap(time.Now().UnixMilli()); s.contactSince.Load() == 0 || time.Since(time.UnixMilli(last)) > store.Lease/2 {
		s.contactSince.Store(time.Now().UnixMilli())
		s.config.Log.Info("the database answers again")
	}
	for _, chore := range []func(context.Context) error{
		a.reap,
		s.fireSchedules,
		s.advanceBatches,
		a.store.ForgetLostJobs,
		s.releaseLanes,
		s.moveDeliveries,
	} {
		if err := chore(limited); err != nil && ctx.Err() == nil {
			s.config.Log.Error("a chore failed, and will be tried again", "error", err)
		}
	}
}

// trustsLeases reports whether a lease that has run out means a dead process, and not an outage.
func (s *Service) trustsLeases() bool {
	since := s.contactSince.Load()
	return since != 0 && time.Since(time.UnixMilli(since)) > outageGrace && time.Since(time.UnixMilli(s.tickedAt.Load())) < outageGrace
}

func (s *Service) advanceBatches(ctx context.Context) error {
	batches, err := s.app.store.ServicedBatches(ctx)
	for _, b := range batches {
		err = errors.Join(err, s.app.advanceBatch(ctx, b.ID))
	}
	return err
}

func (s *Service) releaseLanes(ctx context.Context) error {
	lanes, err := s.app.store.OpenLanes(ctx, s.config.SiteLimit)
	for _, lane := range lanes {
		err = errors.Join(err, s.app.store.Update(ctx, func(tx *store.Tx) error { return s.app.release(ctx, tx, lane) }))
	}
	return err
}

// givesBack reports whether a task that never began is better left to another process.
func (s *Service) givesBack(report *task.Report) bool {
	if report.Error != nil && report.Error.Code == script.CodeBrowserUnavailable && s.config.LeaveWithoutBrowser {
		s.stop(report.Error)
		return true
	}
	return report.Status == task.Cancelled // by the end of the drain; the user's own cancel is not given back
}

func (s *Service) ended(ctx context.Context, report *task.Report) {
	summary := report.Summary()
	s.config.Log.Info(fmt.Sprint("task ", report.Status), "task", report.TaskID, "script", report.Script, "source", report.Source,
		"durationMs", report.DurationMs, "error", summary.ErrorCode)
	if s.config.OnEnd != nil {
		s.config.OnEnd(summary)
	}
	if report.BatchID != "" {
		_ = s.app.advanceBatch(ctx, report.BatchID) // the next tick would too, later
	}
}

// Workers lists the processes that serve the queue.
func (a *App) Workers(ctx context.Context) ([]store.Worker, error) {
	workers, err := a.store.Workers(ctx)
	for i, w := range workers {
		workers[i].Alive = w.Alive && !a.keeper.presence.Died(w.ID)
	}
	return workers, err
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
