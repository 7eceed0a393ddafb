package api

import (
	"net/http"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/vault"
)

// RequireToken lets only the requests through that bear the token. An empty token lets none through.
func RequireToken(token string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			if !vault.IsToken(token, strings.TrimSpace(given)) || !strings.EqualFold(scheme, "Bearer") {
				w.Header().Set("WWW-Authenticate", `Bearer realm="feedwright"`)
				refuse(http.StatusUnauthorized, "send the header 'Authorization: Bearer TOKEN': serve says at its start where the token is").write(w)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}
