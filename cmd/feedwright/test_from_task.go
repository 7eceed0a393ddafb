package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/suite"
)

func newTaskToTestCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "to-test ID DIR",
		Short: "Turn a traced task into a test that replays offline",
		Long: `Write the script of a task that ran with --trace, a case with its input, and its recording
into DIR. Secrets become ${NAME}. The case expects success: fix the script until it passes.`,
		Example: `  feedwright task to-test 019b79f0-… broken
  feedwright test broken --replay`,
		Args: takes(2, 2),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			traced, err := a.Runner.Traced(ctx, args[0])
			if err != nil {
				return err
			}
			made, err := suite.Export(traced, args[1])
			if err != nil {
				return err
			}
			if err := c.printDone(made, "Wrote %s, %s and their recording.", made.Suite, made.Script); err != nil || c.json {
				return err
			}
			if len(made.Variables) > 0 {
				c.stderr.Printf("Against the real site it needs these environment variables: %s\n", strings.Join(made.Variables, ", "))
			}
			c.suggest([][]string{{"feedwright test " + shellWord(made.Suite) + " --replay", "run it with no network"}})
			return nil
		}),
	}
}
