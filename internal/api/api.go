// Package api is the REST API. Each route decodes a request, calls the app and renders its answer.
package api

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/publishing"
)

const prefix = "/api/v1"

// Config lists an [API]'s parts.
type Config struct {
	App *app.App
	// Token is asked of every request but the probes and the signed links.
	Token   string
	Version string
	// Ready says why the service cannot do its work now, or is nil.
	Ready   func() error
	Metrics *Metrics
}

// API holds the routes.
type API struct {
	config Config
	app    *app.App
	routes *http.ServeMux
	huma   huma.API
	// waits ends when long polls and streams must.
	waits    context.Context
	endWaits context.CancelFunc
}

// New returns an API, for [API.Mount].
func New(config Config) *API {
	replaceHumaErrors()
	a := &API{config: config, app: config.App, routes: http.NewServeMux()}
	a.waits, a.endWaits = context.WithCancel(context.Background())
	a.huma = humago.New(a.routes, humaConfig(config.Version))
	for _, add := range []func(){
		a.addTasks, a.addTaskEvents, a.addFiles, a.addBatches, a.addScripts, a.addScriptValues, a.addPresets, a.addProfiles,
		a.addSchedules, a.addUploads, a.addChannels, a.addWorkers, a.addMCP,
	} {
		add()
	}
	a.routes.HandleFunc("/api/", a.noRoute)
	return a
}

func humaConfig(version string) huma.Config {
	config := huma.DefaultConfig("Feedwright", version)
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[publishing.Reason](), reflect.TypeFor[string]())
	config.DocsPath = "" // that page loads its code from a CDN
	config.SchemasPath, config.CreateHooks = "", nil
	config.RejectUnknownQueryParameters = true // a mistyped filter must not pass for none
	format := huma.Format{Marshal: encodeJSON, Unmarshal: decodeJSON}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	return config
}

// Mount adds the routes to mux. It leaves "/" free.
func (a *API) Mount(mux *http.ServeMux) {
	guard := RequireToken(a.config.Token)
	mux.Handle("/api/", guard(a.routes))
	mux.Handle("GET /openapi.json", guard(a.routes))
	mux.Handle("GET /metrics", guard(a.config.Metrics.handler(a.app)))
	mux.HandleFunc("GET /files/{token}", a.signedFile)
	mux.HandleFunc("GET /healthz", probe(func() error { return nil }))
	mux.HandleFunc("GET /readyz", probe(a.config.Ready))
}

// EndWaits makes every long poll answer and every stream end, now and from now on.
func (a *API) EndWaits() { a.endWaits() }

// whileWaiting returns a context that also ends with [API.EndWaits].
func (a *API) whileWaiting(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(a.waits, cancel)
	return ctx, func() { stop(); cancel() }
}

func (a *API) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := a.routes.Handler(&http.Request{Method: method, URL: r.URL}); strings.HasPrefix(pattern, method) {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		refuse(http.StatusNotFound, "there is no such route: /openapi.json lists them").write(w)
		return
	}
	methods := strings.Join(allowed, ", ")
	w.Header().Set("Allow", methods)
	refuse(http.StatusMethodNotAllowed, "this route takes "+methods).write(w)
}

func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			refuse(http.StatusServiceUnavailable, "the service is not ready: "+err.Error()).write(w)
			return
		}
		_, _ = w.Write([]byte("ok\n"))
	}
}
