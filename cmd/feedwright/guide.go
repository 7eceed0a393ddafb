package main

import (
	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/docs"
)

func newGuideCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "guide",
		Short: "Print a guide to hand to an AI that writes a script",
		Long: `Print everything that an AI assistant needs to know to write a script, as Markdown.
Fill in the request at its end, and give the assistant the whole text.`,
		Example:           "  feedwright guide > guide.md",
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			if c.json {
				return c.stdout.JSON(map[string]string{"guide": docs.AIGuide})
			}
			c.stdout.Printf("%s", docs.AIGuide)
			return nil
		},
	}
}
