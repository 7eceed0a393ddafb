package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/google/shlex"
	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

func newScriptEditCommand(c *cli) *cobra.Command {
	in := &installer{cli: c}
	var from string
	cmd := &cobra.Command{
		Use:   "edit SCRIPT",
		Short: "Change an installed script's source",
		Long: `Open an installed script in $VISUAL or $EDITOR (default: vi, or Notepad on Windows).
An edit that cannot be saved is kept in a file. An update asks before it overwrites an edit.`,
		Example: `  feedwright script edit "Product lookup"
  feedwright script edit "Product lookup" --from mine.user.js`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeInstalled,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			s, err := a.Scripts.Get(ctx, args[0])
			switch {
			case err != nil:
				return err
			case from != "":
				return in.saveEdit(ctx, a, s, from)
			default:
				return in.editDraft(ctx, a, s)
			}
		}),
	}
	cmd.Flags().StringVar(&from, "from", "", "take the new source from `FILE`, and open no editor")
	in.addApprovalFlagsTo(cmd)
	return cmd
}

func (in *installer) editDraft(ctx context.Context, a *app.App, s *scripts.ScriptDetail) error {
	editor, err := in.editor()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "feedwright-edit-")
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, s.ID+scriptSuffix)
	if err := os.WriteFile(draft, []byte(s.Source), 0o600); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	err = in.editUntilValid(ctx, a, s, editor, draft)
	if source, _ := os.ReadFile(draft); err == nil || string(source) == s.Source {
		_ = os.RemoveAll(dir) // it holds nothing that is not installed
		return err
	}
	in.stderr.Printf("Your edit is kept. To save it later: feedwright script edit %s --from %s\n", s.ID, shellWord(draft))
	return err
}

func (in *installer) editUntilValid(ctx context.Context, a *app.App, s *scripts.ScriptDetail, editor []string, draft string) error {
	for {
		// Ctrl-C is the editor's own key, and must not kill it with the text unsaved.
		cmd := exec.CommandContext(context.WithoutCancel(ctx), editor[0], append(editor[1:], draft)...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = in.stdin, os.Stderr, os.Stderr // stdout is for the result
		if err := cmd.Run(); err != nil {
			return refusal.Errorf("the editor %s failed: %w. Name another in the variable VISUAL or EDITOR", editor[0], err)
		}
		err := in.saveEdit(ctx, a, s, draft)
		if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, scripts.ErrScriptChanged) || !in.stderr.CanAsk(in.stdin) {
			return err
		}
		in.stderr.Printf("%s %s\n", term.Red("error:"), hang(failureOf(err).Message))
		if err := in.askTo(ctx, "edit it again", "", false); err != nil {
			return err
		}
	}
}

// editor returns a program and its arguments.
func (in *installer) editor() ([]string, error) {
	command := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	switch _, err := exec.LookPath(command); {
	case err == nil: // a path may have spaces and no quotes
		return []string{command}, nil
	case command == "" && !in.stderr.CanAsk(in.stdin):
		return nil, refusal.New("there is no terminal for an editor: give the new source with --from FILE")
	case command == "" && runtime.GOOS == "windows":
		return []string{"notepad"}, nil
	}
	words, err := shlex.Split(filepath.ToSlash(cmp.Or(command, "vi")))
	if err != nil || len(words) == 0 {
		return nil, refusal.Errorf(`the editor %q is not a command: set VISUAL or EDITOR to one, such as "code --wait"`, command)
	}
	return words, nil
}

func (in *installer) saveEdit(ctx context.Context, a *app.App, s *scripts.ScriptDetail, file string) error {
	source, err := readTextFile(file, script.MaxSourceSize)
	if err != nil {
		return err
	}
	if string(source) == s.Source {
		return in.printDone(s.ScriptSummary, "%s is unchanged.", s.Name)
	}
	review, err := a.Scripts.ReviewEdit(ctx, s.ID, s.Revision, source)
	if err == nil {
		s, err = in.install(ctx, a, review)
	}
	if err != nil {
		return err
	}
	return in.printDone(s.ScriptSummary, "Saved your edit of %s.", s.Name)
}
