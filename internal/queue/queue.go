// Package queue carries ids to processes that have a free slot, by way of River.
//
// A job says only "look at this row". The row is the truth: its reader claims it by compare-and-set,
// so a job that comes twice does no harm, and one that is lost is sent again.
package queue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/feedwright/feedwright/internal/store"
)

// Jobs does the work. An error leaves the row as it was.
type Jobs interface {
	RunQueued(ctx context.Context, taskID string) error
	Deliver(ctx context.Context, deliveryID string) error
}

// Config configures a [Queue].
type Config struct {
	// Concurrency is how many tasks run at once in this process. With zero, it only adds them.
	Concurrency int
	// Drain is how long running jobs get to finish once the queue is stopping.
	Drain time.Duration
	// CutDrain, if it is closed, cancels the running jobs before that time is over.
	CutDrain <-chan struct{}
	Log      *slog.Logger
}

const (
	taskQueue     = "tasks"
	deliveryQueue = "deliveries"
)

type taskArgs struct {
	ID string `json:"id"`
}

func (taskArgs) Kind() string { return "task" }

type deliveryArgs struct {
	ID string `json:"id"`
}

func (deliveryArgs) Kind() string { return "delivery" }

// Queue is one process's connection to the queue.
type Queue struct {
	client   *river.Client[*sql.Tx]
	listener *pgxpool.Pool
	store    *store.Store
	jobs     Jobs
	cutDrain <-chan struct{}
	// working counts the jobs that run in this process.
	working atomic.Int64

	// forgetting guards lost and orphans.
	forgetting    sync.Mutex
	lost, orphans suspects
}

// Open makes the queue's tables if it must. The queue takes no job until it is started.
func Open(ctx context.Context, s *store.Store, jobs Jobs, config Config) (*Queue, error) {
	q := &Queue{store: s, jobs: jobs, cutDrain: config.CutDrain}
	if err := q.connect(ctx, config); err != nil {
		q.Close()
		return nil, &store.Fault{Err: fmt.Errorf("cannot open the queue in %s: %w", s, err)}
	}
	return q, nil
}

func (q *Queue) connect(ctx context.Context, config Config) error {
	driver, err := q.driver(ctx)
	if err != nil {
		return err
	}
	if err := q.store.Exclusively(ctx, func() error { return migrate(ctx, driver, config.Log) }); err != nil {
		return err
	}
	q.client, err = river.NewClient(driver, q.riverConfig(config))
	return err
}

func (q *Queue) driver(ctx context.Context) (riverdriver.Driver[*sql.Tx], error) {
	db, postgres := q.store.Connection()
	if postgres == nil {
		return riversqlite.New(db), nil
	}
	config, err := pgxpool.ParseConfig(postgres.ConnString())
	if err != nil {
		return nil, err
	}
	config.MaxConns, config.ConnConfig = 1, postgres.Copy()
	if q.listener, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	return riverdatabasesql.NewWithPgxListener(db, q.listener), nil
}

func migrate(ctx context.Context, driver riverdriver.Driver[*sql.Tx], log *slog.Logger) error {
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: log})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func (q *Queue) riverConfig(config Config) *river.Config {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[taskArgs]) error {
		return q.work(ctx, q.jobs.RunQueued, job.Args.ID)
	}))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[deliveryArgs]) error {
		return q.work(ctx, q.jobs.Deliver, job.Args.ID)
	}))
	queues := map[string]river.QueueConfig{deliveryQueue: {MaxWorkers: 8}}
	if config.Concurrency > 0 {
		queues[taskQueue] = river.QueueConfig{MaxWorkers: config.Concurrency}
	}
	return &river.Config{
		Workers: workers, Queues: queues, Logger: config.Log, SoftStopTimeout: config.Drain,
		FetchCooldown: time.Millisecond, // the default allows 80 jobs a second
		// Time limits and repeats are the rows' business. Without a limit River rescues no job, so ForgetLostJobs does.
		JobTimeout: -1, MaxAttempts: 1,
		CompletedJobRetentionPeriod: time.Minute, DiscardedJobRetentionPeriod: time.Hour,
		ReindexerSchedule: river.NeverSchedule(),
	}
}

func (q *Queue) work(ctx context.Context, do func(context.Context, string) error, id string) error {
	q.working.Add(1)
	defer q.working.Add(-1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-q.cutDrain:
			cancel()
		case <-ctx.Done():
		}
	}()
	return do(ctx, id)
}

// AddTask adds a job, and returns its id. Urgent ones go first.
func (q *Queue) AddTask(ctx context.Context, tx *store.Tx, id string, urgent bool) (int64, error) {
	options := &river.InsertOpts{Queue: taskQueue, Priority: 2}
	if urgent {
		options.Priority = 1
	}
	return q.add(ctx, tx, taskArgs{id}, options)
}

// AddDelivery adds a job, and returns its id.
func (q *Queue) AddDelivery(ctx context.Context, tx *store.Tx, id string) (int64, error) {
	return q.add(ctx, tx, deliveryArgs{id}, &river.InsertOpts{Queue: deliveryQueue})
}

func (q *Queue) add(ctx context.Context, tx *store.Tx, args river.JobArgs, options *river.InsertOpts) (int64, error) {
	added, err := q.client.InsertTx(ctx, tx.SQL, args, options)
	if err != nil {
		return 0, &store.Fault{Err: fmt.Errorf("cannot add to the queue: %w", err)}
	}
	return added.Job.ID, nil
}

// Start takes jobs until ctx ends. Call wait after that: it returns once the running ones have ended.
func (q *Queue) Start(ctx context.Context) (wait func(), err error) {
	if err := q.client.Start(ctx); err != nil && !errors.Is(err, context.Canceled) {
		return nil, &store.Fault{Err: fmt.Errorf("cannot start the queue: %w", err)}
	}
	return q.wait, nil
}

// wait gives up on River a few seconds after the last job, since a database that hangs can keep it from stopping.
func (q *Queue) wait() {
	const step, patience = 100 * time.Millisecond, 3 * time.Second
	for idle := time.Duration(0); idle < patience; idle += step {
		select {
		case <-q.client.Stopped():
			return
		case <-time.After(step):
		}
		if q.working.Load() > 0 {
			idle = 0
		}
	}
}

// Close needs the queue to have stopped.
func (q *Queue) Close() {
	if q.listener == nil {
		return
	}
	closed := make(chan struct{})
	go func() {
		q.listener.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(time.Second): // the pool waits for its connection, which may hang
	}
}
