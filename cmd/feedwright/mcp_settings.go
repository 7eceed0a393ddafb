package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/console"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
)

const (
	databaseVariable  = "FEEDWRIGHT_DATABASE"
	secretKeyVariable = "FEEDWRIGHT_SECRET_KEY" //nolint:gosec // its name, not its value
)

// mcpCommand is what an AI client on this machine runs. The client has neither this process's folder nor its variables.
func mcpCommand(cfg config.Config, flags *pflag.FlagSet) ([]string, error) {
	program, home, err := ownPaths(cfg)
	command := []string{program, "mcp", "serve", "--home", home}
	// A file that was only found in the working folder is not trusted, and naming it would trust it.
	if !flags.Changed("config") && os.Getenv("FEEDWRIGHT_CONFIG") == "" || cfg.File == "" {
		return command, err
	}
	file, fileErr := filepath.Abs(cfg.File)
	return append(command, "--config", file), cmp.Or(err, fileErr)
}

// mcpBlanks lists the secret settings that [mcpCommand] needs and would find in no file.
func mcpBlanks(flags *pflag.FlagSet) (variables []string) {
	if flags.Changed("database") || os.Getenv(databaseVariable) != "" {
		variables = append(variables, databaseVariable)
	}
	if os.Getenv(secretKeyVariable) != "" {
		variables = append(variables, secretKeyVariable)
	}
	return variables
}

func checkFilledIn(cfg config.Config) error {
	if cfg.Database == console.Blank || cfg.SecretKey == console.Blank {
		return refusal.Errorf(`the AI client's settings still have %s under "env": replace it with the value that 'feedwright serve' was started with`, console.Blank)
	}
	return nil
}

// checkToolsReadable fails the start for a missing key. A client shows that, where it would show an empty list without a word.
func checkToolsReadable(ctx context.Context, a *app.App) error {
	if _, err := a.Publishing.Catalog().Tools(ctx); store.IsKeyFault(err) {
		return fmt.Errorf(`%w. No tool can be listed without it: put the variable under "env" in the AI client's settings`, err)
	}
	return nil
}
