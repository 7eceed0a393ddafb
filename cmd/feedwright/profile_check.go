package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/logins"
)

func newProfileCheckCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check NAME",
		Short: "Find out whether a profile's login still works",
		Long: `Open the profile's check page, which 'profile set --check URL' names. The exit status is 1 if the login has
expired, which pauses the profile, or if it could not be checked. A login that works again ends such a pause.`,
		Example:           "  feedwright profile set shop --check https://shop.example/account\n  feedwright profile check shop",
		Args:              takes(1, 1),
		ValidArgsFunction: completeProfileArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			p, err := a.Logins.Check(ctx, args[0])
			if err != nil {
				return err
			}
			if p.Check.State == logins.CheckWorking {
				return c.printDone(p, "The login of profile %s works.", p.Name)
			}
			if err := c.printDone(p, "Profile %s: %s", p.Name, p.Check.Problem); err != nil {
				return err
			}
			if p.Check.State == logins.CheckExpired && !c.json {
				c.suggest([][]string{{"feedwright profile login " + shellWord(p.Name) + " " + shellWord(p.Check.URL), "log in again, which ends the pause"}})
			}
			return exitFailed
		}),
	}
	config.AddFlags(cmd.Flags(), "host-map", "insecure", "browser", "cdp-url", "no-sandbox")
	return cmd
}

// lastWorked says when a check last found the login working.
func lastWorked(p logins.Profile) string {
	switch {
	case p.Check == nil:
		return "no check"
	case p.Check.WorkedAt.IsZero():
		return "not yet"
	default:
		return localTime(p.Check.WorkedAt)
	}
}
