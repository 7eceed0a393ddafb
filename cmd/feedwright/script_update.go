package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

// scriptUpdate is what became of one script.
type scriptUpdate struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Status is updated, available (in a dry run), current, skipped or failed.
	Status string          `json:"status"`
	Review *scripts.Review `json:"review,omitempty"`
	Error  *script.Error   `json:"error,omitempty"`
}

func newScriptUpdateCommand(c *cli) *cobra.Command {
	in := &installer{cli: c}
	cmd := &cobra.Command{
		Use:   "update [SCRIPT]",
		Short: "Update one script, or all, from their addresses",
		Long: `Update one script, or all, by @updateURL and @downloadURL, or else from the address that
each was installed from. Only a new site, a new library or a move into the main world needs approval.`,
		Args:              takes(0, 1),
		ValidArgsFunction: completeInstalled,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			if len(args) == 0 {
				return in.updateAll(ctx, a)
			}
			s, err := a.Scripts.Find(ctx, args[0])
			if err != nil {
				return err
			}
			update, err := in.update(ctx, a, s)
			if err != nil || !c.json {
				return err
			}
			return c.stdout.JSON([]scriptUpdate{update})
		}),
	}
	in.addFlagsTo(cmd)
	return cmd
}

// updateAll goes on after a failure: one dead address must not hold the other scripts back.
func (in *installer) updateAll(ctx context.Context, a *app.App) error {
	installed, err := a.Scripts.List(ctx)
	if err != nil {
		return err
	}
	var updates task.List[scriptUpdate]
	status := exitOK
	for _, s := range installed {
		update, err := in.update(ctx, a, s)
		switch {
		case errors.Is(err, context.Canceled):
			return err
		case errors.Is(err, scripts.ErrNoUpdateAddress):
			update.Status = "skipped"
			in.tell("%s has no address to update from.", s.Name)
		case err != nil:
			update.Status, update.Error = "failed", failureOf(err)
			status = max(status, exitStatusOf(update.Error.Code))
			in.stderr.Printf("%s %s was not updated: %s\n", term.Red("error:"), term.Line(s.Name), hang(update.Error.Message))
		}
		updates = append(updates, update)
	}
	if in.json || len(installed) == 0 {
		if err := in.printList(updates, nil, nil, noScripts); err != nil {
			return err
		}
	}
	return status
}

func (in *installer) update(ctx context.Context, a *app.App, s scripts.ScriptSummary) (scriptUpdate, error) {
	update := scriptUpdate{ID: s.ID, Name: s.Name, Version: s.Version}
	review, err := a.Scripts.ReviewUpdate(ctx, s.ID)
	switch {
	case errors.Is(err, scripts.ErrUpToDate):
		update.Status = "current"
		in.tell("%s %s is up to date.", s.Name, s.Version)
	case err != nil:
		return update, err
	case in.dryRun:
		if update.Status, update.Review = "available", review; !in.json {
			printReview(in.stdout, review)
		}
	default:
		if _, err := in.install(ctx, a, review); err != nil {
			return update, err
		}
		update.Status, update.Version = "updated", review.Version
		in.tell("Updated %s from %s to %s.", s.Name, s.Version, review.Version)
	}
	return update, nil
}

// tell prints one result for people, as soon as it is known.
func (in *installer) tell(format string, args ...any) {
	if !in.json {
		in.stdout.Printf("%s\n", term.Line(fmt.Sprintf(format, args...)))
	}
}
