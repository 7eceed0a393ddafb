package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/term"
)

func newInspectCommand(c *cli) *cobra.Command {
	var profile string
	cmd := &cobra.Command{
		Use:   "inspect URL",
		Short: "Show a page's controls, lists and requests, for writing a script",
		Long: `Open a page, wait until it has settled, and show its controls with their
selectors, its lists, and its own JSON requests. Nothing is clicked, and secrets
are masked. The output is short enough to give to an AI.`,
		Example: `  feedwright inspect https://shop.example/orders --profile shop`,
		Args:    takes(1, 1),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			seen, err := a.Authoring.Inspect(ctx, authoring.Page{URL: args[0], Profile: profile})
			if err != nil {
				return err
			}
			if seen.Problem != nil {
				c.warn(fmt.Sprintf("a script would fail on this page (%s): %s", seen.Problem.Code, failureOf(seen.Problem).Message))
			}
			if c.json {
				return c.stdout.JSON(seen)
			}
			printInspection(c.stdout, seen)
			return nil
		}),
	}
	addProfileFlag(cmd, &profile)
	addBrowserFlags(cmd)
	return cmd
}

func printInspection(p *term.Printer, seen *authoring.Inspection) {
	p.Printf("%s\n%s (HTTP %d)\n\n%s\n", term.Bold(term.Line(seen.Title)), term.Line(seen.URL), seen.Status, term.Bold("Outline"))
	for line := range strings.Lines(seen.Outline) {
		p.Printf("  %s", line)
	}
	if len(seen.Lists) == 0 {
		p.Printf("\n%s\n", term.Bold("No list was found"))
	}
	for i, list := range seen.Lists {
		p.Printf("\n%s\n", term.Bold(fmt.Sprintf("List %d", i+1)))
		p.Table(nil, describeList(list))
		p.Printf("\n")
		var columns [][]string
		for _, column := range list.Columns {
			columns = append(columns, []string{column.Name, column.Sample, strings.TrimSuffix(column.Selector+" @"+column.Attribute, " @")})
		}
		p.Table([]string{"COLUMN", "SAMPLE", "SELECTOR"}, columns)
	}
	if len(seen.Responses) > 0 {
		p.Printf("\n%s\n", term.Bold("JSON requests"))
	}
	for _, response := range seen.Responses {
		p.Printf("  %s (HTTP %d)\n", term.Line(strings.TrimSpace(response.Method+" "+response.URL+" "+response.Body)), response.Status)
		p.Printf("    %s\n", term.Dim(term.Line(response.Sample)))
	}
}

func describeList(list authoring.List) [][]string {
	rows := [][]string{{"records", list.Selector}, {"on this page", strconv.Itoa(list.Count)}}
	if list.Frame != "" {
		rows = append(rows, []string{"in the frame", list.Frame})
	}
	switch pager := list.Pager; {
	case pager == nil:
		return append(rows, []string{"pager", "none; more may load on scrolling"})
	case pager.Numbered:
		return append(rows, []string{"pager", pager.Next + " with the next page's number"})
	case pager.NextText != "":
		return append(rows, []string{"pager", pager.Next + " with the text " + strconv.Quote(pager.NextText)})
	default:
		return append(rows, []string{"pager", pager.Next})
	}
}
