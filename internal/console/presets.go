package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/web"
	"github.com/feedwright/feedwright/script"
)

func (c *Console) listPresets(r *request) error {
	all, presetsErr := c.app.Presets.List(r.Context())
	scripts, scriptsErr := c.scripts(r)
	uses, usesErr := c.app.Uses(r.Context())
	if err := cmp.Or(presetsErr, scriptsErr, usesErr); err != nil {
		return err
	}
	warnings := map[string]string{}
	for name, used := range uses.Presets {
		warnings[name] = r.usesWarning(used)
	}
	return r.render("presets", r.t("Presets"), struct {
		Presets  []presets.PresetSummary
		Scripts  []shownScript
		Warnings map[string]string
	}{all, scripts, warnings})
}

// presetPage edits the preset that the address names, or else makes one, perhaps from a script's template.
type presetPage struct {
	Name, Query string
	Template    *script.Template
	Labels      labels
	Form        *form
	// Later, if set, is where the offer of a template at install goes on.
	Later string
	// Stored is the preset as it is now, masked.
	Stored presets.PresetDetail

	templateID string
	// marked are the paths that the person has marked as secret, and not yet saved.
	marked []string
}

// templateOffer is the page that offers a new script's template or, after the last, the script's own.
func templateOffer(s *scripts.ScriptDetail, index int) string {
	if index >= len(s.Templates) {
		return "/scripts/" + s.ID
	}
	return fmt.Sprintf("/presets/edit?script=%s&template=%d&offer=1", s.ID, index)
}

func (c *Console) presetPage(r *request) (*presetPage, error) {
	query := r.URL.Query()
	p := &presetPage{Name: query.Get("name"), Query: "?" + query.Encode()}
	p.marked = slices.Compact(slices.Sorted(slices.Values(r.PostForm["secret"])))
	if p.Name != "" {
		var err error
		if p.Stored, err = c.app.Presets.Get(r.Context(), p.Name, false); err != nil {
			return nil, err
		}
	}
	installed, err := c.scripts(r)
	for _, s := range installed {
		for i, template := range s.Parsed.Templates {
			id := scripts.TemplateID(s.Parsed, template)
			asked := s.ID == query.Get("script") && strconv.Itoa(i) == query.Get("template")
			if asked || p.Template == nil && id == p.Stored.Template {
				p.Template, p.templateID, p.Labels = template, id, s.Labels
			}
			if asked && query.Has("offer") {
				p.Later = templateOffer(s.ScriptDetail, i+1)
			}
		}
	}
	return p, err
}

func (p *presetPage) declared() []script.Field {
	if p.Template == nil {
		return nil
	}
	return p.Template.Fields()
}

func (p *presetPage) fields(values json.RawMessage) []script.Field {
	return withSecrets(presetFields(p.declared(), values), slices.Concat(p.Stored.Secrets, p.marked), "")
}

func (c *Console) showPreset(r *request) error {
	p, err := c.presetPage(r)
	if err != nil {
		return err
	}
	values := defaultsOf(p.declared())
	if p.Name != "" {
		values = p.Stored.Values
	}
	p.Form = &form{fields: p.fields(values), labels: p.Labels, Typed: values, Address: "/presets/values" + p.Query, Markable: true}
	return r.render("preset", cmp.Or(p.Name, r.t("New preset")), p)
}

func (c *Console) redrawPreset(r *request) error {
	p, f, err := c.readPreset(r)
	if err != nil {
		return err
	}
	f.Address, f.Markable, f.Marked = "/presets/values"+p.Query, true, p.marked
	if path := []step{{name: r.text("new-key")}}; r.checked("add-key") && path[0].name != "" && !valueAt(string(f.Typed), path).Exists() {
		f.Typed = json.RawMessage(put(string(f.Typed), path, `""`))
		f.fields = p.fields(f.Typed)
	}
	return r.render("form", "", f)
}

func (c *Console) readPreset(r *request) (*presetPage, *form, error) {
	p, err := c.presetPage(r)
	if err != nil {
		return nil, nil, err
	}
	f, err := readForm(r.language, p.Labels, r.PostForm, p.fields)
	return p, f, err
}

func (c *Console) savePreset(r *request) error {
	p, f, err := c.readPreset(r)
	if err != nil {
		return err
	}
	missing := &script.Error{Code: script.CodeInvalidInput}
	for _, control := range f.Controls() {
		if control.Required && control.Origin == "" {
			missing.Fields = append(missing.Fields, script.FieldError{Field: control.Path, Message: r.t("Fill in %s.", control.Label())})
		}
	}
	if len(missing.Fields) > 0 {
		return missing
	}
	name := cmp.Or(p.Name, r.text("new-name"))
	if _, err := c.app.Presets.Get(r.Context(), name, false); p.Name == "" && !store.IsNotFound(err) {
		return cmp.Or(err, refusal.New(r.t("The name %q is taken. Choose another.", name)))
	}
	change := presets.PresetChange{Values: f.Typed, Template: p.templateID, Revision: r.text("revision")}
	// A field that was marked may have been left empty.
	change.Secret = slices.DeleteFunc(p.marked, func(path string) bool { return !presets.Holds(f.Typed, path) })
	if _, err := c.app.Presets.Set(r.Context(), name, change); err != nil {
		return err
	}
	return r.goTo(cmp.Or(p.Later, "/presets"), r.t("Saved %s.", name))
}

func (c *Console) removePreset(r *request) error {
	if err := c.app.Presets.Remove(r.Context(), r.name()); err != nil {
		return err
	}
	return r.goTo("/presets", r.t("Removed %s.", r.name()))
}

func (c *Console) exportPresets(r *request) error {
	presets, err := c.app.Presets.Export(r.Context(), nil)
	if err != nil {
		return err
	}
	export, err := plainjson.Document(presets)
	if err == nil {
		web.Download("presets.json", bytes.NewReader(export))(r.w, r.Request)
	}
	return err
}

func (c *Console) importPresets(r *request) error {
	export, err := r.upload()
	if err != nil {
		return err
	}
	names, err := c.app.Presets.Import(r.Context(), export, nil)
	if taken, ok := errors.AsType[*presets.PresetsExistError](err); ok && r.checked("overwrite") {
		names, err = c.app.Presets.Import(r.Context(), export, taken.Names)
	}
	if err != nil {
		return err
	}
	return r.goTo("/presets", r.t("Imported %s.", strings.Join(names, r.t(", "))))
}
