package main

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

// offerTemplate fills in a template as a preset, unless the user leaves it for later.
func (c *cli) offerTemplate(ctx context.Context, a *app.App, of *script.Script, template *script.Template) (saved bool, _ error) {
	c.stderr.Printf("\nThe script has a template for a preset: %s\n%s\n", term.Bold(term.Line(template.Title)), term.Dim(term.Line(template.Description)))
	answer, err := c.stderr.Ask(ctx, c.stdin, "Fill it in now or later? [now/LATER]")
	if err != nil || !slices.Contains([]string{"now", "y", "yes", "是"}, strings.ToLower(answer)) {
		return false, err
	}
	for {
		name, err := c.stderr.Ask(ctx, c.stdin, "A name for the preset:")
		if err != nil {
			return false, err
		}
		change, err := c.fillForm(ctx, a, name, template)
		change.Template = scripts.TemplateID(of, template)
		if err == nil {
			return true, c.savePreset(ctx, a, name, change)
		}
		if presets.CheckPresetName(name) == nil {
			return false, err
		}
		c.warn(err.Error())
	}
}

// fillForm asks for each field of a form. What the preset already holds is kept by Enter.
func (c *cli) fillForm(ctx context.Context, a *app.App, name string, form presets.Form) (presets.PresetChange, error) {
	change := presets.PresetChange{Form: form}
	if !c.stderr.CanAsk(c.stdin) {
		return change, refusal.New("a form can be asked only on a terminal: give its values as KEY=VALUE")
	}
	if err := presets.CheckPresetName(name); err != nil {
		return change, err
	}
	current, err := a.Presets.Get(ctx, name, false)
	if err != nil && !store.IsNotFound(err) {
		return change, err
	}
	for _, field := range leafFields(form.Fields()) {
		field.Secret = field.Secret || slices.Contains(current.Secrets, field.Name)
		text, err := c.askField(ctx, form, field, presets.ValueAt(current.Values, field.Name))
		if err != nil {
			return change, err
		}
		if text != "" {
			change.Set = append(change.Set, presets.Assignment{Path: field.Name, Text: text})
		}
	}
	return change, nil
}

// askField returns text that suits the field, or "" to leave it as it is.
func (c *cli) askField(ctx context.Context, form presets.Form, f script.Field, current json.RawMessage) (string, error) {
	ask, question, note := c.stderr.Ask, f.Name+" ("+placeholder(f)+")", necessity(f)
	if f.Secret {
		ask, question = c.stderr.AskSecret, f.Name+" (typing is hidden)"
	}
	if current != nil && f.Secret {
		note = "Enter keeps " + redact.Mask
	} else if current != nil {
		note = "Enter keeps " + string(current)
	}
	c.stderr.Printf("\n%s %s\n", term.Line(cmp.Or(f.Title, f.Name)), term.Dim(term.Line("["+note+"] "+f.Description)))
	for {
		text, err := ask(ctx, c.stdin, term.Line(question)+":")
		if err != nil || text == "" && (current != nil || f.Default == nil && !f.Required) {
			return "", err
		}
		if text == "" && f.Default != nil {
			text = string(f.Default)
			_ = json.Unmarshal(f.Default, &text) // a string loses its quotes; anything else stays as written
			if string(f.Default) == "null" {
				text = ""
			}
			return text, nil
		}
		switch _, err := form.Assign(nil, f.Name, text); {
		case text == "":
			c.warn(f.Name + " is required")
		case len(f.Enum) > 0 && !slices.Contains(choices(f), text):
			c.warn("choose one of " + strings.Join(choices(f), ", "))
		case err != nil:
			c.warn(err.Error())
		default:
			return text, nil
		}
	}
}
