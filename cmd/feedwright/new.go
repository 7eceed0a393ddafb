package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

//go:embed templates
var templates embed.FS

func newNewCommand(c *cli) *cobra.Command {
	var mode, site, profile string
	var collect bool
	cmd := &cobra.Command{
		Use:   "new FILE",
		Short: "Write a working script to start from",
		Long: `Write a small working script to start from. An existing file is never replaced.

A page script runs in the site's own page. An offscreen script opens no page: it
makes requests and parses the replies. A driver script runs outside the page, and
can click and type on several pages. Only Feedwright can run it.

With --collect, the page at --url is opened, and the script is one that gathers
its list from all of its pages. It is run once, to show the first rows.`,
		Example: `  feedwright new my.user.js
  feedwright new prices.user.js --mode offscreen --url https://shop.example/prices
  feedwright new orders.user.js --collect --url https://shop.example/orders --profile shop`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, name := filepath.Split(args[0]); strings.Trim(name, ". ") == "" {
				return refusal.Errorf("%q names no file: write one such as my.user.js", args[0])
			}
			file := scriptFileOf(args[0])
			if err := checkNewFlags(cmd, file, script.Mode(mode), collect); err != nil {
				return err
			}
			if collect {
				return c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
					return c.writeCollector(ctx, a, file, authoring.Page{URL: site, Profile: profile})
				})(cmd, args)
			}
			source, err := starterScript(file, script.Mode(mode), site)
			if err != nil {
				return err
			}
			if err := createFile(file, source); err != nil {
				return err
			}
			if c.json {
				return c.stdout.JSON(map[string]string{"file": file, "mode": mode})
			}
			c.stdout.Printf("Wrote %s\n", term.Bold(file))
			run := "feedwright run " + shellWord(file)
			if strings.Contains(site, demoshop.Host) {
				run = "feedwright demo " + shellWord(file)
			}
			c.suggest([][]string{
				{run, "run it"},
				{run + " --watch", "run it again on each save"},
				{"feedwright check " + shellWord(file), "find mistakes without running it"},
			})
			return nil
		},
	}
	cmd.Flags().StringVar(&mode, "mode", string(script.ModePage), "write a script for this `MODE`: page, offscreen or driver")
	cmd.Flags().StringVar(&site, "url", "https://example.com/", "write a script that reads this `URL`")
	cmd.Flags().BoolVar(&collect, "collect", false, "write a script that gathers the list at --url from all of its pages")
	addProfileFlag(cmd, &profile)
	addBrowserFlags(cmd)
	completeFlag(cmd, "mode", cobra.FixedCompletions([]string{"page", "offscreen", "driver"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func starterScript(file string, mode script.Mode, site string) ([]byte, error) {
	if _, known := modeMeanings[mode]; !known {
		return nil, refusal.Errorf("--mode is page, offscreen or driver, not %q", mode)
	}
	u, err := authoring.ParseAddress(site)
	if err != nil {
		return nil, fmt.Errorf("--url: %w", err)
	}
	name := scriptNameOf(file)

	var source bytes.Buffer
	err = template.Must(template.ParseFS(templates, "templates/"+string(mode)+".tmpl")).Execute(&source, map[string]string{
		"Name": name, "Tool": authoring.ToolName("read", name), "Match": authoring.SiteOf(u),
		"URL": u.Href(false), "QuotedURL": strconv.Quote(u.Href(true)),
	})
	if err != nil {
		return nil, err
	}
	if _, err := script.Parse(source.Bytes()); err != nil {
		return nil, refusal.Errorf("--url does not suit a script: %s", err.Error())
	}
	return source.Bytes(), nil
}

func scriptNameOf(file string) string {
	return cmp.Or(term.Line(strings.TrimSuffix(strings.TrimSuffix(filepath.Base(file), ".js"), ".user")), "My script")
}

// checkNewFlags refuses what it can before a browser starts.
func checkNewFlags(cmd *cobra.Command, file string, mode script.Mode, collect bool) error {
	switch _, err := os.Lstat(file); {
	case err == nil:
		return errExists(file)
	case collect && !cmd.Flags().Changed("url"):
		return refusal.New("--collect needs --url, the address of the list's first page")
	case collect && mode != script.ModePage:
		return refusal.New("--collect writes a page script: leave out --mode")
	case !collect && cmd.Flags().Changed("profile"):
		return refusal.New("--profile is for --collect, which opens the page")
	}
	return nil
}

func errExists(file string) error {
	return refusal.Errorf("%s already exists, and is left as it is: choose another name", file)
}

// createFile never replaces a file, nor leaves half of one.
func createFile(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return refusal.MarkPath(err)
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return errExists(name)
	}
	if err != nil {
		return refusal.MarkPath(err)
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
