package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts/download"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/term"
)

// addBrowserFlags adds the settings that executorConfig uses.
func addBrowserFlags(cmd *cobra.Command) {
	config.AddFlags(cmd.Flags(), "headed", "host-map", "insecure", "block", "load-timeout", "browser", "cdp-url", "no-sandbox")
	completeFlag(cmd, "block", cobra.FixedCompletions([]string{"image", "font", "media", "image,font,media"}, cobra.ShellCompDirectiveNoFileComp))
}

func (c *cli) executorConfig(cfg config.Config) executor.Config {
	return executor.Config{
		Browser: cfg.Browser, CDPURL: cfg.CDPURL, NoSandbox: cfg.NoSandbox, Headed: cfg.Headed,
		Insecure: cfg.Insecure, HostMap: cfg.HostMap, Block: cfg.Block, LoadTimeout: cfg.LoadTimeout,
		OnNotice: func(notice string) { c.stderr.Printf("%s\n", term.Dim("note: "+notice)) },
	}
}

// withExecutor lends an executor to use, and leaves no browser behind.
func (c *cli) withExecutor(settings executor.Config, use func(*executor.Executor) error) error {
	ex, err := executor.New(settings)
	if err != nil {
		return err
	}
	defer func() {
		if err := ex.Close(); err != nil {
			c.warn("closing the browser: " + err.Error())
		}
	}()
	return use(ex)
}

// withApp makes a command's RunE out of a use of the app. No browser starts unless a task runs.
func (c *cli) withApp(use func(ctx context.Context, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := config.Load(cmd.Flags())
		if err != nil {
			return err
		}
		return c.wire(cmd.Context(), wiring{cfg: cfg, executor: c.executorConfig(cfg)}, func(a *app.App) error {
			return use(cmd.Context(), a, args)
		})
	}
}

// wiring says how to put an app together.
type wiring struct {
	cfg      config.Config
	executor executor.Config
	// noHistory keeps tasks in memory only; noDatabase keeps everything there.
	noHistory, noDatabase bool
	// onTrouble, if nil, prints a warning.
	onTrouble func(error)
}

func storeConfig(cfg config.Config) store.Config {
	return store.Config{Home: cfg.Home, Database: cfg.Database, SecretKey: cfg.SecretKey}
}

func (c *cli) wire(ctx context.Context, w wiring, use func(*app.App) error) (err error) {
	parts := app.Config{
		Download: download.Client{Insecure: w.cfg.Insecure, HostMap: w.cfg.HostMap},
		Settings: runner.Settings{
			Timeout: w.cfg.Timeout, KeepFor: w.cfg.KeepFor, KeepSize: w.cfg.KeepSize, QueueLimit: w.cfg.QueueLimit, OnTrouble: w.onTrouble,
			Encoding: w.cfg.Encoding,
		},
	}
	if parts.Setup, err = setupOf(w.cfg); err != nil {
		return err
	}
	if parts.OnTrouble == nil {
		parts.OnTrouble = func(err error) { c.warn(err.Error()) }
	}
	if w.noHistory {
		if parts.History, err = store.OpenInMemory(ctx); err != nil {
			return err
		}
		defer parts.History.Close()
	} else {
		parts.Home = w.cfg.Home
	}
	if parts.Store = parts.History; !w.noDatabase {
		if parts.Store, err = store.Open(ctx, storeConfig(w.cfg)); err != nil {
			return err
		}
		defer parts.Store.Close()
	}
	return c.withExecutor(w.executor, func(ex *executor.Executor) error {
		parts.Executor = ex
		a := app.New(parts)
		defer a.Close()
		// As a database recovers when it is opened, so a command first closes the tasks of processes that were killed.
		if err := a.Runner.ReapDead(ctx); err != nil {
			parts.OnTrouble(err)
		}
		return use(a)
	})
}
