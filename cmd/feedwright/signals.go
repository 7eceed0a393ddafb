package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// closingDrain is what tasks get of the five seconds that Windows allows once the window is closed.
// The rest is for cancelling them, recording that, and removing the browser's files.
const closingDrain = 2500 * time.Millisecond

// outOfTimeKey finds, in a command's context, a channel that is closed when the system is about to end the process.
type outOfTimeKey struct{}

func outOfTime(ctx context.Context) <-chan struct{} {
	closed, _ := ctx.Value(outOfTimeKey{}).(chan struct{})
	return closed
}

// interruptible returns a context that the first signal cancels. The second ends the process at once.
// The closing of the terminal is never that second signal: it often comes twice, and asks for no haste.
func interruptible() context.Context {
	// Unhandled, SIGPIPE would end `feedwright run ... | head` before it has closed the browser.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	stops, closings := make(chan os.Signal, 2), make(chan os.Signal, 1)
	signal.Notify(stops, os.Interrupt)
	if runtime.GOOS == "windows" {
		signal.Notify(closings, syscall.SIGTERM) // Go's name for a closed window, a logoff and a shutdown
	} else {
		signal.Notify(stops, syscall.SIGTERM)
		if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
			signal.Notify(closings, syscall.SIGHUP)
		}
	}

	timeIsUp := make(chan struct{})
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), outOfTimeKey{}, timeIsUp))
	go func() {
		<-stops
		cancel()
		<-stops
		os.Exit(int(exitInterrupted))
	}()
	go func() {
		<-closings
		cancel()
		if runtime.GOOS == "windows" {
			time.Sleep(closingDrain)
			close(timeIsUp)
		}
	}()
	return ctx
}
