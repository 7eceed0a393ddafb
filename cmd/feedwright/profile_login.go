package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

func newProfileLoginCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "login NAME URL",
		Short: "Log in by hand, in a browser window",
		Long: `Open URL in a browser window, with the profile's settings and login. Log in there, then close the
window or press Enter. The login is saved every second. The profile is created if it is new.`,
		Example:           "  feedwright profile login shop https://shop.example/login",
		Args:              takes(2, 2),
		ValidArgsFunction: completeProfileArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			if cfg.CDPURL == "" && runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
				return noDisplay(args[0])
			}
			cfg.Headed, cfg.Block = true, nil // a person needs the pictures of a site's check
			return c.wire(cmd.Context(), wiring{cfg: cfg, executor: c.executorConfig(cfg)}, func(a *app.App) error {
				return c.logIn(cmd.Context(), a, args[0], args[1])
			})
		},
	}
	config.AddFlags(cmd.Flags(), "host-map", "insecure", "browser", "cdp-url", "no-sandbox")
	return cmd
}

func noDisplay(profile string) error {
	return &script.Error{Code: script.CodeBrowserUnavailable, Message: fmt.Sprintf(`a login window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set. Instead:
export the cookies from your own browser, then: feedwright profile import %[1]s FILE
or log in on a desktop, and import here what it saves with: feedwright profile export %[1]s --out FILE
or connect with ssh -X, or name a browser that you can see with --cdp-url`, shellWord(profile))}
}

func (c *cli) logIn(ctx context.Context, a *app.App, name, address string) error {
	visit, done := context.WithCancel(ctx)
	defer done()
	p, err := a.Logins.LogIn(visit, name, address, func() {
		if !term.IsTerminal(c.stdin) {
			c.stderr.Printf("Log in in the browser window, then close it.\n")
			return
		}
		c.stderr.Printf("Log in in the browser window, then close it or press Enter here.\n")
		go func() {
			if _, err := bufio.NewReader(c.stdin).ReadString('\n'); err == nil {
				done()
			}
		}()
	}, func(note string) { c.warn(note) })
	if err != nil {
		return err
	}
	if len(p.Sites) == 0 {
		c.warn("the site stored no cookie and nothing else, so the profile holds no login")
	}
	err = c.printDone(p, "Saved the profile %s. Cookies: %d. Origins with local storage: %d, with IndexedDB: %d, with session storage: %d.",
		p.Name, len(p.Cookies), len(p.Storage), len(p.Databases), len(p.Session))
	if err == nil && ctx.Err() != nil {
		return exitInterrupted
	}
	return err
}
