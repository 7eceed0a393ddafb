// Feedwright runs SellerFeeds userscripts in Chrome, with no extension.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
)

func main() {
	cobra.MousetrapHelpText = "" // else cobra refuses whatever Explorer starts, shortcuts too
	if len(os.Args) == 1 && mousetrap.StartedByExplorer() {
		os.Exit(doubleClicked(interruptible(), os.Stdin, os.Stderr))
	}
	os.Exit(execute(interruptible(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// interruptible returns a context that the first signal cancels. The second ends the process at once.
func interruptible() context.Context {
	// Unhandled, SIGPIPE would end `feedwright run ... | head` before it has closed the browser.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		cancel()
		<-signals
		os.Exit(int(exitInterrupted))
	}()
	return ctx
}
