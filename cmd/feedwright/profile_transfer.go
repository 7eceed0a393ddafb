package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/logins/cookiefile"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
)

func newProfileImportCommand(c *cli) *cobra.Command {
	var domain string
	cmd := &cobra.Command{
		Use:   "import NAME FILE",
		Short: "Add the cookies that another browser exported",
		Long: `Add cookies to a profile, which is created if it is new. FILE, or - for stdin, is a Netscape
cookies.txt, the JSON of Cookie-Editor or EditThisCookie, Playwright's storageState (with its
storage and IndexedDB), or a request's Cookie header. Each cookie that is expired or that Chrome rejects is reported.`,
		Example: `  feedwright profile import shop cookies.txt
  feedwright profile import shop - --domain .shop.example`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeProfileArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			content, err := c.readCookieFile(ctx, args[1])
			if err != nil {
				return err
			}
			done, err := a.Logins.Import(ctx, args[0], content, domain)
			if err != nil {
				return err
			}
			for _, note := range append(done.Skipped, done.Adjusted...) {
				c.warn("the cookie " + note.String())
			}
			if done.Unchecked != "" {
				c.warn("could not check which cookies Chrome accepts: " + done.Unchecked)
			}
			return c.printDone(done, "Imported into the profile %s. Cookies: %d, and %d skipped. Origins with storage: %d. Databases: %d.",
				done.Profile, done.Cookies, len(done.Skipped), done.Origins, done.Databases)
		}),
	}
	cmd.Flags().StringVar(&domain, "domain", "", "the `HOST` of a Cookie header, with its subdomains if it is a site's own name or begins with a dot; of another file, take only this site")
	config.AddFlags(cmd.Flags(), "browser", "cdp-url", "no-sandbox")
	return cmd
}

func (c *cli) readCookieFile(ctx context.Context, file string) ([]byte, error) {
	if file == "-" {
		if term.IsTerminal(c.stdin) {
			c.stderr.Printf("Paste the cookies, then press Enter and Ctrl-D (on Windows: Enter, Ctrl-Z, Enter).\n")
		}
		return term.Await(ctx, func() ([]byte, error) { return readText(c.stdin, cookiefile.MaxSize) })
	}
	content, err := readTextFile(file, cookiefile.MaxSize)
	if err != nil && strings.ContainsAny(file, "={") { // the error would quote the cookies
		return nil, refusal.New("FILE is no file that can be read: save the cookies in one, or give - and paste them")
	}
	return content, err
}

func newProfileExportCommand(c *cli) *cobra.Command {
	var to exportTarget
	var format cookiefile.Format
	var domain string
	cmd := &cobra.Command{
		Use:   "export NAME",
		Short: "Print or save a profile's login, with its values unencrypted",
		Example: `  feedwright profile export shop --out shop.json
  feedwright profile export shop --out cookies.txt
  feedwright profile export shop --format header --domain www.shop.example`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeProfileArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			switch {
			case format == "" && strings.EqualFold(filepath.Ext(to.file), ".txt"):
				format = cookiefile.Netscape
			case format == "":
				format = cookiefile.Playwright
			case c.json && to.file == "" && (format == cookiefile.Netscape || format == cookiefile.Header):
				return refusal.Errorf("the format %s is not JSON: leave out --json, or add --out FILE", format)
			}
			export, err := a.Logins.Export(ctx, args[0], format, domain)
			if err != nil {
				return err
			}
			for _, lost := range export.Lost {
				c.warn(fmt.Sprintf("the format %s cannot hold the profile's %s; --format playwright can", format, lost))
			}
			if to.file == "" {
				c.stdout.Printf("%s", export.Content)
				return nil
			}
			if err := to.save(export.Content); err != nil {
				return err
			}
			return c.printDone(map[string]any{"file": to.file, "format": format},
				"Saved the login of %s in %s. Whoever has that file can act as you.", args[0], to.file)
		}),
	}
	to.addTo(cmd)
	cmd.Flags().StringVar((*string)(&format), "format", "", "write this `FORMAT`: playwright (the default), netscape (the default for a .txt file), cookie-editor or header")
	cmd.Flags().StringVar(&domain, "domain", "", "only what belongs to this `HOST`; a header needs it")
	var formats []string
	for _, f := range cookiefile.Formats() {
		formats = append(formats, string(f))
	}
	completeFlag(cmd, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
