package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/clip"
)

func newScriptValuesCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:               "values SCRIPT|FILE",
		Short:             "List the values that a script has kept with GM_setValue",
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			id, err := idOfScript(ctx, a, args[0])
			if err != nil {
				return err
			}
			values, err := a.Scripts.Values(ctx, id)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, v := range values {
				rows = append(rows, []string{v.Profile, clip.Ellipsis(v.Key, 80), clip.Ellipsis(string(v.Value), 80), localTime(v.UpdatedAt)})
			}
			return c.printList(values, []string{"PROFILE", "KEY", "VALUE", "CHANGED"}, rows, "The script has kept no values.")
		}),
	}
}

func newScriptClearValuesCommand(c *cli) *cobra.Command {
	var yes bool
	var profile string
	cmd := &cobra.Command{
		Use:               "clear-values SCRIPT|FILE",
		Short:             "Remove the values that a script has kept",
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
	}
	cmd.RunE = c.withApp(func(ctx context.Context, a *app.App, args []string) error {
		id, err := idOfScript(ctx, a, args[0])
		if err != nil {
			return err
		}
		if err := c.askTo(ctx, "clear the values of "+args[0], "--yes", yes); err != nil {
			return err
		}
		var only *string
		if cmd.Flags().Changed("profile") {
			only = &profile
		}
		removed, err := a.Scripts.ClearValues(ctx, id, only)
		if err != nil {
			return err
		}
		return c.printDone(map[string]int{"removed": removed}, "Values removed: %d.", removed)
	})
	cmd.Flags().StringVar(&profile, "profile", "", "clear only those of the profile with this `NAME`")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func idOfScript(ctx context.Context, a *app.App, name string) (string, error) {
	if !namesFile(name) {
		installed, err := a.Scripts.Find(ctx, name)
		return installed.ID, err
	}
	s, err := loadScript(name)
	return scripts.IDOf(s), err
}
