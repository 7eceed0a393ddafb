package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// checkRepeatedFlags refuses a flag that takes one value and was given two. It reads args
// again, without setting anything, since a parsed flag has kept only its last value.
func checkRepeatedFlags(cmd *cobra.Command, args []string) error {
	if cmd.DisableFlagParsing { // a shell's request for completions holds another command's flags
		return nil
	}
	again := pflag.NewFlagSet("", pflag.ContinueOnError)
	again.AddFlagSet(cmd.Flags())
	given := map[string]string{}
	var conflict error // pflag would print the usage for an error that it is handed
	err := again.ParseAll(args, func(flag *pflag.Flag, value string) error {
		_, repeatable := flag.Value.(pflag.SliceValue)
		if earlier, twice := given[flag.Name]; twice && !repeatable && earlier != value {
			conflict = errRepeatedFlag(flag, earlier, value)
		}
		given[flag.Name] = value
		return nil
	})
	if err != nil {
		return err
	}
	return conflict
}

func errRepeatedFlag(flag *pflag.Flag, first, second string) error {
	// JSON may hold a secret, and so may an address: a database's, a proxy's, a webhook's.
	if takes, _ := pflag.UnquoteUsage(flag); takes == "JSON" || takes == "URL" || redact.IsSecretName(flag.Name) {
		return refusal.Errorf("--%s takes one value, and is given twice with different ones: keep one", flag.Name)
	}
	return refusal.Errorf("--%s takes one value, and is given twice, as %q and as %q: keep one", flag.Name, first, second)
}

// checkRepeatedFields refuses NAME=VALUE arguments that give one name two values. It quotes neither, since they may be secret.
func checkRepeatedFields(pairs []string) error {
	given := map[string]string{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		if earlier, twice := given[name]; twice && earlier != value {
			return refusal.Errorf(`%s is given twice with different values: keep one, or write a list as JSON, such as ["a","b"]`, name)
		}
		given[name] = value
	}
	return nil
}
