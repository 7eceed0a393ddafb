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
	Log   *slog.Logger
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
}

// Open makes the queue's tables if it must. The queue takes no job until it is started.
func Open(ctx context.Context, s *store.Store, jobs Jobs, config Config) (*Queue, error) {
	q := &Queue{}
	driver, err := q.driver(ctx, s)
	if err == nil {
		err = s.Exclusively(ctx, func() error { return migrate(ctx, driver, config.Log) })
	}
	if err == nil {
		q.client, err = river.NewClient(driver, riverConfig(jobs, config))
	}
	if err != nil {
		q.Close()
		return nil, &store.Fault{Err: fmt.Errorf("cannot open the queue in %s: %w", s, err)}
	}
	return q, nil
}

func (q *Queue) driver(ctx context.Context, s *store.Store) (riverdriver.Driver[*sql.Tx], error) {
	db, postgres := s.Connection()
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
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

func riverConfig(jobs Jobs, config Config) *river.Config {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[taskArgs]) error { return jobs.RunQueued(ctx, job.Args.ID) }))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[deliveryArgs]) error { return jobs.Deliver(ctx, job.Args.ID) }))
	queues := map[string]river.QueueConfig{deliveryQueue: {MaxWorkers: 8}}
	if config.Concurrency > 0 {
		queues[taskQueue] = river.QueueConfig{MaxWorkers: config.Concurrency}
	}
	return &river.Config{
		Workers: workers, Queues: queues, Logger: config.Log, SoftStopTimeout: config.Drain,
		FetchCooldown: time.Millisecond, // the default allows 80 jobs a second
		// Time limits and repeats are the rows' business.
		JobTimeout: -1, MaxAttempts: 1,
		CompletedJobRetentionPeriod: time.Minute, DiscardedJobRetentionPeriod: time.Hour,
		ReindexerSchedule: river.NeverSchedule(),
	}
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

// Start takes jobs until ctx ends. Wait then returns once the running ones have ended.
func (q *Queue) Start(ctx context.Context) (wait func(), err error) {
	if err := q.client.Start(ctx); err != nil && !errors.Is(err, context.Canceled) {
		return nil, &store.Fault{Err: fmt.Errorf("cannot start the queue: %w", err)}
	}
	return func() { <-q.client.Stopped() }, nil
}

// Close needs the queue to have stopped.
func (q *Queue) Close() {
	if q.listener != nil {
		q.listener.Close()
	}
}
