package console

import (
	"bytes"
	"net/url"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/logins/cookiefile"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/web"
)

func profilePage(name string) string { return "/profiles/edit?name=" + url.QueryEscape(name) }

func (c *Console) listProfiles(r *request) error {
	profiles, err := c.app.Logins.List(r.Context())
	if err != nil {
		return err
	}
	return r.render("profiles", r.t("Profiles"), profiles)
}

func (c *Console) addProfile(r *request) error {
	name := r.text("name")
	if _, err := c.app.Logins.Get(r.Context(), name); err == nil {
		return refusal.New(r.t("The name %q is taken. Choose another.", name))
	}
	if _, err := c.app.Logins.Set(r.Context(), name, logins.ProfileChange{}); err != nil {
		return err
	}
	return r.goTo(profilePage(name))
}

func (c *Console) showProfile(r *request) error {
	profile, err := c.app.Logins.Get(r.Context(), r.name())
	if err != nil {
		return err
	}
	uses, err := c.app.Uses(r.Context())
	if err != nil {
		return err
	}
	return r.render("profile", profile.Name, struct {
		logins.Profile
		UsesWarning string
	}{profile, r.usesWarning(uses.Profiles[profile.Name])})
}

func (c *Console) saveProfile(r *request) error {
	_, err := c.app.Logins.Set(r.Context(), r.name(), logins.ProfileChange{
		UserAgent: new(r.text("agent")), Locale: new(r.text("locale")), Timezone: new(r.text("timezone")),
		Viewport: new(r.text("viewport")), Proxy: new(r.text("proxy")), Stealth: new(r.checked("stealth")),
	})
	if err != nil {
		return err
	}
	return r.goTo(profilePage(r.name()), r.t("Saved %s.", r.name()))
}

func (c *Console) importCookies(r *request) (err error) {
	content := []byte(r.text("cookies"))
	if r.text("from") == "file" {
		if content, err = r.upload(); err != nil {
			return err
		}
	}
	done, err := c.app.Logins.Import(r.Context(), r.name(), content, r.text("domain"))
	if err != nil {
		return err
	}
	r.session.tell(notice{Text: r.t("Cookies imported: %d. Left out: %d.", done.Cookies, len(done.Skipped))})
	if done.Origins > 0 {
		r.session.tell(notice{Text: r.t("Sites whose storage was imported: %d. Databases: %d.", done.Origins, done.Databases)})
	}
	if done.Unchecked != "" {
		r.session.warn(r.t("No browser could try the cookies: %s", r.explain(done.Unchecked)))
	}
	for _, note := range append(done.Skipped, done.Adjusted...) {
		r.session.warn(r.explain(note.String()))
	}
	return r.goTo(profilePage(r.name()))
}

// exportCookies uses the one format that holds all of a login.
func (c *Console) exportCookies(r *request) error {
	export, err := c.app.Logins.Export(r.Context(), r.name(), cookiefile.Playwright, "")
	if err == nil {
		web.Download(r.name()+".json", bytes.NewReader(export.Content))(r.w, r.Request)
	}
	return err
}

// checkProfile saves the check page, and tries it at once.
func (c *Console) checkProfile(r *request) error {
	profile, err := c.app.Logins.Set(r.Context(), r.name(), logins.ProfileChange{Check: new(r.text("check"))})
	if err != nil {
		return err
	}
	if profile.Check == nil {
		return r.goTo(profilePage(r.name()), r.t("Saved %s.", r.name()))
	}
	if _, err := c.app.Logins.Check(r.Context(), r.name()); err != nil {
		return err
	}
	return r.goTo(profilePage(r.name()))
}

func (c *Console) resumeProfile(r *request) error {
	if _, err := c.app.Logins.Resume(r.Context(), r.name()); err != nil {
		return err
	}
	return r.goTo("/", r.t("The waiting tasks of %s go on.", r.name()))
}

func (c *Console) removeProfile(r *request) error {
	if err := c.app.Logins.Remove(r.Context(), r.name()); err != nil {
		return err
	}
	return r.goTo("/profiles", r.t("Removed %s.", r.name()))
}
