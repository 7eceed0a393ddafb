package webclient

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/charmap"

	"github.com/feedwright/feedwright/script"
)

// Request is a call of SellerFeeds.fetch, not yet checked.
type Request struct {
	URL, Method string
	Headers     [][2]string
	Body        *string
	// AwaitRoom, if set, is called once a reply turns out to be large, before the rest of it is read.
	AwaitRoom func()
	// Via, if set, sends each hop once it has been checked.
	Via func(url string, body *string, request *http.Request, network http.RoundTripper) (*http.Response, error)
}

// hop is one request of a chain of redirects.
type hop struct {
	url, method string
	header      http.Header
	body        *string
}

// ownHeaders describe the connection and are the client's to set. Scripts copy them from
// DevTools along with the rest, so they are dropped in silence, as a browser drops them.
var ownHeaders = []string{"Accept-Encoding", "Connection", "Content-Length", "Expect", "Host", "Keep-Alive", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}

func (r Request) firstHop(config Config) (hop, error) {
	h := hop{url: r.URL, method: cmp.Or(r.Method, http.MethodGet), header: http.Header{}, body: r.Body}
	upper := strings.ToUpper(h.method)
	if slices.Contains([]string{"DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"}, upper) {
		h.method = upper
	}
	switch {
	case !httpguts.ValidHeaderFieldName(h.method) || slices.Contains([]string{"CONNECT", "TRACE", "TRACK"}, upper):
		return h, fmt.Errorf("%q is not a method that can be used: write GET, POST, PUT, PATCH or DELETE", h.method)
	case h.body != nil && *h.body != "" && (upper == http.MethodGet || upper == http.MethodHead):
		return h, fmt.Errorf("a %s request cannot have a body: add method: 'POST'", upper)
	case h.body != nil && len(*h.body) > script.MaxResultSize:
		return h, fmt.Errorf("the body is larger than the limit of %d MiB", script.MaxResultSize>>20)
	}

	for _, field := range r.Headers {
		name := http.CanonicalHeaderKey(field[0])
		value, err := charmap.ISO8859_1.NewEncoder().String(strings.Trim(field[1], " \t\r\n"))
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			return h, fmt.Errorf("%q is not a valid header name", name)
		case err != nil || !httpguts.ValidHeaderFieldValue(value):
			return h, fmt.Errorf("the header %s has a line break or a character outside Latin-1: encode its value with encodeURIComponent", name)
		case !slices.Contains(ownHeaders, name) && !strings.HasPrefix(name, "Proxy-"):
			h.header.Add(name, value)
		}
	}
	defaults := map[string]string{"Accept": "*/*", "Accept-Encoding": acceptEncoding, "Accept-Language": config.AcceptLanguage, "User-Agent": config.UserAgent}
	if h.body != nil && *h.body != "" {
		defaults["Content-Type"] = "text/plain;charset=UTF-8"
	}
	for name, value := range defaults {
		if h.header[name] == nil && value != "" {
			h.header.Set(name, value)
		}
	}
	return h, nil
}

// request builds the URL from the parts that were checked: net/url reads some addresses differently from a browser.
func (h hop) request(ctx context.Context, address *whatwg.Url) (*http.Request, error) {
	var body io.Reader
	if h.body != nil {
		body = strings.NewReader(*h.body)
	}
	request, err := http.NewRequestWithContext(ctx, h.method, "", body)
	if err != nil {
		return nil, err
	}
	request.Host, request.Header = address.Host(), h.header.Clone()
	request.URL = &url.URL{Scheme: address.Scheme(), Host: address.Host(), RawQuery: address.Query(), RawPath: address.Pathname()}
	request.URL.Path, _ = url.PathUnescape(address.Pathname()) // see keepPath
	request.URL.ForceQuery = strings.HasSuffix(address.Href(true), "?")
	if user := address.Username(); user != "" && request.Header["Authorization"] == nil {
		credentials, _ := url.PathUnescape(user + ":" + address.Password()) // serialised, so it is valid
		request.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(credentials)))
	}
	return request, nil
}

// keepPath sends a path that net/url would spell differently, such as /a|b or /100%, as it is.
func keepPath(request *http.Request) {
	u := request.URL
	if u.EscapedPath() == u.RawPath {
		return
	}
	u.Opaque = u.RawPath
	// An HTTP proxy needs the whole URL, and net/url would take the start of //a|b for a host.
	if proxy := proxyOf(request.Context()); (proxy != nil && proxy.Scheme != "socks5" && u.Scheme == "http") || strings.HasPrefix(u.RawPath, "//") {
		u.Opaque = "//" + u.Host + u.RawPath
	}
}

func isRedirect(status int) bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, status)
}

// redirected returns the next hop, by the rules of the Fetch standard.
func (h hop) redirected(from string, status int, location string) (hop, error) {
	base, err := whatwg.Parse(from)
	if err != nil {
		return h, err
	}
	to, err := base.Parse(location)
	if err != nil {
		return h, fmt.Errorf("%s redirects to %q, which is not a URL", base.Host(), location)
	}
	h.url, h.header = to.Href(true), h.header.Clone()
	if (status <= 302 && h.method == http.MethodPost) || (status == 303 && h.method != http.MethodHead) {
		h.method, h.body = http.MethodGet, nil
		for _, name := range []string{"Content-Encoding", "Content-Language", "Content-Location", "Content-Type"} {
			h.header.Del(name)
		}
	}
	if to.Scheme() != base.Scheme() || to.Host() != base.Host() {
		h.header.Del("Authorization")
		h.header.Del("Cookie")
	}
	return h, nil
}
