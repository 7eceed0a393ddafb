package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/kit/language"
)

// languageFlag is --language. It is empty until it is given.
type languageFlag struct{ language.Language }

func (f *languageFlag) addTo(cmd *cobra.Command, usage string) {
	cmd.Flags().Var(f, "language", usage)
	completeFlag(cmd, "language", cobra.FixedCompletions([]string{string(language.English), string(language.Chinese)}, cobra.ShellCompDirectiveNoFileComp))
}

func (f *languageFlag) String() string { return string(f.Language) }
func (*languageFlag) Type() string     { return "string" }

func (f *languageFlag) Set(text string) error {
	if f.Language = language.Match(text); f.Language == "" {
		return errors.New("choose en or zh-CN")
	}
	return nil
}
