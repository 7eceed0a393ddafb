package main

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
)

// cli is what the commands of one invocation share.
type cli struct {
	stdin          io.Reader
	stdout, stderr *term.Printer
	streams        streams
	json           bool
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	out := newStreams(stdout, stderr)
	defer out.flushLog(ctx)
	c := &cli{stdin: stdin, stdout: term.NewPrinter(out.results), stderr: term.NewPrinter(out.log), streams: out}
	root := newRootCommand(c)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra reads os.Args
	root.SetOut(stdout)
	root.SetErr(out.log)

	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateFlagGroups(), checkRepeatedFlags(cmd, args))
		parsed = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed {
		// Parsing may have stopped before it reached --json.
		c.json = c.json || slices.Contains(args, "--json")
		err = withHint(refusal.Mark(err), func(p *term.Printer) {
			if cmd == root && strings.HasSuffix(args[0], ".js") {
				p.Printf("To run that script: feedwright run %s\n", shellWord(args[0]))
			}
			p.Printf("See '%s --help'.\n", cmd.CommandPath())
		})
	}
	status := c.conclude(err)
	if err := out.flushResults(ctx); err != nil {
		c.stderr.Printf("%s the output is incomplete: %s\n", term.Red("error:"), err)
		status = max(status, exitMachine)
	}
	return int(status)
}

func newRootCommand(c *cli) *cobra.Command {
	root := &cobra.Command{
		Use:   "feedwright",
		Short: "Run SellerFeeds userscripts in Chrome, with no extension",
		Long: `Feedwright runs SellerFeeds userscripts in Chrome, with no extension.

Exit status: 0 success; 1 a task failed, or check found an error; 2 refused
before any task ran; 3 the machine or Feedwright is at fault; 130 interrupted.`,
		Example: `  feedwright demo
  feedwright new my.user.js
  feedwright run product.user.js -i productId=A1`,
		Version:       currentBuild().Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("feedwright {{.Version}}\n")

	flags := root.PersistentFlags()
	flags.BoolVar(&c.json, "json", false, "print JSON, for programs")
	config.AddFileFlag(flags)
	config.AddFlags(flags, "home", "database")

	root.AddCommand(
		newRunCommand(c), newBatchCommand(c), newCheckCommand(c), newTestCommand(c), newInspectCommand(c), newNewCommand(c), newGuideCommand(c), newDemoCommand(c),
		newScriptCommand(c), newPresetCommand(c),
		newProfileCommand(c), newTaskCommand(c), newScheduleCommand(c), newNotifyCommand(c), newServeCommand(c), newWorkerCommand(c),
		newAutostartCommand(c),
		newMCPCommand(c),
		newDoctorCommand(c), newVersionCommand(c), newCompletionCommand(),
	)
	completeProfileFlags(root)
	return root
}

// group returns a command that only holds others.
func group(name, short, long string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Long: long, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

func (c *cli) warn(text string) {
	c.stderr.Printf("%s %s\n", term.Yellow("warning:"), term.Line(text))
}
