package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
)

func newCompletionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a shell's completion script",
		Long: `Print a shell's completion script. It completes commands and flags, and a script's
own tools and fields. Add the line for your shell to its start-up file.`,
		Example: `  source <(feedwright completion bash)
  source <(feedwright completion zsh)
  feedwright completion fish | source
  feedwright completion powershell | Out-String | Invoke-Expression`,
		Args:      takes(1, 1),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root, out := cmd.Root(), cmd.OutOrStdout(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			default:
				return refusal.Errorf("no completion for %q: choose %s", args[0], strings.Join(cmd.ValidArgs, ", "))
			}
		},
	}
}

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // the command has no such flag
	}
}

func completeScriptFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"js"}, cobra.ShellCompDirectiveFilterFileExt
}

func completeTools(load scriptLoader) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		var found completions
		if len(args) > 0 {
			s, _ := load(args[0])
			for _, tool := range s.Tools {
				found.add(tool.Name, cmp.Or(tool.Title, tool.Description))
			}
		}
		return found, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeFields offers "FIELD=", and after it the field's choices.
func completeFields(load scriptLoader, toolName *string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		s, _ := load(args[0])
		tool, err := s.Tool(*toolName)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var names, values completions
		for _, f := range leafFields(tool.Fields()) {
			names.add(f.Name+"=", cmp.Or(f.Description, f.Title))
			if strings.HasPrefix(typed, f.Name+"=") {
				for _, choice := range choices(f) {
					values.add(f.Name+"="+choice, "")
				}
			}
		}
		if strings.Contains(typed, "=") {
			return values, cobra.ShellCompDirectiveNoFileComp
		}
		return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
}

type completions []string

// add leaves out a script's word if a shell would take any of it for more than text.
func (c *completions) add(word, description string) {
	if word == term.Line(word) && !strings.ContainsAny(word, "$`'\"\\;&|<>(){}*?!") {
		*c = append(*c, cobra.CompletionWithDesc(word, term.Line(description)))
	}
}
