package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/web"
	"github.com/feedwright/feedwright/script"
)

// sourceBody allows for JSON's longest escape, six bytes, in place of each byte of the source.
const sourceBody = 6*script.MaxSourceSize + smallBody

func (a *API) addScripts() {
	handleList(a, route{id: "listScripts", at: "GET /scripts", summary: "List the installed scripts"},
		a.app.Scripts.List, func(s scripts.ScriptSummary) string { return s.Name + " " + s.ID })
	handleOne(a, route{id: "getScript", at: "GET /scripts/{id}", summary: "Get a script, by its id or name, with all that it declares"}, a.app.Scripts.Get)
	handleStream(a, route{id: "exportScript", at: "GET /scripts/{id}/source", summary: "Download a script's source"}, web.MediaType, a.exportScript)

	handle(a, route{id: "reviewScript", at: "POST /scripts/review", summary: "Review a script, and install nothing", maxBody: sourceBody}, a.reviewNew)
	handle(a, route{id: "installScript", at: "POST /scripts", summary: "Install a script", status: http.StatusCreated, maxBody: sourceBody},
		installing(a, a.reviewNew, func(in *newScriptInput) Consent { return in.Body.Consent }))
	handle(a, route{id: "reviewUpdate", at: "POST /scripts/{id}/update/review", summary: "Review a script's next version"}, a.reviewUpdate)
	handle(a, route{id: "updateScript", at: "POST /scripts/{id}/update", summary: "Install a script's next version"},
		installing(a, a.reviewUpdate, func(in *updateInput) Consent { return orZero(in.Body) }))
	handle(a, route{id: "reviewEdit", at: "POST /scripts/{id}/source/review", summary: "Review edited source", maxBody: sourceBody}, a.reviewEdit)
	handle(a, route{id: "editScript", at: "PUT /scripts/{id}/source", summary: "Save edited source", maxBody: sourceBody},
		installing(a, a.reviewEdit, func(in *editInput) Consent { return in.Body.Consent }))

	handleOne(a, route{id: "enableScript", at: "POST /scripts/{id}/enable", summary: "Let a script run"}, a.switchScript(true))
	handleOne(a, route{id: "disableScript", at: "POST /scripts/{id}/disable", summary: "Stop a script from running"}, a.switchScript(false))
	handleSilent(a, route{id: "removeScript", at: "DELETE /scripts/{id}", summary: "Uninstall a script"}, func(ctx context.Context, id string) error {
		_, err := a.app.Scripts.Remove(ctx, id)
		return err
	})
	handleList(a, route{id: "listDrafts", at: "GET /drafts", summary: "List the scripts that an AI client has saved for review"},
		a.app.Scripts.Drafts, func(d scripts.Draft) string { return d.Name + " " + d.ID })
	handleSilent(a, route{id: "discardDraft", at: "DELETE /drafts/{id}", summary: "Discard a draft"}, func(ctx context.Context, id string) error {
		_, err := a.app.Scripts.DiscardDraft(ctx, id)
		return err
	})
	handleList(a, route{id: "listSites", at: "GET /sites", summary: "List the approved sites"},
		a.app.Scripts.ApprovedSites, func(s scripts.ApprovedSite) string { return s.Site })
}

// Consent is [scripts.Consent] with optional fields. It is exported because huma sees no other embedded type.
type Consent struct {
	Approved       string `json:"approved,omitempty" doc:"The hash of the review that the user approved."`
	OverwriteEdits bool   `json:"overwriteEdits,omitempty" doc:"Give up the user's own edits."`
}

// installing reviews once more, and installs if that is the review that the user approved.
func installing[I any](a *API, review func(context.Context, *I) (*scripts.Review, error), consent func(*I) Consent) func(context.Context, *I) (*scripts.ScriptDetail, error) {
	return func(ctx context.Context, in *I) (*scripts.ScriptDetail, error) {
		r, err := review(ctx, in)
		if err != nil {
			return nil, err
		}
		return a.app.Scripts.Install(ctx, r, scripts.Consent(consent(in)))
	}
}

type newScript struct {
	Source string `json:"source,omitempty" doc:"The script's text."`
	URL    string `json:"url,omitempty" doc:"In place of source, an HTTPS address that ends in .user.js."`
	Draft  string `json:"draft,omitempty" doc:"In place of source, the id of a draft."`
	Consent
}

type newScriptInput struct{ Body newScript }

func (a *API) reviewNew(ctx context.Context, in *newScriptInput) (*scripts.Review, error) {
	switch {
	case in.Body.Draft != "" && in.Body.Source+in.Body.URL == "":
		return a.app.Scripts.ReviewDraft(ctx, in.Body.Draft)
	case in.Body.Draft != "", (in.Body.Source == "") == (in.Body.URL == ""):
		return nil, refusal.New("give one of the script's text as 'source', its HTTPS address as 'url', or a draft's id as 'draft'")
	case in.Body.URL != "":
		return a.app.Scripts.ReviewAddress(ctx, in.Body.URL)
	default:
		return a.app.Scripts.ReviewPasted(ctx, []byte(in.Body.Source))
	}
}

type updateInput struct {
	ID   string `path:"id"`
	Body *Consent
}

func (a *API) reviewUpdate(ctx context.Context, in *updateInput) (*scripts.Review, error) {
	return a.app.Scripts.ReviewUpdate(ctx, in.ID)
}

type scriptEdit struct {
	Source   string `json:"source"`
	Revision string `json:"revision" doc:"The script's revision from which the edit began."`
	Consent
}

type editInput struct {
	ID   string `path:"id"`
	Body scriptEdit
}

func (a *API) reviewEdit(ctx context.Context, in *editInput) (*scripts.Review, error) {
	return a.app.Scripts.ReviewEdit(ctx, in.ID, in.Body.Revision, []byte(in.Body.Source))
}

func (a *API) switchScript(enabled bool) func(context.Context, string) (scripts.ScriptSummary, error) {
	return func(ctx context.Context, id string) (scripts.ScriptSummary, error) {
		return a.app.Scripts.Enable(ctx, id, enabled)
	}
}

func (a *API) exportScript(ctx context.Context, in *byID) (http.HandlerFunc, error) {
	s, err := a.app.Scripts.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return web.Download(s.Name+".user.js", strings.NewReader(s.Source)), nil
}
