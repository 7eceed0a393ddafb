package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

const (
	// standInGrace is how long running tasks get when a stand-in leaves. Clients do not wait much longer for the process.
	standInGrace   = 5 * time.Second
	standInTimeout = 10 * time.Second
)

// StandIn runs the queued tasks that it is told of, whenever no worker is there to. It does none of a service's chores.
type StandIn struct {
	runner      *Runner
	concurrency int
	wake        chan struct{}
	quit        context.CancelFunc
	interrupt   context.CancelFunc
	watching    sync.WaitGroup
	runs        sync.WaitGroup

	mu sync.Mutex
	// watched are the tasks that have not been seen to end, the oldest first.
	watched []*watchedTask
	running int
}

type watchedTask struct {
	id string
	// adopted marks a task of another process, which is not this one's to cancel.
	adopted bool
	running bool
	retryAt time.Time
}

// StartStandIn returns a stand-in, which must leave before the app is closed. The end of ctx interrupts its tasks.
func (r *Runner) StartStandIn(ctx context.Context, concurrency int) *StandIn {
	s := &StandIn{runner: r, concurrency: concurrency, wake: make(chan struct{}, 1)}
	var tasks, watch context.Context
	tasks, s.interrupt = context.WithCancel(ctx)
	watch, s.quit = context.WithCancel(ctx)
	s.watching.Go(func() {
		for failing := false; watch.Err() == nil; {
			err := s.dispatch(watch, tasks)
			if err != nil && !failing && watch.Err() == nil {
				r.config.OnTrouble(fmt.Errorf("looking for tasks to run: %w", err))
			}
			failing = err != nil
			select {
			case <-watch.Done():
			case <-s.wake:
			case <-time.After(time.Second):
			}
		}
	})
	return s
}

// Take makes the stand-in watch a task that this process has queued.
func (s *StandIn) Take(id string) { s.add(&watchedTask{id: id}) }

// Adopt does so for a task that may be another's, whose process may have been killed.
func (s *StandIn) Adopt(id string) { s.add(&watchedTask{id: id, adopted: true}) }

func (s *StandIn) add(w *watchedTask) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.watched, func(known *watchedTask) bool { return known.id == w.id }) {
		s.watched = append(s.watched, w)
		s.nudge()
	}
}

func (s *StandIn) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// idle lists the watched tasks that do not run here, and says for how many more there is room.
func (s *StandIn) idle() (watched []*watchedTask, room int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.watched {
		if !w.running && time.Now().After(w.retryAt) {
			watched = append(watched, w)
		}
	}
	return watched, s.concurrency - s.running
}

func (s *StandIn) forget(ended *watchedTask) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched = slices.DeleteFunc(s.watched, func(w *watchedTask) bool { return w == ended })
}

func (s *StandIn) dispatch(ctx, tasks context.Context) error {
	watched, room := s.idle()
	if len(watched) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, standInTimeout)
	defer cancel()
	served, err := s.runner.hasWorker(ctx)
	if err != nil {
		return err
	}
	for _, w := range watched {
		t, err := s.runner.history.TaskSummary(ctx, w.id)
		switch {
		case store.IsNotFound(err), err == nil && t.Status.Ended():
			s.forget(w)
		case err != nil, served:
			return err
		case t.Status == task.Running: // a worker may have died with it
			if err := s.runner.reapExpired(ctx, store.Scope{TaskID: w.id}); err != nil {
				return err
			}
		case room <= 0:
			return nil
		case t.Status == task.Queued && !s.runner.isPaused(ctx, t.Profile):
			room--
			s.run(tasks, w)
		}
	}
	return nil
}

func (s *StandIn) run(ctx context.Context, w *watchedTask) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.running = true
	s.running++
	s.runs.Go(func() {
		if _, err := s.runner.claimAndRun(ctx, w.id, false, nil); err != nil && ctx.Err() == nil {
			s.runner.config.OnTrouble(fmt.Errorf("starting task %s: %w", w.id, err))
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		w.running, w.retryAt = false, time.Now().Add(time.Second) // it may still be queued
		s.running--
		s.nudge()
	})
}

// Leave gives running tasks a moment, and then cancels them. Queued ones are cancelled too, unless a worker is there.
func (s *StandIn) Leave(ctx context.Context) error {
	s.quit()
	s.watching.Wait()
	defer s.interrupt()
	grace := time.AfterFunc(standInGrace, s.interrupt)
	defer grace.Stop()
	err := s.cancelQueued(ctx) // first, since the process may be killed before the grace is over
	s.runs.Wait()
	return errors.Join(err, s.cancelQueued(ctx))
}

func (s *StandIn) cancelQueued(ctx context.Context) error {
	s.mu.Lock()
	own := slices.DeleteFunc(slices.Clone(s.watched), func(w *watchedTask) bool { return w.adopted || w.running })
	s.mu.Unlock()
	if len(own) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), standInTimeout)
	defer cancel()
	if served, err := s.runner.hasWorker(ctx); served || err != nil {
		return err
	}
	for _, w := range own {
		if err := s.runner.cancelIfQueued(ctx, w.id); err != nil {
			return fmt.Errorf("task %s may still be queued, and can be cancelled by hand: %w", w.id, err)
		}
		if err := s.runner.reapExpired(ctx, store.Scope{TaskID: w.id}); err != nil {
			return err
		}
		s.forget(w)
	}
	return nil
}

func (r *Runner) hasWorker(ctx context.Context) (bool, error) {
	workers, err := r.Workers(ctx)
	return slices.ContainsFunc(workers, func(w store.Worker) bool { return w.Alive && w.Concurrency > 0 }), err
}

// isPaused may err towards false: the claim of a task has the last word.
func (r *Runner) isPaused(ctx context.Context, profile string) bool {
	if profile == "" {
		return false
	}
	stored, err := r.store.Profile(ctx, profile)
	return err == nil && stored.Paused != ""
}

// Wait is what a queued task waits for.
type Wait int

// What a queued task can wait for.
const (
	WaitsForTurn Wait = iota
	// WaitsForProfile means that the task's profile is paused.
	WaitsForProfile
	// WaitsForWorker means that no process runs tasks.
	WaitsForWorker
)

// WhyQueued says what a queued task waits for. The stand-in, if this process has one, counts as a worker.
func (r *Runner) WhyQueued(ctx context.Context, t task.Header, standIn *StandIn) (Wait, error) {
	if r.isPaused(ctx, t.Profile) {
		return WaitsForProfile, nil
	}
	served, err := r.hasWorker(ctx)
	if !served && (standIn == nil || standIn.concurrency == 0) {
		return WaitsForWorker, err
	}
	return WaitsForTurn, err
}
