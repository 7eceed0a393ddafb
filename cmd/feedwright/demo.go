package main

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/examples"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

func newDemoCommand(c *cli) *cobra.Command {
	r := &runCommand{cli: c, taskFlags: taskFlags{load: loadExample, isFile: func(string) bool { return true }}}
	var serve bool
	var shopConfig demoshop.Config
	cmd := &cobra.Command{
		Use:   "demo [EXAMPLE]",
		Short: "Run an example against a built-in shop, offline",
		Long: `Start a small shop on this machine and run an example script against it.
With no arguments, it looks up one product, and needs no network.

EXAMPLE is one of ` + strings.Join(exampleNames(), ", ") + `,
or your own script's file for http://` + demoshop.Host + `/.
'feedwright demo EXAMPLE --help' lists its fields.`,
		Example: `  feedwright demo
  feedwright demo search -i keyword=lamp
  feedwright demo --serve`,
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(exampleNames(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			if serve && len(args) > 0 {
				return refusal.New("--serve runs no example: leave out one or the other")
			}
			if r.exportFile != "" && len(args) == 0 {
				return refusal.New("--export takes one example's result: name the example")
			}
			cfg, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			shop, err := demoshop.Start(shopConfig)
			if err != nil {
				return refusal.Errorf("%w; name a free address with --listen, such as 127.0.0.1:8421", err)
			}
			defer shop.Close()

			switch {
			case serve:
				return c.serveShop(cmd.Context(), shop.Addr)
			case len(args) > 0:
				return r.run(cmd.Context(), withShop(cfg, shop.Addr), args[0])
			default:
				return r.tour(cmd.Context(), withShop(cfg, shop.Addr))
			}
		},
	}
	cmd.Flags().BoolVar(&serve, "serve", false, "keep the shop open until Ctrl-C, for your own scripts")
	cmd.Flags().StringVar(&shopConfig.Listen, "listen", "", "open the shop at this `ADDRESS:PORT` (default: a free port on 127.0.0.1)")
	cmd.Flags().IntVar(&shopConfig.RobotCheckAfter, "robot-check-after", 0, "show the shop's robot check after `N` product pages")
	r.addFlagsTo(cmd)
	return cmd
}

func withShop(cfg config.Config, address string) config.Config {
	hosts := map[string]string{}
	maps.Copy(hosts, cfg.HostMap)
	hosts[demoshop.Host] = address
	cfg.HostMap = hosts
	return cfg
}

// tour is the demo with no arguments.
func (r *runCommand) tour(ctx context.Context, cfg config.Config) error {
	if r.input == "" && len(r.fields) == 0 {
		r.fields = []string{"productId=A1"}
	}
	r.stderr.Printf("%s\n", term.Dim("Running the example product.user.js against a built-in shop."))
	if err := r.run(ctx, cfg, "product"); err != nil {
		return err
	}
	r.suggest([][]string{
		{"feedwright demo search -i keyword=lamp", "read several pages into a file"},
		{"feedwright demo product -i productId=nope", "see how a failure is reported"},
		{"feedwright demo --serve", "keep the shop open"},
		{"feedwright new my.user.js", "start your own script"},
	})
	return nil
}

func (c *cli) serveShop(ctx context.Context, address string) error {
	home, hostMap := "http://"+address+"/", demoshop.Host+"="+address
	if c.json {
		err := c.stdout.JSON(map[string]string{
			"url": home, "hostMap": hostMap, "username": demoshop.Username, "password": demoshop.Password,
		})
		if err != nil {
			return err
		}
	} else {
		c.stdout.Printf("%s\n", term.Bold("The demo shop is open; Ctrl-C closes it."))
		c.stdout.Table(nil, [][]string{
			{"in your browser", home},
			{"for scripts", "--host-map " + hostMap},
			{"login", demoshop.Username + ", with the password " + demoshop.Password},
		})
		c.suggest([][]string{
			{"feedwright new shop.user.js --url http://" + demoshop.Host + "/"},
			{"feedwright run shop.user.js --host-map " + hostMap},
		})
	}
	<-ctx.Done()
	return exitInterrupted
}

// loadExample reads the user's own file only if name is that file's: a short name is always built in.
func loadExample(name string) (*script.Script, error) {
	if _, err := os.Stat(name); err == nil && strings.HasSuffix(name, ".js") {
		return loadScript(name)
	}
	source, err := examples.FS.ReadFile(scriptFileOf(name))
	if err != nil {
		return unreadable(refusal.Errorf("no example or script's file is named %q: the examples are %s", name, strings.Join(exampleNames(), ", ")))
	}
	return script.Parse(source)
}

func exampleNames() []string {
	names, _ := fs.Glob(examples.FS, "*"+scriptSuffix) // only a bad pattern fails
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, scriptSuffix)
	}
	return names
}
