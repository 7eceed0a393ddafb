package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// presetSetter holds the flags of preset set.
type presetSetter struct {
	*cli
	load                   scriptLoader
	values, template, form string
	unset, secret          []string
}

func newPresetSetCommand(c *cli) *cobra.Command {
	s := &presetSetter{cli: c}
	cmd := &cobra.Command{
		Use:   "set NAME [KEY=VALUE]...",
		Short: "Create a preset, or change it",
		Long: `Create a preset, or change it. KEY=VALUE changes one value and keeps the others; a.b=VALUE
sets a value inside an object. A new value is a string, unless --template gives it another type.

--template with no KEY=VALUE asks for each value, and keeps secrets out of the shell's history.`,
		Example: `  feedwright preset set shop1 shopId=007 table.name=Orders
  feedwright preset set shop1 --template "Product lookup"
  feedwright preset set shop1 --values "@shop1.json"`,
		Args:              takes(1, -1),
		ValidArgsFunction: completePresets,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			change, err := s.change(ctx, a, args[0], args[1:])
			if err != nil {
				return err
			}
			return c.savePreset(ctx, a, args[0], change)
		}),
	}
	s.load = c.anyScript(cmd)
	flags := cmd.Flags()
	flags.StringVar(&s.values, "values", "", "replace all values with this `JSON`, \"@FILE\", or - for stdin; a secret left as *** stays")
	flags.StringArrayVar(&s.unset, "unset", nil, "remove this `KEY`; repeat for more")
	flags.StringArrayVar(&s.secret, "secret", nil, "mark this `KEY` as a secret permanently; repeat for more")
	flags.StringVar(&s.template, "template", "", "use the template of this `SCRIPT` or, if it has none, its tool's fields")
	flags.StringVar(&s.form, "form", "", "choose among the script's forms by `NUMBER` or title")
	completeFlag(cmd, "template", completeAnyScript)
	return cmd
}

func (s *presetSetter) change(ctx context.Context, a *app.App, name string, pairs []string) (change presets.PresetChange, err error) {
	for _, pair := range pairs {
		path, text, ok := strings.Cut(pair, "=")
		if !ok {
			// The text is not quoted back: it may be a password that lacks its name.
			return change, refusal.New("after the preset's name come only KEY=VALUE, such as shopId=007: put quotes around one with spaces")
		}
		change.Set = append(change.Set, presets.Assignment{Path: path, Text: text})
	}
	if err := checkRepeatedFields(pairs); err != nil {
		return change, err
	}
	change.Unset, change.Secret = s.unset, s.secret
	if change.Values, err = s.readJSON(ctx, s.values); err != nil {
		return change, fmt.Errorf("--values: %w", err)
	}
	given := change.Values != nil || len(change.Set)+len(change.Unset)+len(change.Secret) > 0
	switch {
	case strings.Contains(name, "="):
		return change, refusal.New("the preset's name comes first, and has no =: feedwright preset set NAME KEY=VALUE")
	case s.template == "" && s.form != "":
		return change, refusal.New("--form needs --template SCRIPT")
	case s.template == "" && !given:
		return change, refusal.New("there is nothing to set: give KEY=VALUE, --values JSON or --template SCRIPT")
	case s.template == "":
		return change, nil
	}

	loaded, err := s.load(s.template)
	if err != nil {
		return change, err
	}
	if change.Form, err = chooseForm(loaded, s.form); err != nil {
		return change, err
	}
	if !given {
		if change, err = s.fillForm(ctx, a, name, change.Form); err != nil {
			return change, err
		}
	}
	if template, ok := change.Form.(*script.Template); ok {
		change.Template = scripts.TemplateID(loaded, template)
	}
	return change, nil
}

// chooseForm picks among a script's templates and, after them, its tools.
func chooseForm(s *script.Script, choice string) (presets.Form, error) {
	var forms []presets.Form
	var titles, menu []string
	for _, template := range s.Templates {
		forms, titles = append(forms, template), append(titles, template.Title)
	}
	for _, tool := range s.Tools {
		forms, titles = append(forms, tool), append(titles, tool.Name)
	}
	switch number, _ := strconv.Atoi(choice); {
	case len(forms) == 0:
		return nil, refusal.Errorf("%q declares no template and no tool: leave out --template", s.Name)
	case choice == "" && (len(s.Templates) == 1 || len(forms) == 1):
		return forms[0], nil
	case number >= 1 && number <= len(forms):
		return forms[number-1], nil
	case choice != "" && slices.Contains(titles, choice):
		return forms[slices.Index(titles, choice)], nil
	}
	for i, title := range titles {
		menu = append(menu, fmt.Sprintf("--form %d (%s)", i+1, title))
	}
	return nil, refusal.Errorf("choose a form of %q: %s", s.Name, strings.Join(menu, ", "))
}

func (c *cli) savePreset(ctx context.Context, a *app.App, name string, change presets.PresetChange) error {
	p, err := a.Presets.Set(ctx, name, change)
	if err != nil {
		return err
	}
	return c.printDone(p, "Saved the preset %s, with %s.", p.Name, someKeys(p.Keys))
}
