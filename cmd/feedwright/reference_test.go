package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/feedwright/feedwright/config"
)

// The generator is a test so that it can see the commands, and adds nothing to the program.
//go:generate go test -run TestReferencesAreCurrent . -rewrite

var rewriteReferences = flag.Bool("rewrite", false, "write the generated pages of docs/ anew")

const generatedMark = "<!-- Written by `go generate ./cmd/feedwright`. Do not edit. -->\n\n"

func TestReferencesAreCurrent(t *testing.T) {
	t.Parallel()
	root := newRootCommand(&cli{})
	test, _, _ := root.Find([]string{"test"})
	test.Flag("concurrency").DefValue = "one for each core, up to 4" // not this machine's number
	for file, text := range map[string]string{
		"../../docs/commands.md": generatedMark + commandReference(root),
		"../../docs/settings.md": generatedMark + settingsReference(root),
	} {
		if *rewriteReferences {
			if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(readPage(t, file), text); diff != "" {
			t.Errorf("%s is stale: run go generate ./cmd/feedwright\n%s", file, diff)
		}
	}
}

func readPage(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func commandReference(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString("# Commands\n\n`feedwright COMMAND --help` prints the same. A flag that is a [setting](settings.md) can also come from a variable or a file.\n\n")
	page.WriteString("| command | does |\n| --- | --- |\n")
	for _, cmd := range root.Commands() {
		fmt.Fprintf(&page, "| [%s](#%[1]s) | %s |\n", cmd.Name(), cell(cmd.Short))
	}
	page.WriteString("\nEvery command takes:\n" + flagTable(root.PersistentFlags(), false))

	for _, cmd := range descendants(root) {
		name := shortPath(cmd)
		fmt.Fprintf(&page, "\n%s %s\n\n%s.\n", strings.Repeat("#", 1+len(strings.Fields(name))), name, cmd.Short)
		help := []string{cmd.Parent().CommandPath() + " " + cmd.Use, cmd.Long}
		if cmd.Example != "" {
			help = append(help, "Examples:\n"+cmd.Example)
		}
		fmt.Fprintf(&page, "\n```text\n%s\n```\n", strings.TrimSpace(strings.ReplaceAll(strings.Join(help, "\n\n"), "\n\n\n\n", "\n\n")))
		page.WriteString(flagTable(cmd.NonInheritedFlags(), true))
	}
	return page.String()
}

// flagTable can leave settings to their own page, since many commands share them.
func flagTable(flags *pflag.FlagSet, onlyNameSettings bool) string {
	var rows, settings []string
	flags.VisitAll(func(f *pflag.Flag) {
		switch {
		case f.Hidden:
		case onlyNameSettings && isSetting(f):
			settings = append(settings, "`--"+f.Name+"`")
		default:
			name, usage := describeFlag(f)
			rows = append(rows, fmt.Sprintf("| `%s` | %s |\n", cell(name), cell(usage)))
		}
	})
	var table string
	if len(rows) > 0 {
		table = "\n| flag | effect |\n| --- | --- |\n" + strings.Join(rows, "")
	}
	if len(settings) > 0 {
		table += "\n[Settings](settings.md): " + strings.Join(settings, ", ") + ".\n"
	}
	return table
}

func describeFlag(f *pflag.Flag) (name, usage string) {
	value, usage := pflag.UnquoteUsage(f)
	if name = strings.TrimSpace("--" + f.Name + " " + value); f.Shorthand != "" {
		name = "-" + f.Shorthand + ", " + name
	}
	switch f.DefValue {
	case "", "false", "0", "0s", "[]":
	default:
		usage += " (default: " + f.DefValue + ")"
	}
	return name, usage
}

func settingsReference(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString("# Settings\n\n" +
		"A flag overrides a variable, and a variable overrides the settings file. For example, the setting `keep-for` is\n" +
		"the flag `--keep-for`, the variable `FEEDWRIGHT_KEEP_FOR`, and a key in the file:\n\n" +
		"```yaml\nkeep-for: 30d\nblock: [image, font]\nhost-map:\n  shop.example: 10.0.0.5:8080\nbrowser: 'C:\\Tools\\chrome.exe'   # a Windows path goes in single quotes\n```\n\n" +
		"The file is the one that `--config` or `FEEDWRIGHT_CONFIG` names. If none is named, `" + config.FileName + "` in\n" +
		"[the data folder](history.md#where-it-is) is read first. A file of that name in the working folder then overrides single settings and\n" +
		"mapped hosts. An unknown key is an error. In a variable, commas separate a list. A secret has no flag, because a\n" +
		"process list would show it.\n\n" +
		"The working folder may belong to someone else, so its file may contain only these settings. To use others,\n" +
		"name the file with `--config`.\n\n" + workingFolderSettings() + "\n" +
		"| setting, variable | default | effect | a flag of |\n| --- | --- | --- | --- |\n")
	for _, s := range config.Settings() {
		standard := "`" + s.Default + "`"
		effect, explained, _ := strings.Cut(strings.ReplaceAll(s.Description, "`", ""), " (default: ")
		if s.Default == "" {
			standard = strings.TrimSuffix(explained, ")")
		}
		fmt.Fprintf(&page, "| `%s`<br>`%s` | %s | %s | %s |\n", s.Key, s.Variable(), cell(standard), cell(effect), commandsWith(root, s.Flag))
	}
	return page.String()
}

func workingFolderSettings() string {
	var free []string
	var limited strings.Builder
	for _, s := range config.Settings() {
		if limit, allowed := s.InWorkingFolder(); limit != "" {
			fmt.Fprintf(&limited, "- `%s`, only %s\n", s.Key, limit)
		} else if allowed {
			free = append(free, "`"+s.Key+"`")
		}
	}
	return "- " + strings.Join(free, ", ") + "\n" + limited.String()
}

func commandsWith(root *cobra.Command, settingFlag string) string {
	if root.PersistentFlags().Lookup(settingFlag) != nil {
		return "all"
	}
	var names []string
	for _, cmd := range descendants(root) {
		if f := cmd.Flags().Lookup(settingFlag); f != nil && isSetting(f) {
			names = append(names, shortPath(cmd))
		}
	}
	return strings.Join(names, ", ")
}

// isSetting tells serve's --concurrency, say, from batch's own.
func isSetting(f *pflag.Flag) bool {
	for _, s := range config.Settings() {
		if s.Flag == f.Name && s.Description == f.Usage {
			return true
		}
	}
	return false
}

func descendants(parent *cobra.Command) []*cobra.Command {
	var all []*cobra.Command
	for _, cmd := range parent.Commands() {
		if !cmd.Hidden {
			all = append(append(all, cmd), descendants(cmd)...)
		}
	}
	return all
}

func shortPath(cmd *cobra.Command) string {
	return strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" ")
}

var cell = strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;", "\n", " ").Replace
