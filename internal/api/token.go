package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
)

// RequireToken lets only the requests through that bear the token. An empty token lets none through.
func RequireToken(token string) func(http.Handler) http.Handler {
	want := sha256.Sum256([]byte(token)) // of hashes, not even the length shows in the time taken
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			got := sha256.Sum256([]byte(strings.TrimSpace(given)))
			if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || token == "" || !strings.EqualFold(scheme, "Bearer") {
				w.Header().Set("WWW-Authenticate", `Bearer realm="feedwright"`)
				refuse(http.StatusUnauthorized, "send the header 'Authorization: Bearer TOKEN': serve says at its start where the token is").write(w)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}
