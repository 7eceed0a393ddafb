package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// How a browser serialises text and attribute values.
var (
	htmlText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;")
	htmlAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;", `"`, "&quot;")
)

// spellings lists the ways in which a script, a browser or a server is likely to write secret.
func spellings(secret string) []string {
	stringified := plainjson.Quote(secret)
	marshalled, _ := json.Marshal(secret) // every string can be encoded
	all := []string{
		secret,
		string(stringified[1 : len(stringified)-1]),
		string(marshalled[1 : len(marshalled)-1]),
		strings.ReplaceAll(secret, "/", `\/`), // PHP's JSON
		html.EscapeString(secret),
		htmlText.Replace(secret),
		htmlAttribute.Replace(secret),
		base64.RawStdEncoding.EncodeToString([]byte(secret)),
		url.QueryEscape(secret),
		url.PathEscape(secret),
	}
	for _, format := range []string{"%%%02X", "%%%02x"} {
		all = append(all,
			percentEncode(secret, format, "-_.!~*'()"),                           // encodeURIComponent
			percentEncode(secret, format, "-_.!~*()"),                            // the same, once in a query
			percentEncode(secret, format, "-_.!~*'();/?:@&=+$,#"),                // encodeURI
			percentEncode(secret, format, "-_.!~*();/?:@&=+$,#%[]\\^`{|}"),       // put in a query as it is
			strings.ReplaceAll(percentEncode(secret, format, "-_.* "), " ", "+"), // URLSearchParams
		)
	}
	all = append(all, insideBase64(secret)...)
	slices.Sort(all)
	return slices.Compact(all)
}

// insideBase64 lists what the base64 of any text that holds secret must contain, such as that of "user:secret".
// It depends on where in a group of three bytes the secret starts, and leaves out the characters shared with its neighbours.
func insideBase64(secret string) (parts []string) {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for before := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, before), secret...))
			parts = append(parts, encoded[(before*8+5)/6:(before+len(secret))*8/6])
		}
	}
	return parts
}

func percentEncode(text, format, kept string) string {
	var out []byte
	for _, b := range []byte(text) {
		if 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte(kept, b) >= 0 {
			out = append(out, b)
		} else {
			out = fmt.Appendf(out, format, b)
		}
	}
	return string(out)
}
