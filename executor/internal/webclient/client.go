// Package webclient sends the requests of SellerFeeds.fetch, as a browser with a given login
// would, and only where the script may go.
package webclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/feedwright/feedwright/internal/kit/sysproxy"
	"github.com/feedwright/feedwright/script"
)

const maxRedirects = 20

// Config is the identity with which a [Client] sends.
type Config struct {
	Jar                       Jar
	UserAgent, AcceptLanguage string
	// Route chooses each request's proxy, unless its host is mapped. Nil is direct.
	Route    *sysproxy.Route
	HostMap  map[string]string
	Insecure bool
	// Forbidden are addresses that no script may reach, whatever it declares.
	Forbidden []netip.AddrPort
}

// Scope says where a script may go. [*script.Script] is one.
type Scope interface {
	FetchTarget(url string) (script.Target, error)
}

// Client is safe for concurrent use.
type Client struct {
	config Config
	// Two pools, or a request that may reach only public addresses could ride on a connection to another.
	named, wildcard *http.Transport
}

// New returns a client, which must be closed.
func New(config Config) *Client {
	c := &Client{config: config}
	c.named, c.wildcard = c.newTransport(false), c.newTransport(true)
	return c
}

// Close closes idle connections.
func (c *Client) Close() {
	c.named.CloseIdleConnections()
	c.wildcard.CloseIdleConnections()
}

// Do sends a request and follows its redirects. Each hop is checked before it is sent.
func (c *Client) Do(ctx context.Context, scope Scope, request Request) (*Reply, error) {
	next, err := request.firstHop(c.config)
	if err != nil {
		return nil, err
	}
	for redirects := 0; ; redirects++ {
		target, err := scope.FetchTarget(next.url)
		if err != nil && redirects > 0 {
			return nil, fmt.Errorf("a redirect was not followed: %w", err)
		} else if err != nil {
			return nil, err
		}
		response, err := c.send(ctx, target, next, request)
		if err != nil {
			return nil, err
		}
		location := response.Header.Get("Location")
		if !isRedirect(response.StatusCode) || location == "" {
			return read(response, target.URL, redirects > 0, request.AwaitRoom)
		}
		_ = response.Body.Close() // nothing in it is wanted
		if redirects == maxRedirects {
			return nil, fmt.Errorf("%s redirects in a loop: gave up after %d redirects", response.Request.Host, maxRedirects)
		}
		if next, err = next.redirected(target.URL, response.StatusCode, location); err != nil {
			return nil, err
		}
	}
}

func (c *Client) send(ctx context.Context, target script.Target, h hop, original Request) (*http.Response, error) {
	address, err := whatwg.Parse(target.URL)
	if err != nil {
		return nil, err
	}
	request, err := h.request(ctx, address)
	if err != nil {
		return nil, err
	}
	if err := c.addCookies(request, address); err != nil {
		return nil, err
	}
	if request, err = (guard{c.config, target.PublicOnly}).route(request); err != nil {
		return nil, err
	}
	keepPath(request)
	transport := c.named
	if target.PublicOnly {
		transport = c.wildcard
	}
	var response *http.Response
	if original.Via != nil {
		response, err = original.Via(target.URL, h.body, request, transport)
	} else {
		response, err = transport.RoundTrip(request)
	}
	if err != nil {
		return nil, explain(address.Host(), err)
	}
	if response.StatusCode == http.StatusProxyAuthRequired && proxyOf(request.Context()) != nil {
		return nil, errors.Join(proxyRefused(address.Host()), response.Body.Close())
	}
	if err := c.keepCookies(response, address); err != nil {
		return nil, errors.Join(err, response.Body.Close())
	}
	return response, nil
}

func explain(host string, err error) error {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	var untrusted *tls.CertificateVerificationError
	if errors.As(err, &untrusted) {
		return fmt.Errorf("the certificate of %s is not trusted (for a test server, the setting insecure accepts it): %w", host, untrusted.Err)
	}
	if text := err.Error(); strings.Contains(text, "tls: handshake failure") || strings.Contains(text, "protocol version") {
		return fmt.Errorf("cannot reach %s: it accepts none of the TLS versions and ciphers that were offered. If its pages open, use the page's own fetch: %w", host, err)
	}
	if strings.Contains(err.Error(), "Proxy Authentication Required") {
		return proxyRefused(host)
	}
	return fmt.Errorf("cannot reach %s: %w", host, err)
}

func proxyRefused(host string) error {
	return fmt.Errorf("cannot reach %s: the proxy refused its user name and password", host)
}
