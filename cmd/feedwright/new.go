package main

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

//go:embed templates
var templates embed.FS

func newNewCommand(c *cli) *cobra.Command {
	var mode, site string
	cmd := &cobra.Command{
		Use:   "new FILE",
		Short: "Write a working script to start from",
		Long: `Write a small working script to start from. An existing file is never replaced.

A page script runs in the site's own page. An offscreen script opens no page: it
makes requests and parses the replies. A driver script runs outside the page, and
clicks and types its way through several pages; only Feedwright can run it.`,
		Example: `  feedwright new my.user.js
  feedwright new prices.user.js --mode offscreen --url https://shop.example/prices`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if _, name := filepath.Split(args[0]); strings.Trim(name, ". ") == "" {
				return refusal.Errorf("%q names no file: write one such as my.user.js", args[0])
			}
			file := scriptFileOf(args[0])
			source, err := starterScript(file, script.Mode(mode), site)
			if err != nil {
				return err
			}
			if err := createFile(file, source); err != nil {
				return refusal.MarkPath(err)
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
	completeFlag(cmd, "mode", cobra.FixedCompletions([]string{"page", "offscreen", "driver"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func starterScript(file string, mode script.Mode, site string) ([]byte, error) {
	if _, known := modeMeanings[mode]; !known {
		return nil, refusal.Errorf("--mode is page, offscreen or driver, not %q", mode)
	}
	u, err := whatwg.Parse(site)
	if err != nil || (u.Scheme() != "http" && u.Scheme() != "https") || u.Username()+u.Password() != "" {
		return nil, refusal.New("--url takes a whole web address with no login in it, such as https://shop.example/")
	}
	name := cmp.Or(term.Line(strings.TrimSuffix(strings.TrimSuffix(filepath.Base(file), ".js"), ".user")), "My script")

	var source bytes.Buffer
	err = template.Must(template.ParseFS(templates, "templates/"+string(mode)+".tmpl")).Execute(&source, map[string]string{
		"Name": name, "Tool": toolNameFor(name), "Match": u.Scheme() + "://" + u.Host() + "/*",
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

var asciiWord = regexp.MustCompile(`[a-z0-9]{1,20}`)

// toolNameFor differs from script to script, since MCP publishes neither of two tools with one name.
func toolNameFor(name string) string {
	words := asciiWord.FindAllString(strings.ToLower(name), 5)
	return "read_" + cmp.Or(strings.Join(words, "_"), "page")
}

// createFile never replaces a file, nor leaves half of one.
func createFile(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return refusal.Errorf("%s already exists, and is left as it is: choose another name", name)
	}
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
