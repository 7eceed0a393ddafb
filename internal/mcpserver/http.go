package mcpserver

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// firstStatelessVersion and its successors have no sessions. Versions are dates, and so sort as text.
	firstStatelessVersion = "2026-07-28"
	// sessionTimeout is long, since many clients do not begin a new session by themselves.
	sessionTimeout = 24 * time.Hour
)

// Handler serves streamable HTTP, and leaves it to the caller to ask for a token.
// publicURL is the address of a proxy in front, if there is one.
func (s *Server) Handler(publicURL string) http.Handler {
	server := func(*http.Request) *mcp.Server { return s.sdk }
	stateful := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{SessionTimeout: sessionTimeout})
	stateless := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	public, err := url.Parse(publicURL)
	proxied := func(r *http.Request) bool {
		return err == nil && public.Host != "" && strings.EqualFold(public.Hostname(), (&url.URL{Host: r.Host}).Hostname())
	}

	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := r.Context()
		if r.Method == http.MethodGet { // a session's stream of notifications
			var done func()
			ctx, done = s.whileWaiting(ctx)
			defer done()
		}
		r = r.WithContext(ctx)
		if proxied(r) {
			r.Host = "localhost" // on loopback, the SDK takes any other name for DNS rebinding
		}
		if r.Header.Get("Mcp-Protocol-Version") >= firstStatelessVersion {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	}))
}
