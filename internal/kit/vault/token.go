package vault

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
)

// IsToken reports whether given is the token. An empty token matches nothing.
func IsToken(token, given string) bool {
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token)) // of hashes, not even the length shows in the time taken
	return hmac.Equal(got[:], want[:]) && token != ""
}

// MCPToken derives the token that opens only /mcp. The API's token cannot be worked out from it.
func MCPToken(token string) string {
	if token == "" {
		return ""
	}
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("mcp"))
	return "mcp-" + hex.EncodeToString(mac.Sum(nil))
}
