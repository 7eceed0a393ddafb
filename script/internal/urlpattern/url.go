// Package urlpattern decides which URLs and sites a script's patterns cover.
package urlpattern

import (
	"errors"
	"net/netip"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/feedwright/feedwright/internal/kit/netaddr"
)

// Why a text is not a [URL].
var (
	ErrMalformed = errors.New("not a whole URL")
	ErrNotHTTP   = errors.New("not an http or https URL")
)

// A URL is an http or https URL, read as a browser reads it.
type URL struct {
	Href   string // serialised
	Scheme string
	Host   string // in ASCII and lower case, without a port or a final dot

	port     string // even if it is the scheme's default
	shown    string // the port as Href has it: "" or ":8080"
	target   string // path and query, unescaped
	fragment string // with its #, unescaped
}

// ParseURL reads text by the WHATWG URL standard.
func ParseURL(text string) (URL, error) {
	parsed, err := whatwg.Parse(text)
	if err != nil {
		return URL{}, ErrMalformed
	}
	u := URL{Href: parsed.Href(false), Scheme: parsed.Scheme(), Host: strings.TrimSuffix(parsed.Hostname(), ".")}
	switch {
	case u.Scheme != "http" && u.Scheme != "https":
		return URL{}, ErrNotHTTP
	case u.Host == "":
		return URL{}, ErrMalformed
	case parsed.Port() != "":
		u.port, u.shown = parsed.Port(), ":"+parsed.Port()
	case u.Scheme == "http":
		u.port = "80"
	default:
		u.port = "443"
	}
	// Only the serialised form tells an empty query from none.
	_, target, _ := strings.Cut(strings.TrimPrefix(parsed.Href(true), u.Scheme+"://"), "/")
	u.target, u.fragment = unescape("/"+target), unescape(parsed.Hash())
	return u, nil
}

// Authority returns the host and, unless it is the default, the port.
func (u URL) Authority() string { return u.Host + u.shown }

// IsLocal reports whether the host is plainly, without a DNS query, not on the public internet.
func (u URL) IsLocal() bool { return isLocal(u.Host) }

func isLocal(host string) bool {
	if addr, ok := parseIP(host); ok {
		return !netaddr.IsPublic(addr)
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func parseIP(host string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return addr, err == nil
}

// unescape decodes the escapes that change no URL's meaning, so that /商品 and /%E5%95%86%E5%93%81
// compare equal, and /%61dmin does not slip past an exclusion of /admin.
func unescape(text string) string {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b == '%' && i+2 < len(text) {
			code, err := strconv.ParseUint(text[i+1:i+3], 16, 8)
			if err == nil && code >= ' ' && !strings.ContainsRune(`%/\?#&=+;:@,$*`, rune(code)) {
				b = byte(code)
				i += 2
			}
		}
		out = append(out, b)
	}
	return string(out)
}

// wildcard reports whether text is pattern with any text in place of each *.
func wildcard(pattern, text string) bool {
	prefix, pattern, starred := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || !starred {
		return ok && text == ""
	}
	for {
		literal, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, literal)
		}
		if _, text, ok = strings.Cut(text, literal); !ok {
			return false
		}
		pattern = rest
	}
}
