// Package download fetches code: scripts and their libraries. Every hop is HTTPS.
package download

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/feedwright/feedwright/internal/kit/netaddr"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/kit/sysproxy"
)

const timeout = time.Minute

// Client downloads. Its zero value checks certificates and maps no host.
type Client struct {
	Insecure bool
	HostMap  map[string]string
	// Allow, if set, is asked before each request: also after a redirect.
	Allow func(address string) error
}

// Get returns the body at address. It refuses one of more than limit bytes.
func (c Client) Get(ctx context.Context, address string, limit int) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil || request.URL.Scheme != "https" {
		return nil, refusal.Errorf("%s is not an HTTPS address, and anyone on the way could change the code: use https://", address)
	}
	checkHop := func(next *http.Request, earlier []*http.Request) error {
		if err := stayOnHTTPS(next, earlier); err != nil || c.Allow == nil {
			return err
		}
		return c.Allow(next.URL.String())
	}
	if err := checkHop(request, nil); err != nil {
		return nil, err
	}
	client := http.Client{Timeout: timeout, CheckRedirect: checkHop, Transport: &http.Transport{
		Proxy: c.proxy, DialContext: c.dial, DisableKeepAlives: true,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: c.Insecure}, //nolint:gosec // the user's choice
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, refusal.Errorf("cannot download %s: %w", request.URL.Redacted(), errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal.Errorf("cannot download %s: it answered HTTP %d", request.URL.Redacted(), response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if err != nil {
		return nil, refusal.Errorf("cannot download %s: %w", request.URL.Redacted(), err)
	}
	if len(body) > limit {
		return nil, refusal.Errorf("%s is larger than the limit of %d MiB", request.URL.Redacted(), limit>>20)
	}
	return body, nil
}

func stayOnHTTPS(next *http.Request, earlier []*http.Request) error {
	switch {
	case next.URL.Scheme != "https":
		return refusal.Errorf("it redirects to %s, which is not HTTPS", next.URL.Redacted())
	case len(earlier) >= 10:
		return refusal.New("it redirects in a loop")
	}
	return nil
}

func (c Client) proxy(request *http.Request) (proxy *url.URL, err error) {
	if _, mapped := c.HostMap[request.URL.Hostname()]; !mapped {
		proxy, err = sysproxy.NewRoute(sysproxy.Read(request.Context())).Proxy(request.Context(), request.URL)
	}
	return sysproxy.ForGo(proxy), err
}

func (c Client) dial(ctx context.Context, network, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, network, netaddr.Mapped(c.HostMap, address))
}
