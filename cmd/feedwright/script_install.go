package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/script"
)

// installer takes a review to the user, and their answer to the app.
type installer struct {
	*cli
	yes, force, dryRun bool
}

func (in *installer) addApprovalFlagsTo(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&in.yes, "yes", "y", false, "approve the script's sites, libraries and main-world access without being asked")
	config.AddFlags(cmd.Flags(), "insecure", "host-map")
}

func (in *installer) addFlagsTo(cmd *cobra.Command) {
	in.addApprovalFlagsTo(cmd)
	cmd.Flags().BoolVar(&in.force, "force", false, "overwrite your own edits to the installed script")
	cmd.Flags().BoolVar(&in.dryRun, "dry-run", false, "show the review and the source or its diff, and install nothing")
}

func newScriptInstallCommand(c *cli) *cobra.Command {
	in := &installer{cli: c}
	cmd := &cobra.Command{
		Use:   "install FILE|URL|DRAFT",
		Short: "Review a script and install it, or a higher version of it",
		Long: `Review a script and install it. URL is HTTPS and ends in .user.js. DRAFT is an id from
'feedwright script drafts', and always needs approval.

A script with the @name and @namespace of an installed one updates it: its @version must
be higher, and only a new site, a new library or a move into the main world needs approval.`,
		Example: `  feedwright script install product.user.js
  feedwright script install https://shop.example/product.user.js --yes`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeScriptFiles,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			review, err := reviewFileOrAddress(ctx, a, args[0])
			if err != nil {
				return err
			}
			if in.dryRun {
				return in.preview(review)
			}
			s, err := in.install(ctx, a, review)
			if err != nil {
				return err
			}
			if review.Installed != nil {
				return c.printDone(s.ScriptSummary, "Updated %s from %s to %s.", s.Name, review.Installed.Version, s.Version)
			}
			if err := c.printDone(s.ScriptSummary, "Installed %s %s (id %s).", s.Name, s.Version, s.ID); err != nil || c.json {
				return err
			}
			return in.welcome(ctx, a, s)
		}),
	}
	in.addFlagsTo(cmd)
	return cmd
}

func reviewFileOrAddress(ctx context.Context, a *app.App, from string) (*scripts.Review, error) {
	if scripts.IsDraftID(from) {
		return a.Scripts.ReviewDraft(ctx, from)
	}
	if strings.Contains(from, "://") {
		return a.Scripts.ReviewAddress(ctx, strings.TrimSpace(from))
	}
	source, err := readTextFile(from, script.MaxSourceSize)
	if err != nil {
		return nil, err
	}
	return a.Scripts.ReviewFile(ctx, source, from)
}

func (in *installer) preview(r *scripts.Review) error {
	if in.json {
		return in.stdout.JSON(r)
	}
	if r.Installed == nil {
		printNumbered(in.stdout, r.Source)
	}
	printReview(in.stdout, r)
	return nil
}

func (in *installer) install(ctx context.Context, a *app.App, r *scripts.Review) (_ *scripts.ScriptDetail, err error) {
	printReview(in.stderr, r)
	consent := scripts.Consent{OverwriteEdits: in.force}
	if in.yes {
		consent.Approved = r.Hash
	}
	if in.stderr.CanAsk(in.stdin) {
		if r.NeedsApproval && !in.yes {
			err = in.askApproval(ctx, r)
		}
		if err == nil && r.LosesEdits {
			err = in.askTo(ctx, "overwrite your own edits to this script", "--force", in.force)
		}
		if err != nil {
			return nil, err
		}
		consent = scripts.Consent{Approved: r.Hash, OverwriteEdits: true}
	}
	switch s, err := a.Scripts.Install(ctx, r, consent); {
	case errors.Is(err, scripts.ErrNeedsApproval):
		return nil, fmt.Errorf("%w: add --yes to give it", err)
	case errors.Is(err, scripts.ErrLosesEdits):
		return nil, fmt.Errorf("%w: keep a copy with 'feedwright script export %s --out FILE', then add --force", err, r.ID)
	default:
		return s, err
	}
}

func (in *installer) askApproval(ctx context.Context, r *scripts.Review) error {
	question := "Install it, and allow it these sites?"
	if r.Installed != nil && r.Draft != "" {
		question = "Replace the installed script by this draft, and allow it these sites?"
	} else if r.Installed != nil {
		question = "Allow it what is marked NEW?"
	}
	for {
		switch answer, err := in.stderr.Ask(ctx, in.stdin, question+" [y/N, s shows the source]"); strings.ToLower(answer) {
		case "y", "yes", "是":
			return nil
		case "s":
			printNumbered(in.stderr, r.Source)
			printReview(in.stderr, r)
		default:
			if err != nil {
				return err
			}
			return errAnsweredNo
		}
	}
}

// welcome offers a new script's templates, and says what to try.
func (in *installer) welcome(ctx context.Context, a *app.App, s *scripts.ScriptDetail) error {
	next := [][]string{{"feedwright run " + s.ID + " --help", "see its fields"}}
	for i, template := range s.Parsed.Templates {
		saved := false
		if !in.yes && in.stderr.CanAsk(in.stdin) {
			var err error
			if saved, err = in.offerTemplate(ctx, a, s.Parsed, template); err != nil {
				return err
			}
		}
		if command := "feedwright preset set NAME --template " + s.ID; !saved {
			if len(s.Templates) > 1 {
				command += fmt.Sprintf(" --form %d", i+1)
			}
			next = append(next, []string{command, "fill in " + template.Title})
		}
	}
	in.suggest(next)
	return nil
}
