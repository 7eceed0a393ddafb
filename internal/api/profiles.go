package api

import (
	"bytes"
	"context"
	"net/http"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/logins/cookiefile"
	"github.com/feedwright/feedwright/internal/web"
)

func (a *API) addProfiles() {
	handleList(a, route{id: "listProfiles", at: "GET /profiles", summary: "List the profiles"},
		a.app.Logins.List, func(p logins.Profile) string { return p.Name })
	handleOne(a, route{id: "getProfile", at: "GET /profiles/{id}", summary: "Get a profile by its name, without its secrets"}, a.app.Logins.Get)
	handle(a, route{id: "changeProfile", at: "PATCH /profiles/{id}", summary: "Change a profile's settings, or create it"}, a.changeProfile)
	handleOne(a, route{id: "getProfileUses", at: "GET /profiles/{id}/uses", summary: "List the schedules, batches and MCP tools that use a profile"}, a.profileUses)
	handleSilent(a, route{id: "removeProfile", at: "DELETE /profiles/{id}", summary: "Remove a profile and its login"}, a.app.Logins.Remove)
	handleOne(a, route{id: "checkProfile", at: "POST /profiles/{id}/check", summary: "Check a profile's login now; an expired one pauses the profile"}, a.app.Logins.Check)
	handleOne(a, route{id: "resumeProfile", at: "POST /profiles/{id}/resume", summary: "Let a paused profile's tasks run again"}, a.app.Logins.Resume)
	handle(a, route{id: "importCookies", at: "POST /profiles/{id}/import", summary: "Merge a cookie file, sent as the body, into a profile", maxBody: cookiefile.MaxSize}, a.importCookies)
	handleStream(a, route{id: "exportCookies", at: "POST /profiles/{id}/export", summary: "Download a profile's login, values and all"}, web.MediaType, a.exportCookies)
}

func (a *API) changeProfile(ctx context.Context, in *struct {
	Name string `path:"id"`
	Body logins.ProfileChange
},
) (logins.Profile, error) {
	return a.app.Logins.Set(ctx, in.Name, in.Body)
}

func (a *API) importCookies(ctx context.Context, in *struct {
	Name    string `path:"id"`
	Domain  string `query:"domain" doc:"Keep only this host's cookies. A Cookie header needs it."`
	RawBody []byte
},
) (*logins.CookieImport, error) {
	return a.app.Logins.Import(ctx, in.Name, in.RawBody, in.Domain)
}

func (a *API) exportCookies(ctx context.Context, in *struct {
	Name   string            `path:"id"`
	Format cookiefile.Format `query:"format" enum:"playwright,netscape,cookie-editor,header" default:"playwright"`
	Domain string            `query:"domain" doc:"Export only this host's cookies."`
},
) (http.HandlerFunc, error) {
	export, err := a.app.Logins.Export(ctx, in.Name, in.Format, in.Domain)
	extension := ".json"
	if in.Format == cookiefile.Netscape || in.Format == cookiefile.Header {
		extension = ".txt"
	}
	var notes []string
	for _, lost := range export.Lost {
		notes = append(notes, "this format cannot hold "+lost)
	}
	return noting(notes, web.Download(in.Name+extension, bytes.NewReader(export.Content))), err
}
