package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/term"
)

func newScriptDraftsCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "drafts",
		Short: "List the scripts that an AI client has saved for your review",
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			drafts, err := a.Scripts.Drafts(ctx)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, d := range drafts {
				rows = append(rows, []string{d.ID, d.Name, d.Version, localTime(d.SavedAt)})
			}
			const none = "There is no draft. An AI client saves one through 'feedwright mcp serve --author'."
			if err := c.printList(drafts, []string{"ID", "NAME", "VERSION", "SAVED"}, rows, none); err != nil || c.json || len(drafts) == 0 {
				return err
			}
			c.suggest([][]string{
				{"feedwright script install " + drafts[0].ID, "review it, and install it"},
				{"feedwright script discard " + drafts[0].ID, "remove it"},
			})
			return nil
		}),
	}
}

func newScriptDiscardCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:               "discard DRAFT",
		Short:             "Remove a draft, by its id",
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			draft, err := a.Scripts.DiscardDraft(ctx, args[0])
			if err != nil {
				return err
			}
			return c.printDone(draft, "Discarded the draft of %s.", draft.Name)
		}),
	}
}

func (c *cli) mentionDrafts(ctx context.Context, a *app.App) error {
	drafts, err := a.Scripts.Drafts(ctx)
	if len(drafts) > 0 {
		c.stderr.Printf("%s\n", term.Dim("An AI client has saved a script for your review: see 'feedwright script drafts'."))
	}
	return err
}
