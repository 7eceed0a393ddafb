// Feedwright runs SellerFeeds userscripts in Chrome, with no extension.
package main

import (
	"os"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
)

func main() {
	cobra.MousetrapHelpText = "" // else cobra refuses whatever Explorer starts, shortcuts too
	ctx, args := interruptible(), os.Args[1:]
	switch {
	case len(args) == 0 && mousetrap.StartedByExplorer():
		os.Exit(serveInWindow(ctx, os.Stdin, os.Stderr, "--open"))
	case len(args) > 0 && args[0] == "serve" && mousetrap.StartedByExplorer(): // at login, or by a shortcut
		os.Exit(serveInWindow(ctx, os.Stdin, os.Stderr, args[1:]...))
	}
	os.Exit(execute(ctx, args, os.Stdin, os.Stdout, os.Stderr))
}
