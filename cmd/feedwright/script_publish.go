package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/term"
)

func newScriptPublishCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish SCRIPT",
		Short: "Offer a script's tools to AI clients, over MCP",
		Long: `Publish a script over MCP, and show which of its tools are listed, and why others are not.
Every call uses the profile and preset chosen here. They are remembered; an empty name clears one.`,
		Example:           `  feedwright script publish "Product lookup" --profile shop --preset team-table`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
	}
	cmd.Flags().String("profile", "", "run every call with the login of the profile `NAME`")
	cmd.Flags().String("preset", "", "fill every call from the preset `NAME`")
	completeFlag(cmd, "preset", completePresets)
	given := func(name string) *string {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			return new(flag.Value.String())
		}
		return nil
	}
	cmd.RunE = c.withApp(func(ctx context.Context, a *app.App, args []string) error {
		p, err := a.Publishing.Publish(ctx, args[0], publishing.PublishChoice{Profile: given("profile"), Preset: given("preset")})
		if err != nil {
			return err
		}
		if err := c.printDone(p, "%s is published.", p.Name); err != nil || c.json {
			return err
		}
		c.printPublication(p)
		return nil
	})
	return cmd
}

func newScriptUnpublishCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:               "unpublish SCRIPT",
		Short:             "Withdraw a script's tools from AI clients",
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			p, err := a.Publishing.Unpublish(ctx, args[0])
			if err != nil {
				return err
			}
			return c.printDone(p, "%s is not published.", p.Name)
		}),
	}
}

// printPublished describes each script whose switch is on, and returns how many there are.
func (c *cli) printPublished(status publishing.MCPStatus) (count int) {
	for _, p := range status.Scripts {
		if p.Published {
			count++
			c.stdout.Printf("\n%s\n", term.Bold(term.Line(p.Name+" over MCP")))
			c.printPublication(p)
		}
	}
	return count
}

// printPublication uses no table, which would cut a long reason short.
func (c *cli) printPublication(p publishing.Publication) {
	line := func(text string) { c.stdout.Printf("  %s\n", term.Line(text)) }
	if p.Profile != "" {
		line("calls use the profile " + p.Profile)
	}
	if p.Preset != "" {
		line("calls use the preset " + p.Preset)
	}
	for _, reason := range p.Reasons {
		line("no tool is listed, since " + describeReason(reason, p.ID))
	}
	for _, tool := range p.Tools {
		if tool.Listed {
			line(tool.Name + " is listed")
		}
		for _, reason := range tool.Reasons {
			line(tool.Name + " is not listed: " + reason)
		}
		for _, note := range tool.Notes {
			line(tool.Name + ": " + note)
		}
	}
}
