// Package app holds the use cases. Every task runs through it, whoever asked.
package app

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/download"
	"github.com/feedwright/feedwright/internal/library"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Config lists an [App]'s parts, which stay the caller's to close.
type Config struct {
	Store *store.Store
	// History holds the tasks. Default: Store.
	History  *store.Store
	Executor *executor.Executor
	Download download.Client
	// Home, if set, is a folder in which processes see at once that one of them has died.
	Home string
	// Timeout limits a task that sets no limit of its own.
	Timeout time.Duration
	// KeepFor and KeepSize bound the history. Zero sets no bound.
	KeepFor  time.Duration
	KeepSize int64
	// QueueLimit is how many tasks may wait. Zero sets no limit.
	QueueLimit int
	// OnTrouble is told of errors that have no caller to go to.
	OnTrouble func(error)
}

// App is safe for concurrent use.
type App struct {
	config         Config
	store, history *store.Store
	executor       *executor.Executor
	libraries      library.Loader
	programs       programCache
	logins         sync.Map // profiles.Store by name
	keeper         *keeper
	backlog        backlog
	endings        bell
	service        atomic.Pointer[Service]
}

// New returns an App, which must be closed.
func New(config Config) *App {
	if config.OnTrouble == nil {
		config.OnTrouble = func(error) {}
	}
	a := &App{config: config, store: config.Store, history: cmp.Or(config.History, config.Store), executor: config.Executor}
	a.libraries = library.Loader{Client: config.Download, Cache: a.store}
	a.keeper = newKeeper(a.history, config.Home)
	return a
}

// Close needs every task to have ended.
func (a *App) Close() {
	if a.keeper.close() {
		a.pruneIfDue(context.Background())
	}
}

// Failure gives any error of this package a code. One that has none is a mistake in what was asked.
func Failure(err error) *script.Error {
	if failure, ok := errors.AsType[*script.Error](err); ok {
		return failure
	}
	failure := &script.Error{Code: script.CodeInvalidInput, Message: strings.TrimSpace(err.Error())}
	if isFault(err) {
		failure.Code = task.CodeDatabaseUnavailable
	}
	return failure
}

func isFault(err error) bool {
	var fault *store.Fault
	return errors.As(err, &fault)
}
