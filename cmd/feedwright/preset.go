package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/term"
)

func newPresetCommand(c *cli) *cobra.Command {
	return group("preset", "Save values that you use often",
		`A preset is a named JSON object, stored encrypted. 'feedwright run SCRIPT --preset NAME' gives
the script the whole preset as its variables, and fills the input fields of the same names.`,
		newPresetSetCommand(c), newPresetListCommand(c), newPresetShowCommand(c), newPresetRemoveCommand(c),
		newPresetExportCommand(c), newPresetImportCommand(c))
}

func newPresetListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the presets and their keys",
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			presets, err := a.Presets.List(ctx)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, p := range presets {
				rows = append(rows, []string{p.Name, localTime(p.UpdatedAt), someKeys(p.Keys)})
			}
			return c.printList(presets, []string{"NAME", "CHANGED", "KEYS"}, rows, "There is no preset. 'feedwright preset set NAME KEY=VALUE' makes one.")
		}),
	}
}

func someKeys(keys []string) string {
	const maxShown = 10
	switch {
	case len(keys) == 0:
		return "no values"
	case len(keys) > maxShown:
		return fmt.Sprintf("%s and %d more", strings.Join(keys[:maxShown], ", "), len(keys)-maxShown)
	default:
		return strings.Join(keys, ", ")
	}
}

func newPresetShowCommand(c *cli) *cobra.Command {
	var reveal bool
	cmd := &cobra.Command{
		Use:               "show NAME",
		Short:             "Show a preset's values, with its secrets masked",
		Args:              takes(1, 1),
		ValidArgsFunction: completePresets,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			p, err := a.Presets.Get(ctx, args[0], reveal)
			if err != nil {
				return err
			}
			if c.json {
				return c.stdout.JSON(p)
			}
			var indented bytes.Buffer
			if err := json.Indent(&indented, p.Values, "", "  "); err != nil {
				return err
			}
			c.stdout.Printf("%s\n", &indented)
			if !reveal && bytes.Contains(p.Values, []byte(redact.Mask)) {
				c.stderr.Printf("%s\n", term.Dim("To see the secrets, add --reveal."))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&reveal, "reveal", false, "show the secrets too")
	return cmd
}

func newPresetRemoveCommand(c *cli) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a preset",
		Args:              takes(1, 1),
		ValidArgsFunction: completePresets,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			name := args[0]
			uses, err := a.Uses(ctx)
			if err != nil {
				return err
			}
			c.warnOfUses(uses.Presets[name])
			if !yes { // with it, even a preset whose key is lost can go
				if _, err = a.Presets.Get(ctx, name, true); err == nil {
					err = c.askTo(ctx, fmt.Sprintf("remove the preset %q", name), "--yes", false)
				}
			}
			if err == nil {
				err = a.Presets.Remove(ctx, name)
			}
			if err != nil {
				return err
			}
			return c.printDone(map[string]string{"name": name}, "Removed the preset %s.", name)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func newPresetExportCommand(c *cli) *cobra.Command {
	var to exportTarget
	cmd := &cobra.Command{
		Use:               "export [NAME]...",
		Short:             "Print or save some presets, or all, with their secrets unencrypted",
		Example:           "  feedwright preset export --out presets.json",
		ValidArgsFunction: completePresets,
		RunE: c.withApp(func(ctx context.Context, a *app.App, names []string) error {
			presets, err := a.Presets.Export(ctx, names)
			if err != nil {
				return err
			}
			if to.file == "" {
				return c.stdout.JSON(presets)
			}
			content, err := plainjson.Document(presets)
			if err == nil {
				err = to.save(content)
			}
			if err != nil {
				return err
			}
			return c.printDone(map[string]any{"file": to.file, "presets": len(presets)},
				"Presets saved in %s: %d. Their secrets are not encrypted there.", to.file, len(presets))
		}),
	}
	to.addTo(cmd)
	return cmd
}

func newPresetImportCommand(c *cli) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Store the presets of an export: all of them, or none",
		Long:  "Store the presets of an export: all of them, or none. FILE may be - for stdin.",
		Args:  takes(1, 1),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			export, err := c.readPresetExport(ctx, args[0])
			if err != nil {
				return err
			}
			names, err := a.Presets.Import(ctx, export, nil)
			if exist, ok := errors.AsType[*presets.PresetsExistError](err); ok {
				if err = c.askTo(ctx, "overwrite these presets: "+strings.Join(exist.Names, ", "), "--yes", yes); err == nil {
					names, err = a.Presets.Import(ctx, export, exist.Names)
				}
			}
			if err != nil {
				return err
			}
			return c.printDone(names, "Presets imported: %d.", len(names))
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "overwrite presets of the same names")
	return cmd
}

func (c *cli) readPresetExport(ctx context.Context, file string) (text json.RawMessage, err error) {
	const limit = 64 << 20
	if file == "-" {
		text, err = term.Await(ctx, func() ([]byte, error) { return readText(c.stdin, limit) })
	} else {
		text, err = readTextFile(file, limit)
	}
	if err != nil {
		return nil, err
	}
	if text, err = parseJSONUpTo(text, limit); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return text, nil
}
