package webclient

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/feedwright/feedwright/internal/kit/netaddr"
	"github.com/feedwright/feedwright/internal/kit/sysproxy"
)

// refusal is a connection that was not made on purpose.
type refusal string

func (r refusal) Error() string { return string(r) }

// guard decides on the address that a name really leads to.
type guard struct {
	config     Config
	publicOnly bool
}

func (c *Client) newTransport(publicOnly bool) *http.Transport {
	g := guard{c.config, publicOnly}
	return &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return proxyOf(r.Context()), nil },
		DialContext:         g.dial,
		TLSClientConfig:     &tls.Config{InsecureSkipVerify: c.config.Insecure, CipherSuites: cipherSuites()}, // the user's choice
		TLSHandshakeTimeout: 30 * time.Second,
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     30 * time.Second,
	}
}

// cipherSuites adds to Go's own the four with RSA key exchange that Chrome offers. Go ranks them last, and a
// handshake that was tampered with fails, so only a server that has nothing better gets one. Its pages get the same.
func cipherSuites() []uint16 {
	ids := []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA}
	for _, suite := range tls.CipherSuites() {
		ids = append(ids, suite.ID)
	}
	return ids
}

// proxyKey holds a request's proxy in its context. The dialer lets that one be anywhere.
type proxyKey struct{}

func proxyOf(ctx context.Context) *url.URL {
	proxy, _ := ctx.Value(proxyKey{}).(*url.URL)
	return proxy
}

// route chooses the request's proxy. A proxy connects to the target itself, so that is checked now.
func (g guard) route(request *http.Request) (*http.Request, error) {
	host := request.URL.Hostname()
	if _, mapped := g.config.HostMap[host]; mapped || g.config.Route == nil {
		return request, nil
	}
	proxy, err := g.config.Route.Proxy(request.Context(), request.URL)
	if proxy == nil || err != nil {
		return request, err
	}
	ctx := context.WithValue(request.Context(), proxyKey{}, sysproxy.ForGo(proxy))
	return request.WithContext(ctx), g.checkName(ctx, host, portOf(request.URL.Scheme, request.URL.Port()))
}

func (g guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: 30 * time.Second}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if proxyOf(ctx) == nil {
		// Checked at the socket, so a name that changes its answer gains nothing.
		dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(resolved)
			if err != nil {
				return err
			}
			return g.check(host, to)
		}
	}
	if _, mapped := g.config.HostMap[host]; !mapped && strings.HasSuffix(host, ".localhost") {
		address = net.JoinHostPort("localhost", port) // as in a browser
	}
	return dialer.DialContext(ctx, network, netaddr.Mapped(g.config.HostMap, address))
}

func (g guard) check(host string, to netip.AddrPort) error {
	ip := to.Addr().Unmap()
	local := func(ip netip.Addr) bool { return ip.IsLoopback() || ip.IsUnspecified() }
	if slices.ContainsFunc(g.config.Forbidden, func(f netip.AddrPort) bool {
		return f.Port() == to.Port() && (f.Addr() == ip || (local(f.Addr()) && local(ip)))
	}) {
		return refusal(host + " is the browser's debugging endpoint, which no script may reach")
	}
	if g.publicOnly && !netaddr.IsPublic(ip) {
		return refusal(fmt.Sprintf("%s is at %s, a loopback, private or link-local address, which a pattern for every host does not cover. To allow it, add: // @connect %s", host, ip, host))
	}
	return nil
}

// checkName checks a host that another will connect to. A name that does not resolve here passes.
func (g guard) checkName(ctx context.Context, host string, port uint16) error {
	if !g.publicOnly && !slices.ContainsFunc(g.config.Forbidden, func(f netip.AddrPort) bool { return f.Port() == port }) {
		return nil
	}
	name := strings.Trim(host, "[]")
	if strings.HasSuffix(name, ".localhost") {
		name = "localhost"
	}
	ips, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", name)
	for _, ip := range ips {
		if err := g.check(host, netip.AddrPortFrom(ip, port)); err != nil {
			return err
		}
	}
	return nil
}

// Forbids reports whether a URL leads to an address that no script may reach.
func (c *Client) Forbids(ctx context.Context, address string) bool {
	if len(c.config.Forbidden) == 0 {
		return false
	}
	u, err := whatwg.Parse(address)
	return err == nil && guard{config: c.config}.checkName(ctx, u.Hostname(), portOf(u.Scheme(), u.Port())) != nil
}

func portOf(scheme, port string) uint16 {
	if number, err := strconv.ParseUint(port, 10, 16); err == nil {
		return uint16(number)
	}
	if scheme == "https" {
		return 443
	}
	return 80
}
