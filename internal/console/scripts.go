package console

import (
	"cmp"
	"strings"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/web"
)

// shownScript is an installed script in the reader's language.
type shownScript struct {
	*scripts.ScriptDetail
	Title, About string
	Labels       labels
}

func (c *Console) script(r *request, id string) (shownScript, error) {
	detail, err := c.app.Scripts.Get(r.Context(), id)
	if err != nil {
		return shownScript{}, err
	}
	title, about := detail.Parsed.Localized(r.tag)
	return shownScript{detail, title, about, detail.Parsed.Labels(r.tag)}, nil
}

// scripts lists every script. One that cannot be read has only its summary, so that it can still be removed.
func (c *Console) scripts(r *request) (all []shownScript, _ error) {
	summaries, err := c.app.Scripts.List(r.Context())
	for _, summary := range summaries {
		shown, err := c.script(r, summary.ID)
		if err != nil {
			shown = shownScript{&scripts.ScriptDetail{ScriptSummary: summary}, summary.Name, r.explain(err.Error()), nil}
		}
		all = append(all, shown)
	}
	return all, err
}

// localise replaces the name under which a task, a batch or a schedule knows its script, with that in the reader's language.
func (r *request) localise(id string, name *string) {
	if r.scriptNames == nil {
		r.scriptNames, _ = r.console.app.Scripts.Names(r.Context(), r.tag) // without them, the name stays
	}
	*name = cmp.Or(r.scriptNames[id], *name)
}

func (c *Console) listScripts(r *request) error {
	all, scriptsErr := c.scripts(r)
	sites, sitesErr := c.app.Scripts.ApprovedSites(r.Context())
	drafts, draftsErr := c.app.Scripts.Drafts(r.Context())
	if err := cmp.Or(scriptsErr, sitesErr, draftsErr); err != nil {
		return err
	}
	return r.render("scripts", r.t("Scripts"), struct {
		Scripts []shownScript
		Sites   []scripts.ApprovedSite
		Drafts  []scripts.Draft
	}{all, sites, drafts})
}

// listedValues is how many of a script's values its page shows.
const listedValues = 200

type shownValues struct {
	First   []scripts.Value
	Count   int
	Problem string
}

func (c *Console) showScript(r *request) error {
	s, err := c.script(r, r.id())
	if err != nil {
		return err
	}
	status, err := c.app.Publishing.Status(r.Context())
	if err != nil {
		return err
	}
	// Values that cannot be read must not hide the page on which they are cleared.
	values, err := c.app.Scripts.Values(r.Context(), s.ID)
	kept := shownValues{First: values[:min(len(values), listedValues)], Count: len(values)}
	if err != nil {
		kept.Problem = err.Error()
	}
	return r.render("script", s.Title, struct {
		shownScript
		MCP    shownPublication
		Values shownValues
	}{s, shownPublication{Publication: status.Of(s.ID), MCPEnabled: status.Enabled, ScriptEnabled: s.Enabled}, kept})
}

func (c *Console) clearValues(r *request) error {
	s, err := c.app.Scripts.Find(r.Context(), r.id())
	if err != nil {
		return err
	}
	if _, err := c.app.Scripts.ClearValues(r.Context(), s.ID, nil); err != nil {
		return err
	}
	return r.goTo("/scripts/"+s.ID, r.t("The script's values are cleared."))
}

func (c *Console) exportScript(r *request) error {
	s, err := c.app.Scripts.Get(r.Context(), r.id())
	if err == nil {
		web.Download(s.Name+".user.js", strings.NewReader(s.Source))(r.w, r.Request)
	}
	return err
}

func (c *Console) enableScript(r *request) error {
	if _, err := c.app.Scripts.Enable(r.Context(), r.id(), r.checked("on")); err != nil {
		return err
	}
	return r.goTo(local(r.text("next")))
}

func (c *Console) removeScript(r *request) error {
	removed, err := c.app.Scripts.Remove(r.Context(), r.id())
	if err != nil {
		return err
	}
	return r.goTo("/scripts", r.t("Removed %s.", removed.Name))
}
