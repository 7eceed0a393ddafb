package main

import (
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// addServiceFlags adds the settings that serve and worker share.
func addServiceFlags(cmd *cobra.Command) {
	config.AddFlags(cmd.Flags(), "concurrency", "site-concurrency", "drain", "timeout")
	addBrowserFlags(cmd)
}

// logger writes to stderr: lines of key=value, or with --json, of JSON.
func (c *cli) logger() *slog.Logger {
	asJSON := c.json
	loggerTo := func(w io.Writer) *slog.Logger {
		if asJSON {
			return slog.New(slog.NewJSONHandler(w, nil))
		}
		return slog.New(slog.NewTextHandler(w, nil))
	}
	c.streams.log.SetLossNotice(func(lines int) string {
		var notice strings.Builder
		loggerTo(&notice).Warn(lostLinesMessage, "lines", lines)
		return notice.String()
	})
	return loggerTo(c.streams.log)
}

// serviceWiring reads what serve and worker share.
func (c *cli) serviceWiring(cmd *cobra.Command) (wiring, app.ServiceConfig, error) {
	cfg, err := config.Load(cmd.Flags())
	if err == nil && (cfg.SiteConcurrency == 0 || cfg.Concurrency > 1000) {
		err = refusal.New("site-concurrency must be at least 1, and concurrency at most 1000")
	}
	log := c.logger()
	w := wiring{cfg: cfg, executor: c.executorConfig(cfg), onTrouble: func(err error) { log.Error(err.Error()) }}
	w.executor.OnNotice = func(notice string) { log.Warn(notice) }
	return w, app.ServiceConfig{
		Kind: cmd.Name(), Version: currentBuild().Version, Log: log, WatchBrowser: true,
		Concurrency: cfg.Concurrency, SiteLimit: cfg.SiteConcurrency, Drain: cfg.Drain, CutDrain: outOfTime(cmd.Context()),
	}, err
}
