package console

import (
	"cmp"
	"encoding/json"

	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/scripts"
)

type editorPage struct {
	shownScript
	Try authoring.EditParams
	// Problem is why the earlier task's input could not be filled in.
	Problem string
	choices
}

func (c *Console) showEditor(r *request) (err error) {
	var p editorPage
	if p.shownScript, err = c.script(r, r.id()); err != nil {
		return err
	}
	if p.choices, err = c.choices(r); err != nil {
		return err
	}
	if p.Try, err = c.app.Authoring.EditDefaults(r.Context(), p.ID, r.text("task")); err != nil {
		p.Problem = err.Error() // a task that has been pruned must not keep anybody from editing
	}
	return r.render("editor", r.t("Edit %s", p.Title), p)
}

func (c *Console) tryEdit(r *request) error {
	tried, err := c.app.Authoring.TryEdit(r.Context(), r.id(), []byte(r.source()), authoring.EditParams{
		TaskID: r.text("task"), Tool: r.text("tool"), Preset: r.text("preset"), Profile: r.text("profile"), Input: json.RawMessage(cmp.Or(r.text("input"), "{}")),
	})
	if err != nil {
		return err
	}
	return r.render("tried", r.t("Try the change"), tried)
}

func (c *Console) saveEdit(r *request) error {
	review, err := c.app.Scripts.ReviewEdit(r.Context(), r.id(), r.text("revision"), []byte(r.source()))
	if err != nil || review.NeedsApproval {
		return r.offer(review, err)
	}
	s, err := c.app.Scripts.Install(r.Context(), review, scripts.Consent{})
	if err != nil {
		return err
	}
	title, _ := s.Parsed.Localized(r.tag)
	return r.goTo("/scripts/"+s.ID, r.t("Saved %s.", title))
}
