package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/vault"
)

// RequireToken lets only the requests through that bear one of the tokens. An empty token lets none through.
func RequireToken(tokens ...string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			isGiven := func(token string) bool { return vault.IsToken(token, strings.TrimSpace(given)) }
			if !slices.ContainsFunc(tokens, isGiven) || !strings.EqualFold(scheme, "Bearer") {
				w.Header().Set("WWW-Authenticate", `Bearer realm="feedwright"`)
				refuse(http.StatusUnauthorized, "send the header 'Authorization: Bearer TOKEN': serve says at its start where the token is").write(w)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}
