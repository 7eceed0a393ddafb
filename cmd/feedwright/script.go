package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/app/scripts/library"
	"github.com/feedwright/feedwright/internal/term"
)

const noScripts = "No script is installed. 'feedwright script install FILE|URL' installs one."

func newScriptCommand(c *cli) *cobra.Command {
	return group("script", "Install, update and edit scripts",
		"An installed script is kept with its libraries and its approved sites. SCRIPT is its id or its @name.",
		newScriptInstallCommand(c), newScriptUpdateCommand(c), newScriptListCommand(c), newScriptShowCommand(c),
		newScriptEditCommand(c), newScriptExportCommand(c), newScriptRemoveCommand(c), newScriptSitesCommand(c),
		newScriptPublishCommand(c), newScriptUnpublishCommand(c), newScriptValuesCommand(c), newScriptClearValuesCommand(c),
		newScriptDraftsCommand(c), newScriptDiscardCommand(c),
		newScriptSwitchCommand(c, "enable", "Let a disabled script run again", true),
		newScriptSwitchCommand(c, "disable", "Keep a script, but refuse to run it", false))
}

type listedScript struct {
	scripts.ScriptSummary
	MCP publishing.Publication `json:"mcp"`
}

type shownScript struct {
	*scripts.ScriptDetail
	MCP publishing.Publication `json:"mcp"`
}

func newScriptListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the installed scripts",
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			scripts, err := a.Scripts.List(ctx)
			if err != nil {
				return err
			}
			mcp, err := a.Publishing.Status(ctx)
			if err != nil {
				return err
			}
			var rows [][]string
			items := []listedScript{}
			for _, s := range scripts {
				items = append(items, listedScript{s, mcp.Of(s.ID)})
				rows = append(rows, []string{s.ID, s.Name, s.Version, scriptState(s), localTime(s.UpdatedAt)})
			}
			if err := c.printList(items, []string{"ID", "NAME", "VERSION", "STATE", "CHANGED"}, rows, noScripts); err != nil || c.json {
				return err
			}
			c.printPublished(mcp)
			return c.mentionDrafts(ctx, a)
		}),
	}
}

func scriptState(s scripts.ScriptSummary) string {
	state := "disabled"
	if s.Enabled {
		state = "enabled"
	}
	if s.Published {
		state += ", published"
	}
	if s.Edited {
		state += ", edited"
	}
	return state
}

func newScriptShowCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:               "show SCRIPT",
		Short:             "Show an installed script's sites, tools, risks, libraries and templates",
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			s, err := a.Scripts.Get(ctx, args[0])
			if err != nil {
				return err
			}
			mcp, err := a.Publishing.Status(ctx)
			if err != nil {
				return err
			}
			if c.json {
				return c.stdout.JSON(shownScript{s, mcp.Of(s.ID)})
			}
			var rows factRows
			rows.add("id", s.ID)
			rows.add("namespace", s.Namespace)
			rows.add("state", scriptState(s.ScriptSummary))
			rows.add("from", s.Origin)
			rows.add("updates from", s.UpdateAddress)
			rows.addContents(s.Contents, scripts.Changes{})
			c.stdout.Printf("%s\n", term.Bold(term.Line(s.Name+" "+s.Version)))
			c.stdout.Table(nil, rows)
			c.stdout.Printf("\n%s\n", term.Bold("MCP"))
			c.printPublication(mcp.Of(s.ID))
			c.suggest([][]string{
				{"feedwright run " + s.ID + " --help", "its fields"},
				{"feedwright script export " + s.ID, "its source"},
			})
			return nil
		}),
	}
}

func newScriptExportCommand(c *cli) *cobra.Command {
	var to exportTarget
	cmd := &cobra.Command{
		Use:               "export SCRIPT",
		Short:             "Print an installed script's source, or save it",
		Example:           `  feedwright script export "Product lookup" --out product.user.js`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
	}
	to.addTo(cmd)
	cmd.RunE = c.withApp(func(ctx context.Context, a *app.App, args []string) error {
		s, err := a.Scripts.Get(ctx, args[0])
		if err != nil {
			return err
		}
		for _, require := range s.Parsed.Requires {
			if library.IsLocal(require) {
				c.warn("the export does not hold the library " + require.Location + ": put that beside it")
			}
		}
		switch out := cmd.OutOrStdout(); {
		case to.file != "":
			if err := to.save([]byte(s.Source)); err != nil {
				return err
			}
			return c.printDone(map[string]string{"id": s.ID, "file": to.file}, "Saved %s as %s.", s.Name, to.file)
		case c.json:
			return c.stdout.JSON(s)
		case term.IsTerminal(out):
			c.stdout.Printf("%s", s.Source)
		default:
			_, err = fmt.Fprint(out, s.Source) // byte for byte
		}
		return err
	})
	return cmd
}

func newScriptSwitchCommand(c *cli, verb, short string, enabled bool) *cobra.Command {
	return &cobra.Command{
		Use:               verb + " SCRIPT",
		Short:             short,
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			s, err := a.Scripts.Enable(ctx, args[0], enabled)
			if err != nil {
				return err
			}
			return c.printDone(s, "%s is %sd.", s.Name, verb)
		}),
	}
}

func newScriptRemoveCommand(c *cli) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:               "remove SCRIPT",
		Short:             "Uninstall a script and remove its values; its tasks and your presets stay",
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			s, err := a.Scripts.Find(ctx, args[0])
			if err != nil {
				return err
			}
			what := fmt.Sprintf("%q", s.Name)
			if s.Edited {
				what += " and your edits to it"
			}
			if err := c.askTo(ctx, "remove "+what, "--yes", yes); err != nil {
				return err
			}
			if s, err = a.Scripts.Remove(ctx, s.ID); err != nil {
				return err
			}
			return c.printDone(s, "Removed %s.", s.Name)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func newScriptSitesCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "sites",
		Short: "List the approved sites, and the scripts that use each",
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			sites, err := a.Scripts.ApprovedSites(ctx)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, site := range sites {
				var names []string
				for _, s := range site.Scripts {
					names = append(names, s.Name)
				}
				rows = append(rows, []string{site.Site, strings.Join(names, ", ")})
			}
			return c.printList(sites, []string{"SITE", "SCRIPTS"}, rows, noScripts)
		}),
	}
}
