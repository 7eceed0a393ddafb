package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

// inspectPath is the WebSocket of a browser whose debugging was turned on at chrome://inspect. That one has no /json/version.
const inspectPath = "/devtools/browser"

// ErrNotAllowed means that the browser asked its user about the connection, and got a no or no answer.
var ErrNotAllowed = errors.New("the browser did not allow the connection")

// ParseEndpoint checks the address of a running browser.
func ParseEndpoint(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https" && u.Scheme != "ws" && u.Scheme != "wss") {
		return nil, errors.New("the setting cdp-url must look like http://127.0.0.1:9222 or ws://host:9222/devtools/browser/ID")
	}
	return u, nil
}

// Dial connects to a running browser, and returns the addresses at which its debugging endpoint listens.
func Dial(ctx context.Context, endpoint *url.URL) (chromedp.Transport, []netip.AddrPort, error) {
	addresses, err := resolve(ctx, endpoint)
	if err != nil {
		return nil, nil, err
	}
	for _, address := range addresses {
		direct := *endpoint
		if endpoint.Scheme == "http" || endpoint.Scheme == "ws" {
			direct.Host = address.String() // Chrome refuses a Host header that is a name, such as a Compose service's
		}
		var transport chromedp.Transport
		if transport, err = dialDirect(ctx, direct); err == nil {
			return transport, addresses, nil
		} else if errors.Is(err, ErrNotAllowed) {
			break // another of its addresses would ask again
		}
	}
	return nil, nil, err
}

func resolve(ctx context.Context, endpoint *url.URL) ([]netip.AddrPort, error) {
	service := endpoint.Port()
	if service == "" {
		service = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}[endpoint.Scheme]
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "tcp", service)
	if err != nil {
		return nil, err
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", endpoint.Hostname())
	if err != nil {
		return nil, err
	}
	addresses := make([]netip.AddrPort, len(ips))
	for i, ip := range ips {
		addresses[i] = netip.AddrPortFrom(ip.Unmap(), uint16(port)) // LookupPort checked the range
	}
	return addresses, nil
}

func dialDirect(ctx context.Context, endpoint url.URL) (chromedp.Transport, error) {
	if endpoint.Scheme == "ws" && endpoint.RawQuery == "" && len(endpoint.Path) <= 1 {
		endpoint.Scheme = "http"
	}
	if endpoint.Scheme == "http" || endpoint.Scheme == "https" {
		path, err := socketPath(ctx, endpoint)
		if err != nil {
			return nil, err
		}
		endpoint.Scheme, endpoint.Path = "ws"+endpoint.Scheme[len("http"):], path
	}
	conn, err := remote.DialContext(ctx, endpoint.String())
	if err == nil {
		return conn, nil
	}
	if endpoint.Path == inspectPath && wasNotAllowed(err) {
		return nil, ErrNotAllowed
	}
	return nil, err
}

// wasNotAllowed reports whether a browser that was reached refused the handshake or let it wait.
func wasNotAllowed(err error) bool {
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return false
	}
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) || strings.Contains(err.Error(), "403 Forbidden")
}

// socketPath asks the browser where its WebSocket is. The host in the answer
// is ignored: behind a port mapping it is not one that can be reached from here.
func socketPath(ctx context.Context, endpoint url.URL) (string, error) {
	endpoint.Path = "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint.String(), http.NoBody)
	if err != nil {
		return "", err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return inspectPath, nil
	}
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version); err != nil || version.Socket == "" {
		return "", fmt.Errorf("/json/version answered %s, and not as a browser does", response.Status)
	}
	socket, err := url.Parse(version.Socket)
	if err != nil {
		return "", err
	}
	return socket.Path, nil
}
