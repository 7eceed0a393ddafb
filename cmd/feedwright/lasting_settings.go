package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/task"
)

// setupOf returns the settings that a resume or a retry must repeat.
func setupOf(cfg config.Config) (setup task.Setup, err error) {
	setup = task.Setup{HostMap: cfg.HostMap, Insecure: cfg.Insecure, Block: cfg.Block, Timeout: cfg.Timeout, LoadTimeout: cfg.LoadTimeout}
	if cfg.Out != "" { // the repeat may be in another folder
		setup.Out, err = filepath.Abs(cfg.Out)
	}
	return setup, err
}

// configToRepeat loads the settings for a resume or a retry. Only a flag wins over those that were stored.
func (c *cli) configToRepeat(cmd *cobra.Command, stored func(context.Context, *app.App) (task.Params, error)) (config.Config, error) {
	var params task.Params
	err := c.withApp(func(ctx context.Context, a *app.App, _ []string) (err error) {
		params, err = stored(ctx, a)
		return err
	})(cmd, nil)
	if err != nil {
		return config.Config{}, err
	}
	flags := cmd.Flags()
	if err := setMissingFlags(flags, params.Format1Flags); err != nil {
		return config.Config{}, err
	}
	cfg, err := config.Load(flags)
	if err != nil || params.Setup == nil {
		return cfg, err
	}
	restore(flags, "host-map", &cfg.HostMap, params.Setup.HostMap)
	restore(flags, "insecure", &cfg.Insecure, params.Setup.Insecure)
	restore(flags, "block", &cfg.Block, params.Setup.Block)
	restore(flags, "timeout", &cfg.Timeout, params.Setup.Timeout)
	restore(flags, "load-timeout", &cfg.LoadTimeout, params.Setup.LoadTimeout)
	restore(flags, "out", &cfg.Out, params.Setup.Out)
	return cfg, nil
}

func restore[T any](flags *pflag.FlagSet, flag string, setting *T, stored T) {
	if !flags.Changed(flag) {
		*setting = stored
	}
}

func setMissingFlags(flags *pflag.FlagSet, stored map[string][]string) error {
	for name, values := range stored {
		if flags.Changed(name) {
			continue
		}
		for _, value := range values {
			if err := flags.Set(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}
