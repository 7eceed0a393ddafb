package main

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/mcpserver"
	"github.com/feedwright/feedwright/internal/term"
)

func newMCPCommand(c *cli) *cobra.Command {
	return group("mcp", "Offer scripts to AI clients",
		"A tool is listed while MCP is on, and its script is enabled and published with 'feedwright script publish'.\n"+
			"Clients connect to /mcp of 'feedwright serve', or start 'feedwright mcp serve' themselves.",
		newMCPStatusCommand(c, "enable", "Turn the global switch on", new(true)),
		newMCPStatusCommand(c, "disable", "Turn the global switch off", new(false)),
		newMCPStatusCommand(c, "status", "Show which tools are listed, and why others are not", nil),
		newMCPTokenCommand(c), newMCPServeCommand(c))
}

func newMCPTokenCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "token",
		Short: "Print the token that opens /mcp and nothing else",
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
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve one client on stdin and stdout",
		Long: `Serve the AI client that starts this command. Its tasks run in 'feedwright serve' or a worker
if one is there, and otherwise in this process, which cancels what is left of them when stdin closes.`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.serveMCP(cmd) },
	}
	config.AddFlags(cmd.Flags(), "concurrency", "queue-limit", "timeout")
	addBrowserFlags(cmd)
	return cmd
}

func (c *cli) serveMCP(cmd *cobra.Command) error {
	ctx := cmd.Context()
	w, settings, err := c.serviceWiring(cmd)
	c.json = false // it has chosen the log's format; stdout is the protocol's alone
	if err != nil {
		return err
	}
	if term.IsTerminal(cmd.OutOrStdout()) {
		c.warn("this command is for an AI client to start, and now waits for one on stdin")
	}
	return c.wire(ctx, w, func(a *app.App) error {
		standIn := a.Runner.StartStandIn(ctx, settings.Concurrency)
		server := mcpserver.New(ctx, mcpserver.Config{App: a, Version: settings.Version, Log: settings.Log, StandIn: standIn})
		err := server.ServeStdio(ctx, c.stdin, cmd.OutOrStdout())
		server.Close()
		return errors.Join(err, standIn.Leave(ctx))
	})
}
