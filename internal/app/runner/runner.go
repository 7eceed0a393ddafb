// Package runner takes every task from its request to its recorded end, whoever asked for it.
// Tasks, batches and leases call each other, and so stay together.
package runner

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Config lists a [Runner]'s parts and limits.
type Config struct {
	// History holds the tasks, and Store all else. They differ only for a run that is to leave no history.
	Store, History *store.Store
	Executor       *executor.Executor
	Scripts        *scripts.Manager
	Logins         *logins.Manager
	Settings
}

// Settings are those of a runner that users choose.
type Settings struct {
	// Setup is stored with this process's batches, and with the tasks of [Runner.Run].
	Setup task.Setup
	// Home, if set, is a folder in which processes see at once that one of them has died.
	Home string
	// Timeout limits a task that sets no limit of its own.
	Timeout time.Duration
	// KeepFor and KeepSize bound the history. Zero sets no bound.
	KeepFor  time.Duration
	KeepSize int64
	// QueueLimit is how many tasks may wait. Zero sets no limit.
	QueueLimit int
	// Encoding is that of a batch's text file, unless its request names one.
	Encoding string
	// OnTrouble is told of errors that have no caller to go to.
	OnTrouble func(error)
}

// Runner is safe for concurrent use.
type Runner struct {
	config         Settings
	store, history *store.Store
	executor       *executor.Executor
	scripts        *scripts.Manager
	logins         *logins.Manager
	leases         *leases
	backlog        backlog
	endSignal      endSignal
	// toldOfOutage is when the user was last told that work waits for the database, in Unix seconds.
	toldOfOutage atomic.Int64
	dispatcher   atomic.Pointer[dispatcher]
}

// New returns a runner, which must be closed.
func New(config Config) *Runner {
	if config.OnTrouble == nil {
		config.OnTrouble = func(error) {}
	}
	return &Runner{
		config: config.Settings, store: config.Store, history: config.History, executor: config.Executor,
		scripts: config.Scripts, logins: config.Logins, leases: newLeases(config.History, config.Home),
	}
}

// Register announces this process to the others, and returns the name under which it holds tasks.
func (r *Runner) Register() string { return r.leases.register() }

// Close needs every task to have ended.
func (r *Runner) Close() {
	if r.leases.close() {
		r.PruneIfDue(context.Background())
	}
}
