package console

import (
	"encoding/json"

	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
)

type pointingPage struct {
	View     loginPage
	Profiles []logins.Profile
}

func (c *Console) showPointing(r *request) error {
	profiles, err := c.app.Logins.List(r.Context())
	if err != nil {
		return err
	}
	view := loginPage{Points: true, Invitation: r.t("Enter the address of the page, and press Open. If the site asks you to log in, do it here.")}
	return r.render("pointing", r.t("New script from a page"), pointingPage{view, profiles})
}

// triedPage has a review only if the script has worked.
type triedPage struct {
	*task.Report
	Review  *scripts.Review
	IsPaged bool
}

// tryPointed writes and tries the script while the live view stays open, so that the person can pick again.
func (c *Console) tryPointed(r *request) error {
	part, err := r.number("part")
	if err != nil {
		return err
	}
	wanted := authoring.PointedScript{Name: r.text("script-name"), Profile: r.text("profile"), OnePage: r.checked("one-page"), Part: int(part), Field: r.text("field")}
	if err := json.Unmarshal([]byte(r.text("choice")), &wanted.Choice); err != nil {
		return refusal.Mark(err)
	}
	written, err := c.app.Authoring.WritePointed(r.Context(), wanted)
	if err != nil {
		return err
	}
	p := triedPage{Report: written.Report, IsPaged: wanted.List != nil && !wanted.OnePage}
	if p.Status == task.Succeeded {
		if p.Review, err = c.app.Scripts.ReviewPasted(r.Context(), written.Source); err != nil {
			return err
		}
		r.session.hold(p.Review)
	}
	return r.render("pointing-tried", r.t("New script from a page"), p)
}
