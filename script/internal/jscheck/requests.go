package jscheck

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// A Request is a place where the code sends something to an address that it spells out.
type Request struct {
	// URL begins with http://, https:// or //, and goes as far as it is literal. A WebSocket's is that of its handshake.
	URL  string
	Line int
}

var (
	// senders take an address first, or an object with a url.
	senders = []string{
		"fetch", "fetchLater", "sendBeacon", "WebSocket", "WebSocketStream", "WebTransport", "EventSource", "Request", "Audio",
		"Worker", "SharedWorker", "import", "importScripts", "axios", "GM_xmlhttpRequest", "xmlHttpRequest", "GM_download",
	}
	libraries      = []string{"$", "jQuery", "axios"}
	librarySenders = []string{"ajax", "request", "get", "getJSON", "getScript", "head", "post", "put", "patch", "delete"}
	// loadedAttributes hold an address that an element requests.
	loadedAttributes = []string{"src", "srcset", "poster", "action", "formAction", "formaction", "ping"}

	addressStart = regexp.MustCompile(`(?i)^(?:(?:http|ws)(s?):)?//([^/?#]+)(.?)`)
)

// maxOptionTokens bounds the search for a url among a call's options, so that nested calls stay cheap.
const maxOptionTokens = 500

// Requests lists the requests to a literal address, or to a name that was given one.
func Requests(source string) []Request {
	var requests []Request
	code := dotted(source)
	known := addresses{}
	for i := range code {
		if m := (mention{code, i}); js.IsIdentifier(m.at(0).Kind) && !m.at(-1).IsDot() && m.at(1).Kind == js.EqToken {
			known[m.at(0).Text] = known.at(m.moved(2))
		}
	}
	for i, t := range code {
		argument, ok := mention{code, i}.destination()
		if !ok {
			continue
		}
		if address := known.at(argument); address != "" {
			requests = append(requests, Request{address, t.Line})
		}
	}
	return requests
}

func (m mention) moved(offset int) mention { return mention{m.code, m.index + offset} }

// destination returns where the address begins, if m makes a request.
func (m mention) destination() (mention, bool) {
	name := m.at(0).Text
	switch {
	case m.isAssigned():
		return m.moved(2), m.at(-1).IsDot() && slices.Contains(loadedAttributes, name)
	case !m.isCalled():
		return m, false
	case name == "open" && m.at(-1).IsDot():
		method := 2 // as in 'POST', method or options.method
		for m.at(method + 1).IsDot() {
			method += 2
		}
		return m.moved(method + 2), m.at(method+1).Kind == js.CommaToken
	case name == "setAttribute":
		return m.moved(4), slices.Contains(loadedAttributes, unquoted(m.at(2)))
	case !slices.Contains(senders, name) && (!slices.Contains(libraries, m.owner()) || !slices.Contains(librarySenders, name)):
		return m, false
	case m.at(2).Kind == js.OpenBraceToken:
		return m.moved(2).urlOption()
	default:
		return m.moved(2), true
	}
}

// urlOption returns the value of url in the object that opens at m.
func (m mention) urlOption() (mention, bool) {
	for i, depth := 1, 1; depth > 0 && i < maxOptionTokens; i++ {
		switch t := m.at(i); {
		case t.Kind == js.OpenBraceToken:
			depth++
		case t.Kind == js.CloseBraceToken:
			depth--
		case depth == 1 && unquoted(t) == "url" && m.at(i+1).Kind == js.ColonToken:
			return m.moved(i + 2), true
		}
	}
	return m, false
}

// addresses holds the address that each name was last given.
type addresses map[string]string

// at returns the address with which the expression at m begins, or "".
func (a addresses) at(m mention) string {
	if m.at(0).Kind == js.NewToken && m.at(1).Text == "URL" {
		if own := a.plainAt(m.moved(3)); own != "" || m.at(4).Kind != js.CommaToken {
			return own
		}
		return a.plainAt(m.moved(5)) // the base
	}
	return a.plainAt(m)
}

func (a addresses) plainAt(m mention) string {
	switch t := m.at(0); {
	case t.Text == "`${":
		return a[m.at(1).Text]
	case t.Kind == js.StringToken, t.Kind == js.TemplateToken, t.Kind == js.TemplateStartToken:
		return literalAddress(unquoted(t), t.Kind == js.TemplateStartToken || m.at(1).Kind == js.AddToken)
	default:
		return a[t.Text]
	}
}

func unquoted(t token) string {
	return strings.ReplaceAll(strings.Trim(strings.TrimSuffix(t.Text, "${"), "\"'` "), `\/`, "/")
}

// literalAddress returns "" for text that names no host, or only the start of one that the code continues.
func literalAddress(text string, continued bool) string {
	parts := addressStart.FindStringSubmatch(text)
	if parts == nil {
		return ""
	}
	secure, host, afterHost := parts[1], parts[2], parts[3]
	if continued && afterHost == "" && (!strings.Contains(host, ".") || strings.HasSuffix(host, ".") || strings.HasSuffix(host, "-")) {
		return ""
	}
	if strings.HasPrefix(text, "//") {
		return text
	}
	_, rest, _ := strings.Cut(text, "://")
	return "http" + strings.ToLower(secure) + "://" + rest
}
