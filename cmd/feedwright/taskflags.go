package main

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

// taskFlags are what every command that runs a script's tasks here and now has.
type taskFlags struct {
	inputFlags
	load              scriptLoader
	isFile            func(name string) bool
	strict, noHistory bool
	notify, trace     bool
}

func (f *taskFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	f.inputFlags.addTo(cmd, f.load)
	config.AddFlags(flags, "out", "timeout")
	flags.BoolVar(&f.strict, "strict", false, "fail a task that ends with warnings")
	flags.BoolVar(&f.trace, "trace", false, "keep the traffic (HAR) and the page's console as evidence")
	flags.BoolVar(&f.noHistory, "no-history", false, "store nothing of the task")
	flags.BoolVar(&f.notify, "notify", false, "send a notification when it ends; see 'feedwright notify'")
	cmd.MarkFlagsMutuallyExclusive("notify", "no-history") // a notification is sent from the history
	addBrowserFlags(cmd)
}

// read checks all that can be checked without the script called name.
func (f *taskFlags) read(ctx context.Context, c *cli, cfg config.Config, name string) (task.Params, wiring, error) {
	params, err := f.inputFlags.read(ctx, c)
	if err == nil {
		err = checkOut(cfg.Out)
	}
	params.Strict, params.Trace = f.strict, f.trace
	return params, wiring{
		cfg: cfg, executor: c.executorConfig(cfg), noHistory: f.noHistory,
		noDatabase: f.noHistory && f.isFile(name) && f.preset == "" && f.profile == "",
	}, err
}

func checkOut(dir string) error {
	if dir == "" {
		return nil
	}
	if err := checkFolder(dir); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

// checkFolder refuses a folder that the user named, unless the disk is to blame.
func checkFolder(dir string) error {
	err := task.CheckFolder(dir)
	if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem {
		return refusal.MarkPath(err)
	}
	return refusal.Mark(err)
}

// program returns the script called name, ready to run.
func (f *taskFlags) program(ctx context.Context, c *cli, a *app.App, name string) (*scripts.Program, error) {
	if f.profile != "" {
		if p, err := a.Logins.Get(ctx, f.profile); err == nil && p.Paused != "" {
			c.warn("the profile " + p.Name + " is paused, which holds back only the service's tasks: " + p.Paused)
		}
	}
	if !f.isFile(name) {
		return a.Scripts.Installed(ctx, name)
	}
	s, err := f.load(name)
	if err != nil {
		return nil, err
	}
	for _, problem := range s.Problems {
		c.warn(position(name, problem.Line) + ": " + problem.Message)
	}
	return a.Scripts.Local(ctx, s, scriptFileOf(name))
}

// explain adds the tool's fields to a refusal of its input.
func (f *inputFlags) explain(s *script.Script, err error) error {
	return withHint(err, func(p *term.Printer) { printTools(p, s, f.tool) })
}
