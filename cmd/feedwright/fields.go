package main

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

// showFieldsInHelp makes `COMMAND SCRIPT --help` describe that script.
func showFieldsInHelp(cmd *cobra.Command, load scriptLoader, tool *string) {
	general := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd.Flags().NArg() == 0 {
			general(cmd, args)
			return
		}
		s, err := load(cmd.Flags().Arg(0))
		if err != nil {
			term.NewPrinter(cmd.ErrOrStderr()).Printf("%s %s\n\n", term.Yellow("warning:"), failureOf(err).Message)
			general(cmd, args)
			return
		}
		p := term.NewPrinter(cmd.OutOrStdout())
		p.Printf("%s\n", term.Bold(term.Line(s.Name+" "+s.Version)))
		if s.Description != "" {
			p.Printf("%s\n", term.Line(s.Description))
		}
		printTools(p, s, *tool)
		p.Printf("\nFor the flags, see '%s --help'.\n", cmd.CommandPath())
	})
}

// printTools describes the chosen tool's fields, or every tool's if name chooses none.
func printTools(p *term.Printer, s *script.Script, name string) {
	tools := s.Tools
	if tool, err := s.Tool(name); err == nil {
		tools = []*script.Tool{tool}
	}
	for _, tool := range tools {
		if tool.Name == "" {
			p.Printf("\nThe script declares no tool, so it takes any -i FIELD=VALUE.\n")
			continue
		}
		heading := tool.Name
		if len(s.Tools) > 1 {
			heading = "--tool " + heading
		}
		p.Printf("\n%s  %s\n", term.Bold(term.Line(heading)), term.Line(cmp.Or(tool.Description, tool.Title)))
		var rows [][]string
		for _, f := range leafFields(tool.Fields()) {
			rows = append(rows, []string{"-i " + f.Name + "=" + placeholder(f), necessity(f), cmp.Or(f.Description, f.Title)})
		}
		if len(rows) == 0 {
			p.Printf("  It declares no fields.\n")
		}
		p.Table(nil, rows)
	}
}

// leafFields replaces each object with its own fields, named by the dotted path that -i takes.
func leafFields(fields []script.Field) []script.Field {
	var leaves []script.Field
	for _, f := range fields {
		if len(f.Fields) == 0 {
			leaves = append(leaves, f)
		}
		for _, leaf := range leafFields(f.Fields) {
			leaf.Name, leaf.Required = f.Name+"."+leaf.Name, f.Required && leaf.Required
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

// choices lists the values that a field takes, as they are typed, if they are few and known.
func choices(f script.Field) []string {
	if f.Type == "boolean" && len(f.Enum) == 0 {
		return []string{"true", "false"}
	}
	var texts []string
	for _, value := range f.Enum {
		text := string(value)
		_ = json.Unmarshal(value, &text) // a string loses its quotes; anything else stays as written
		texts = append(texts, text)
	}
	return texts
}

func placeholder(f script.Field) string {
	if f.IsFile() {
		return "FILE"
	}
	return cmp.Or(strings.Join(choices(f), "|"), strings.ToUpper(f.Type), "VALUE")
}

func necessity(f script.Field) string {
	switch {
	case f.Default != nil && f.Secret:
		return "default " + redact.Mask
	case f.Default != nil:
		return "default " + string(f.Default)
	case f.Required:
		return "required"
	default:
		return "optional"
	}
}
