package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/profiles"
)

func newProfileCommand(c *cli) *cobra.Command {
	return group("profile", "Keep logins and browser settings",
		"A profile holds a browser's login (cookies and storage) and its settings.\nA task uses one with --profile NAME.",
		newProfileSetCommand(c), newProfileLoginCommand(c), newProfileImportCommand(c), newProfileExportCommand(c),
		newProfileListCommand(c), newProfileShowCommand(c), newProfileCheckCommand(c), newProfileResumeCommand(c), newProfileRemoveCommand(c))
}

func newProfileSetCommand(c *cli) *cobra.Command {
	var stealth bool
	cmd := &cobra.Command{
		Use:   "set NAME",
		Short: "Create a profile, or change its settings",
		Long:  "Create a profile, or change the settings that are given. An empty value, as in --proxy=, clears one.",
		Example: `  feedwright profile set shop --locale zh-CN --timezone Asia/Shanghai
  feedwright profile set shop --user-agent "PriceWatch/1.0 (+https://shop.example/bot)"
  feedwright profile set shop --proxy= --stealth=false`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeProfileArgument,
	}
	flags := cmd.Flags()
	flags.String("user-agent", "", "send this `TEXT` as the user agent")
	flags.String("locale", "", "use the language with this `TAG`, such as zh-CN")
	flags.String("timezone", "", "use this time `ZONE`, such as Asia/Shanghai")
	flags.String("viewport", "", "give pages this `SIZE`, such as 1280x720")
	flags.String("proxy", "", "connect through this `URL`: http://[USER:PASSWORD@]HOST:PORT or socks5://HOST:PORT")
	flags.String("check", "", "check the login at this `URL`, a page that only a logged-in visitor sees")
	flags.BoolVar(&stealth, "stealth", false, "hide the most common signs of automation from pages")
	given := func(name string) *string {
		if !flags.Changed(name) {
			return nil
		}
		return new(flags.Lookup(name).Value.String())
	}
	cmd.RunE = c.withApp(func(ctx context.Context, a *app.App, args []string) error {
		change := logins.ProfileChange{
			UserAgent: given("user-agent"), Locale: given("locale"), Timezone: given("timezone"), Viewport: given("viewport"), Proxy: given("proxy"),
			Check: given("check"),
		}
		if flags.Changed("stealth") {
			change.Stealth = &stealth
		}
		p, err := a.Logins.Set(ctx, args[0], change)
		if err == nil {
			err = c.printDone(p, "Saved the profile %s.", p.Name)
		}
		if err == nil && !c.json {
			c.stdout.Table(nil, settingRows(p))
		}
		return err
	})
	return cmd
}

// settingRows names each setting that is set as its flag does.
func settingRows(p logins.Profile) [][]string {
	s := p.Settings
	rows := [][]string{{"user-agent", s.UserAgent}, {"locale", s.Locale}, {"timezone", s.Timezone}, {"proxy", s.Proxy}}
	if s.Viewport != (profiles.Viewport{}) {
		rows = append(rows, []string{"viewport", s.Viewport.String()})
	}
	if s.Stealth {
		rows = append(rows, []string{"stealth", "on"})
	}
	if p.Check != nil {
		rows = append(rows, []string{"check", p.Check.URL})
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

func newProfileListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List profiles",
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			list, err := a.Logins.List(ctx)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, p := range list {
				state := "ready"
				if p.Paused != "" {
					state = "paused"
				}
				rows = append(rows, []string{p.Name, state, strconv.Itoa(len(p.Cookies)), localTime(p.UpdatedAt), lastWorked(p), someKeys(p.Sites)})
			}
			return c.printList(list, []string{"PROFILE", "STATE", "COOKIES", "CHANGED", "WORKED", "SITES"}, rows,
				"There is no profile. 'feedwright profile login NAME URL' makes one.")
		}),
	}
}

func newProfileShowCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:               "show NAME",
		Short:             "Show a profile's settings and cookies, without their values",
		Args:              takes(1, 1),
		ValidArgsFunction: completeProfileArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			p, err := a.Logins.Get(ctx, args[0])
			if err != nil {
				return err
			}
			if c.json {
				return c.stdout.JSON(p)
			}
			c.printProfile(p)
			return nil
		}),
	}
}

func newProfileResumeCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:               "resume NAME",
		Short:             "Let a paused profile's queued tasks run again",
		Long:              "A profile is paused when three of its tasks in a row are blocked on one site, or when its check finds the login expired.\n'profile login' and 'profile import' resume it too.",
		Args:              takes(1, 1),
		ValidArgsFunction: completeProfileArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			p, err := a.Logins.Resume(ctx, args[0])
			if err != nil {
				return err
			}
			return c.printDone(p, "The tasks of profile %s may run.", p.Name)
		}),
	}
}

func (c *cli) printProfile(p logins.Profile) {
	c.stdout.Printf("%s %s\n", term.Bold(p.Name), term.Dim("changed "+localTime(p.UpdatedAt)))
	if p.Paused != "" {
		c.stdout.Printf("%s %s\n", term.Yellow("Paused:"), term.Line(p.Paused))
	}
	c.stdout.Table(nil, settingRows(p))
	if p.Check != nil {
		c.stdout.Printf("Last seen working: %s\n", lastWorked(p))
		if p.Check.Problem != "" && p.Check.Problem != p.Paused {
			c.stdout.Printf("%s %s\n", term.Yellow("Last check:"), term.Line(p.Check.Problem))
		}
	}
	var cookies [][]string
	for _, cookie := range p.Cookies {
		expires := "session"
		if !cookie.ExpiresAt.IsZero() {
			expires = localTime(cookie.ExpiresAt)
		}
		cookies = append(cookies, []string{cookie.Name, cookie.Domain, cookie.Path, expires})
	}
	if len(cookies) > 0 {
		c.stdout.Printf("\n")
		c.stdout.Table([]string{"COOKIE", "DOMAIN", "PATH", "EXPIRES"}, cookies)
	}
	c.printStorage(p.Storage, "LOCAL STORAGE", "ITEMS")
	c.printStorage(p.Databases, "INDEXEDDB", "DATABASES")
	c.printStorage(p.Session, "SESSION STORAGE", "ITEMS")
	if len(p.Sites) == 0 {
		c.stdout.Printf("It holds no login yet: feedwright profile login %s URL\n", shellWord(p.Name))
	}
}

func (c *cli) printStorage(storage []logins.StorageSummary, headings ...string) {
	var rows [][]string
	for _, s := range storage {
		rows = append(rows, []string{s.Origin, strconv.Itoa(s.Items)})
	}
	if len(rows) > 0 {
		c.stdout.Printf("\n")
		c.stdout.Table(headings, rows)
	}
}

func newProfileRemoveCommand(c *cli) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a profile and its login",
		Args:              takes(1, 1),
		ValidArgsFunction: completeProfileArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) (err error) {
			name := args[0]
			uses, err := a.Uses(ctx)
			if err != nil {
				return err
			}
			c.warnOfUses(uses.Profiles[name])
			if !yes { // with it, even a profile whose key is lost can go
				if _, err = a.Logins.Get(ctx, name); err == nil {
					err = c.askTo(ctx, fmt.Sprintf("remove the profile %q and its login", name), "--yes", false)
				}
			}
			if err == nil {
				err = a.Logins.Remove(ctx, name)
			}
			if err != nil {
				return err
			}
			return c.printDone(map[string]string{"name": name}, "Removed the profile %s.", name)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func completeProfiles(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return completeStored(cmd, func(ctx context.Context, a *app.App, found *completions) error {
		list, err := a.Logins.List(ctx)
		for _, p := range list {
			found.add(p.Name, strings.Join(p.Sites, ", "))
		}
		return err
	})
}

func completeProfileArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return completeProfiles(cmd, args, typed)
}

// completeProfileFlags completes --profile wherever a command has it.
func completeProfileFlags(cmd *cobra.Command) {
	if cmd.Flags().Lookup("profile") != nil {
		completeFlag(cmd, "profile", completeProfiles)
	}
	for _, child := range cmd.Commands() {
		completeProfileFlags(child)
	}
}
