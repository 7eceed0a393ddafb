package main

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/mcpserver"
	"github.com/feedwright/feedwright/internal/term"
)

func newMCPCommand(c *cli) *cobra.Command {
	return group("mcp", "Offer scripts to AI clients",
		"A tool is listed while MCP is on, and its script is enabled and published with 'feedwright script publish'.\n"+
			"Clients connect to /mcp of 'feedwright serve', or start 'feedwright mcp serve' themselves.",
		newMCPStatusCommand(c, "enable", "Turn MCP on", new(true)),
		newMCPStatusCommand(c, "disable", "Turn MCP off", new(false)),
		newMCPStatusCommand(c, "status", "Show which tools are listed, and why others are not", nil),
		newMCPTokenCommand(c), newMCPServeCommand(c))
}

func newMCPTokenCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "token",
		Short: "Print the token that gives access only to /mcp",
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			token, err := apiToken(cfg, slog.New(slog.DiscardHandler))
			if err != nil {
				return err
			}
			if c.json {
				return c.stdout.JSON(map[string]string{"token": vault.MCPToken(token)})
			}
			c.stdout.Printf("%s\n", vault.MCPToken(token))
			return nil
		},
	}
}

// newMCPStatusCommand shows the status, after it has set the switch if turnOn is not nil.
func newMCPStatusCommand(c *cli, verb, short string, turnOn *bool) *cobra.Command {
	return &cobra.Command{
		Use:   verb,
		Short: short,
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) (err error) {
			var status publishing.MCPStatus
			if turnOn == nil {
				status, err = a.Publishing.Status(ctx)
			} else {
				status, err = a.Publishing.Enable(ctx, *turnOn)
			}
			if err != nil {
				return err
			}
			if c.json {
				return c.stdout.JSON(status)
			}
			if status.Enabled {
				c.stdout.Printf("MCP is on.\n")
			} else {
				c.stdout.Printf("MCP is off: no script's tool is listed.\n")
			}
			if c.printPublished(status) == 0 {
				c.stderr.Printf("%s\n", term.Dim("No script is published. 'feedwright script publish SCRIPT' publishes one."))
			}
			return nil
		}),
	}
}

func newMCPServeCommand(c *cli) *cobra.Command {
	var author authorFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve one client on stdin and stdout",
		Long: `Serve the AI client that starts this command. Its tasks run in 'feedwright serve' or a worker
if one is running. Otherwise they run in this process, and are cancelled when stdin closes.

With --author, the client can also inspect pages, try scripts and save them as drafts for your review.
It can then do everything that the profile's login allows, on the sites that you name.`,
		Example: `  feedwright mcp serve
  feedwright mcp serve --author --site "https://shop.example/*" --profile shop`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.serveMCP(cmd, author) },
	}
	cmd.Flags().BoolVar(&author.enabled, "author", false, "add the tools with which the client writes a script")
	cmd.Flags().StringArrayVar(&author.sites, "site", nil, "with --author, a match `PATTERN` that those tools may reach; repeat for more")
	cmd.Flags().StringVar(&author.profile, "profile", "", "with --author, the `NAME` of the profile whose login those tools use")
	config.AddFlags(cmd.Flags(), "concurrency", "queue-limit", "timeout")
	addBrowserFlags(cmd)
	return cmd
}

type authorFlags struct {
	enabled bool
	sites   []string
	profile string
}

// session is nil without --author.
func (f authorFlags) session(ctx context.Context, a *app.App) (*authoring.Session, error) {
	switch {
	case !f.enabled && (len(f.sites) > 0 || f.profile != ""):
		return nil, refusal.New("--site and --profile are for --author: add it, or leave them out")
	case !f.enabled:
		return nil, nil //nolint:nilnil // no session is no error
	case f.profile != "":
		if _, err := a.Logins.Get(ctx, f.profile); err != nil {
			return nil, err
		}
	}
	return a.Authoring.NewSession(f.sites, f.profile)
}

func (c *cli) serveMCP(cmd *cobra.Command, author authorFlags) error {
	ctx := cmd.Context()
	w, settings, err := c.serviceWiring(cmd)
	c.json = false // it has chosen the log's format; stdout is the protocol's alone
	if err != nil {
		return err
	}
	if err := checkFilledIn(w.cfg); err != nil {
		return err
	}
	if term.IsTerminal(cmd.OutOrStdout()) {
		c.warn("this command is for an AI client to start, and now waits for one on stdin")
	}
	w.executor.NoWebRTCOverUDP = author.enabled
	return c.wire(ctx, w, func(a *app.App) error {
		session, err := author.session(ctx, a)
		if err != nil {
			return err
		}
		if session == nil { // an author's tools are of use without the published ones
			if err := checkToolsReadable(ctx, a); err != nil {
				return err
			}
		}
		standIn := a.Runner.StartStandIn(ctx, settings.Concurrency)
		server := mcpserver.New(ctx, mcpserver.Config{App: a, Version: settings.Version, Log: settings.Log, StandIn: standIn, Author: session})
		err = server.ServeStdio(ctx, c.stdin, cmd.OutOrStdout())
		server.Close()
		return errors.Join(err, standIn.Leave(ctx))
	})
}
