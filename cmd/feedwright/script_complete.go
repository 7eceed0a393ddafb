package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/term"
)

// completeStored offers what find adds. It is silent about errors, which would land in the user's command line.
func completeStored(cmd *cobra.Command, find func(context.Context, *app.App, *completions) error) ([]string, cobra.ShellCompDirective) {
	var found completions
	silent := &cli{stderr: term.NewPrinter(io.Discard)}
	_ = silent.withApp(func(ctx context.Context, a *app.App, _ []string) error { return find(ctx, a, &found) })(cmd, nil)
	return found, cobra.ShellCompDirectiveNoFileComp
}

// completeInstalled offers each script's name and, once a start of it is typed, its id.
func completeInstalled(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return completeStored(cmd, func(ctx context.Context, a *app.App, found *completions) error {
		scripts, err := a.Scripts.List(ctx)
		for _, s := range scripts {
			if strings.HasPrefix(s.Name, strings.ReplaceAll(typed, `\ `, " ")) {
				found.add(s.Name, s.Version)
			} else if strings.HasPrefix(s.ID, typed) {
				found.add(s.ID, s.Name)
			}
		}
		return err
	})
}

// completeAnyScript offers installed scripts and files. A shell lists files by itself only if it is given no words.
func completeAnyScript(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	installed, directive := completeInstalled(cmd, args, typed)
	if len(installed) == 0 {
		return completeScriptFiles(cmd, args, typed)
	}
	var files completions
	matches, _ := filepath.Glob(typed + "*.js")
	for _, file := range matches {
		files.add(file, "file")
	}
	return slices.Concat(installed, files), directive
}

func completePresets(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return completeStored(cmd, func(ctx context.Context, a *app.App, found *completions) error {
		presets, err := a.Presets.List(ctx)
		for _, p := range presets {
			found.add(p.Name, strings.Join(p.Keys, ", "))
		}
		return err
	})
}
