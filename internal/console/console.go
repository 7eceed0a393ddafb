// Package console is the service's web pages. Each handler reads a form, calls the app and renders a template.
//
// Pages are whole HTML documents. htmx posts their forms, so that a refusal leaves what was typed in
// place, and polls their live parts.
package console

import (
	"context"
	"embed"
	"io/fs"
	"net/http"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/kit/autostart"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/script"
)

//go:embed static templates zh.yaml
var files embed.FS

// Config lists a [Console]'s parts.
type Config struct {
	App *app.App
	// Token is what people sign in with.
	Token     string
	Version   string
	PublicURL string
	// MCPCommand starts an MCP server on stdio with this service's data.
	MCPCommand []string
	// MCPBlanks names the variables that it needs, whose secret values the user must fill in.
	MCPBlanks []string
	// Autostart, if set, is the entry that starts this service at login.
	Autostart autostart.Entry
	// Examples, if set, holds scripts to offer for installing.
	Examples fs.FS
}

// Console holds the pages and their sessions.
type Console struct {
	config   Config
	app      *app.App
	sessions *sessionList
	gate     *gate
	origins  *http.CrossOriginProtection
	stop     context.CancelFunc
	live     liveViews
}

// New returns a console, which must be closed.
func New(config Config) *Console {
	life, stop := context.WithCancel(context.Background())
	c := &Console{
		config: config, app: config.App, stop: stop, sessions: &sessionList{life: life, app: config.App, token: config.Token}, gate: newGate(config.Token),
		origins: http.NewCrossOriginProtection(), live: liveViews{idleTimeout: idleTimeout},
	}
	_ = c.origins.AddTrustedOrigin(config.PublicURL) // for a proxy that changes Host; an address with a path is none
	return c
}

// Close ends the live logins, and waits until they are saved.
func (c *Console) Close() {
	c.stop()
	c.live.close()
}

const (
	// formSize holds a script's source, or input and a preset, percent-encoded.
	formSize   = 4 * script.MaxSourceSize
	uploadSize = sheet.MaxSize + formSize
)

// Mount adds the pages to mux, and takes every address that is left.
func (c *Console) Mount(mux *http.ServeMux) {
	mux.Handle("GET /static/", http.FileServerFS(files))
	for pattern, handle := range map[string]handler{
		"GET /sign-in":        c.showSignIn,
		"POST /sign-in":       c.signIn,
		"GET /sign-in/{code}": c.signInByLink,
		"POST /preferences":   setPreferences,
	} {
		mux.Handle(pattern, c.serve(handle, signInSize))
	}
	for pattern, handle := range c.routes() {
		mux.Handle(pattern, c.serve(c.signedIn(handle), formSize))
	}
	mux.Handle("POST /profiles/import", c.serve(c.signedIn(c.importCookies), uploadSize))
	mux.Handle("POST /scripts/{id}/run", c.serve(c.signedIn(c.start), uploadSize))
	mux.Handle("POST /scripts/{id}/run/preview", c.serve(c.signedIn(c.previewBatch), uploadSize))
}

// routes need a session. Presets, profiles and channels are named in the query, since a name may be "..".
func (c *Console) routes() map[string]handler {
	return map[string]handler{
		"/":              func(*request) error { return errNoPage },
		"GET /{$}":       c.showHome,
		"POST /sign-out": c.signOut,

		"GET /scripts":                    c.listScripts,
		"GET /scripts/new":                c.showInstall,
		"POST /scripts/new":               c.reviewNew,
		"GET /scripts/from-page":          c.showPointing,
		"POST /scripts/from-page":         c.tryPointed,
		"GET /reviews/{id}":               c.showReview,
		"POST /reviews/{id}":              c.approve,
		"GET /scripts/{id}":               c.showScript,
		"GET /scripts/{id}/source":        c.exportScript,
		"GET /scripts/{id}/edit":          c.showEditor,
		"POST /scripts/{id}/edit":         c.saveEdit,
		"POST /scripts/{id}/try":          c.tryEdit,
		"POST /drafts/{id}/review":        c.reviewDraft,
		"POST /drafts/{id}/discard":       c.discardDraft,
		"POST /scripts/{id}/update":       c.reviewUpdate,
		"POST /scripts/{id}/enable":       c.enableScript,
		"POST /scripts/{id}/publish":      c.publishScript,
		"POST /scripts/{id}/values/clear": c.clearValues,
		"POST /scripts/{id}/remove":       c.removeScript,
		"GET /scripts/{id}/run":           c.showRun,
		"POST /scripts/{id}/run/input":    c.redrawInput,

		"GET /tasks":                    c.listTasks,
		"GET /tasks/{id}":               c.showTask,
		"GET /tasks/{id}/export":        c.exportTask,
		"GET /tasks/{id}/data":          c.downloadData,
		"GET /tasks/{id}/files/{index}": c.downloadFile,
		"POST /tasks/{id}/cancel":       c.cancelTask,
		"POST /tasks/{id}/retry":        c.retryTask,

		"GET /batches":             c.listBatches,
		"GET /batches/{id}":        c.showBatch,
		"GET /batches/{id}/export": c.exportBatch,
		"POST /batches/{id}/stop":  c.stopBatch,
		"POST /batches/{id}/go-on": c.resumeBatch,

		"GET /schedules":                 c.listSchedules,
		"GET /schedules/{id}":            c.showSchedule,
		"GET /schedules/{id}/runs/{run}": c.showRunChanges,
		"POST /schedules/preview":        c.previewSchedule,
		"POST /schedules/{id}/pause":     c.changeSchedule(c.app.Schedules.Pause),
		"POST /schedules/{id}/resume":    c.changeSchedule(c.app.Schedules.Resume),
		"POST /schedules/{id}/remove":    c.changeSchedule(c.app.Schedules.Remove),
		"POST /schedules/{id}/run":       c.runSchedule,
		"POST /autostart":                c.setAutostart,

		"GET /presets":         c.listPresets,
		"GET /presets/edit":    c.showPreset,
		"POST /presets/edit":   c.savePreset,
		"POST /presets/values": c.redrawPreset,
		"POST /presets/remove": c.removePreset,
		"POST /presets/export": c.exportPresets,
		"POST /presets/import": c.importPresets,

		"GET /profiles":         c.listProfiles,
		"POST /profiles":        c.addProfile,
		"GET /profiles/edit":    c.showProfile,
		"POST /profiles/edit":   c.saveProfile,
		"POST /profiles/export": c.exportCookies,
		"POST /profiles/check":  c.checkProfile,
		"POST /profiles/resume": c.resumeProfile,
		"POST /profiles/remove": c.removeProfile,
		"GET /profiles/login":   c.showLogin,
		"GET /profiles/live":    c.liveLogin,

		"GET /channels":         c.listChannels,
		"POST /channels":        c.addChannel,
		"POST /channels/test":   c.testChannel,
		"POST /channels/remove": c.removeChannel,

		"GET /mcp-settings":  c.showMCP,
		"POST /mcp-settings": c.enableMCP,
	}
}
