// Package app puts the use cases together, and lists the chores of a service. The use cases
// themselves are in its subpackages.
package app

import (
	"cmp"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/app/scripts/download"
	"github.com/feedwright/feedwright/internal/app/sessions"
	"github.com/feedwright/feedwright/internal/store"
)

// Config lists an [App]'s parts, which stay the caller's to close.
type Config struct {
	Store *store.Store
	// History holds the tasks. Default: Store.
	History  *store.Store
	Executor *executor.Executor
	Download download.Client
	runner.Settings
}

// App is what a front end calls. It is safe for concurrent use.
type App struct {
	Scripts    *scripts.Manager
	Presets    *presets.Manager
	Logins     *logins.Manager
	Runner     *runner.Runner
	Batches    *runner.Batches
	Schedules  *schedules.Manager
	Channels   *channels.Manager
	Publishing *publishing.Manager
	Authoring  *authoring.Manager
	Sessions   *sessions.Manager

	store    *store.Store
	executor *executor.Executor
}

// New returns an App, which must be closed.
func New(config Config) *App {
	s, history := config.Store, cmp.Or(config.History, config.Store)
	a := &App{store: s, executor: config.Executor, Scripts: scripts.New(s, history, config.Download), Logins: logins.New(s, config.Executor)}
	a.Presets = presets.New(s, a.Scripts)
	a.Runner = runner.New(runner.Config{Store: s, History: history, Executor: config.Executor, Scripts: a.Scripts, Logins: a.Logins, Settings: config.Settings})
	a.Batches = runner.NewBatches(a.Runner)
	a.Schedules = schedules.New(s, a.Scripts, a.Runner)
	a.Channels = channels.New(s, a.Scripts, a.Runner, a.Batches)
	a.Publishing = publishing.New(s, a.Scripts, a.Runner)
	a.Authoring = authoring.New(a.Scripts, a.Runner)
	a.Sessions = sessions.New(s)
	return a
}

// Close needs every task to have ended.
func (a *App) Close() { a.Runner.Close() }
