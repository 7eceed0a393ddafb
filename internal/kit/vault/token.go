package vault

import (
	"crypto/hmac"
	"crypto/sha256"
)

// IsToken reports whether given is the token. An empty token matches nothing.
func IsToken(token, given string) bool {
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token)) // of hashes, not even the length shows in the time taken
	return hmac.Equal(got[:], want[:]) && token != ""
}
