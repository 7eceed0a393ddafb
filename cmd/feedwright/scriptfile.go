package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const scriptSuffix = ".user.js"

// scriptFileOf completes a name that has no extension.
func scriptFileOf(name string) string {
	if filepath.Ext(name) == "" {
		return name + scriptSuffix
	}
	return name
}

// scriptLoader finds the script that a command's argument names.
type scriptLoader func(name string) (*script.Script, error)

// loadScript reads and parses a script's file. As with script.Parse, the script is never nil,
// and its Problems hold the cause of any error.
func loadScript(file string) (*script.Script, error) {
	source, err := readTextFile(file, script.MaxSourceSize)
	if err != nil {
		return unreadable(err)
	}
	s, err := script.Parse(source)
	if invalid, ok := errors.AsType[*script.Error](err); ok {
		return s, &script.Error{Code: invalid.Code, Message: file + ": " + invalid.Message, Stack: invalid.Stack}
	}
	return s, err
}

func unreadable(cause error) (*script.Script, error) {
	failure := failureOf(cause)
	s := &script.Script{Problems: []script.Problem{{Severity: "error", Message: failure.Message}}}
	if task.IsFault(failure.Code) {
		return s, cause
	}
	return s, &script.Error{Code: script.CodeInvalidScript, Message: failure.Message}
}

// position is FILE:LINE, as editors and CI logs link it.
func position(file string, line int) string {
	if line <= 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// namesFile tells a script's file from an installed script's id or name.
func namesFile(name string) bool {
	if info, err := os.Stat(name); err == nil {
		return !info.IsDir()
	}
	return strings.HasSuffix(strings.ToLower(name), ".user.js") || (filepath.Ext(name) == ".js" && strings.ContainsAny(name, `/\`))
}

// anyScript loads a file or an installed script, for help and completion.
func (c *cli) anyScript(cmd *cobra.Command) scriptLoader {
	return func(name string) (s *script.Script, err error) {
		if namesFile(name) {
			return loadScript(name)
		}
		err = c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			installed, err := a.Scripts.Get(ctx, name)
			if err == nil {
				s = installed.Parsed
			}
			return err
		})(cmd, nil)
		if err != nil {
			return unreadable(err)
		}
		return s, nil
	}
}
