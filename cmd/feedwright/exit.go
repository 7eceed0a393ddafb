package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

// exitStatus is also an error: the one that a command returns when it has printed its outcome itself.
type exitStatus int //nolint:errname // a status first, an error second

//nolint:errname // as above
const (
	exitOK          exitStatus = 0
	exitFailed      exitStatus = 1
	exitRefused     exitStatus = 2
	exitMachine     exitStatus = 3
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func exitStatusOf(code script.Code) exitStatus {
	switch {
	case code == script.CodeInvalidScript, code == script.CodeInvalidInput:
		return exitRefused
	case task.IsFault(code):
		return exitMachine
	default:
		return exitFailed
	}
}

// outcome is the error, if any, that ends a command which has printed this report.
func outcome(report *task.Report) error {
	switch {
	case report.Status == task.Cancelled:
		return exitInterrupted
	case report.Error != nil:
		return exitStatusOf(report.Error.Code)
	default:
		return nil
	}
}

// earlyEnd is what --json prints when no task ran.
type earlyEnd struct {
	Status task.Status   `json:"status"`
	Error  *script.Error `json:"error,omitempty"`
}

// conclude prints the error with which a command ended, and returns its exit status.
func (c *cli) conclude(err error) exitStatus {
	if err == nil {
		return exitOK
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return status
	}
	if errors.Is(err, context.Canceled) {
		c.printEarlyEnd(earlyEnd{Status: task.Cancelled})
		return exitInterrupted
	}

	failure := failureOf(err)
	c.stderr.Printf("%s %s\n", term.Red("error:"), hang(failure.Message))
	if hinted, ok := errors.AsType[hintedError](err); ok {
		hinted.hint(c.stderr)
	}
	c.printEarlyEnd(earlyEnd{Status: task.Failed, Error: failure})
	return exitStatusOf(failure.Code)
}

func (c *cli) printEarlyEnd(r earlyEnd) {
	if c.json {
		_ = c.stdout.JSON(r) // strings always encode
	}
}

// hintedError carries help for people, which stays out of the JSON.
type hintedError struct {
	error
	hint func(*term.Printer)
}

func (e hintedError) Unwrap() error { return e.error }

func withHint(err error, hint func(*term.Printer)) error {
	return hintedError{err, hint}
}

// takes accepts from least to most arguments (-1: any number), and says what is wrong with others.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return refusal.Errorf("an argument is missing: %s", cmd.UseLine())
		case most < 0 || len(args) <= most:
			return nil
		}
		if field, _, ok := strings.Cut(args[most], "="); ok && cmd.Flags().ShorthandLookup("i") != nil {
			return refusal.Errorf("each field needs its own -i: write -i %s=VALUE", field)
		}
		return refusal.Errorf("too many arguments (put quotes around a value with spaces): %s", cmd.UseLine())
	}
}
