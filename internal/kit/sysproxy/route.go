package sysproxy

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// retryAfter is how long a failure to load a PAC file is remembered, and whether a proxy answered.
const retryAfter = 30 * time.Second

// Route chooses the proxy for each address. It is safe for concurrent use.
type Route struct {
	Settings

	mu       sync.Mutex
	pac      *PAC
	pacErr   error
	pacTried time.Time

	probes sync.Map // of probe, by a proxy's address
}

type probe struct {
	answered bool
	at       time.Time
}

// NewRoute loads nothing yet.
func NewRoute(s Settings) *Route { return &Route{Settings: s} }

// Proxy returns nil for a direct connection. It has the form of Chrome's choice: see [ForGo].
func (r *Route) Proxy(ctx context.Context, target *url.URL) (proxy *url.URL, err error) {
	if r.Automatic() && !isLocal(strings.ToLower(target.Hostname())) {
		// Like Chrome, go on without a file that does not load: programs such as Clash leave its address behind when they exit.
		if pac, _ := r.LoadPAC(ctx); pac != nil {
			choices, err := pac.choices(ctx, target)
			return r.firstThatAnswers(ctx, choices), err
		}
	}
	server := cmp.Or(map[string]string{"http": r.HTTP, "https": r.HTTPS}[target.Scheme], r.SOCKS)
	if server != "" && !bypasses(r.Bypass, target) {
		proxy = parseServer(server, "http")
	}
	return proxy, nil
}

// ForGo returns a proxy that net/http can use. It has no SOCKS4, which Windows and PAC files mean by "SOCKS",
// but nearly every such server speaks SOCKS5 too.
func ForGo(proxy *url.URL) *url.URL {
	if proxy == nil || proxy.Scheme != "socks4" {
		return proxy
	}
	return &url.URL{Scheme: "socks5", Host: proxy.Host}
}

// Login returns the user name and password that the settings hold for a proxy, given as an origin, or nil.
func (s Settings) Login(origin string) *url.Userinfo {
	asking := parseServer(origin, "http")
	for _, server := range []string{s.HTTP, s.HTTPS} {
		if known := parseServer(server, "http"); known != nil && asking != nil && known.Host == asking.Host && known.User != nil {
			return known.User
		}
	}
	return nil
}

// LoadPAC returns the PAC file that decides, or nil. Detection that finds none is no error.
func (r *Route) LoadPAC(ctx context.Context) (*PAC, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pac != nil || time.Since(r.pacTried) < retryAfter || (r.PAC == "" && !r.pacTried.IsZero()) {
		return r.pac, r.pacErr
	}
	ctx = context.WithoutCancel(ctx) // the result is everyone's
	if r.Detect {
		r.pac = detectPAC(ctx)
	}
	if r.pacErr = nil; r.pac == nil && r.PAC != "" {
		if r.pac, r.pacErr = loadPAC(ctx, r.PAC); r.pacErr != nil {
			r.pacErr = fmt.Errorf("cannot use the PAC file %s: %w. Start the program that serves it, or remove it from the proxy settings", Public(r.PAC), r.pacErr)
		}
	}
	r.pacTried = time.Now()
	return r.pac, r.pacErr
}

// firstThatAnswers falls back along a PAC file's list. The last is not tried, so that its failure is the request's.
func (r *Route) firstThatAnswers(ctx context.Context, choices []*url.URL) *url.URL {
	for i, proxy := range choices {
		if proxy == nil || i == len(choices)-1 || r.answers(ctx, proxy.Host) {
			return proxy
		}
	}
	return nil
}

func (r *Route) answers(ctx context.Context, address string) bool {
	stored, _ := r.probes.Load(address)
	if last, ok := stored.(probe); ok && time.Since(last.at) < retryAfter {
		return last.answered
	}
	conn, err := (&net.Dialer{Timeout: 8 * time.Second}).DialContext(context.WithoutCancel(ctx), "tcp", address)
	if err == nil {
		_ = conn.Close()
	}
	r.probes.Store(address, probe{err == nil, time.Now()})
	return err == nil
}

// Public leaves out the parts of an address that may be secret.
func Public(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Opaque != "" {
		scheme, _, _ := strings.Cut(address, ":")
		return scheme + ":…"
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// Servers returns the proxies as Chrome's --proxy-server takes them, without passwords.
func (s Settings) Servers() string {
	servers := []string{"http=" + Public(s.HTTP), "https=" + Public(s.HTTPS), "socks=" + Public(s.SOCKS)}
	return strings.Join(slices.DeleteFunc(servers, func(server string) bool { return strings.HasSuffix(server, "=") }), ";")
}

// String describes the proxies for a person, without passwords. It says nothing of a PAC file.
func (s Settings) String() string {
	through := func(server string) string {
		if server = cmp.Or(server, s.SOCKS); server == "" {
			return "direct"
		}
		return "through " + Public(server)
	}
	text := through(s.HTTP)
	if secure := through(s.HTTPS); secure != text {
		text = "HTTP " + text + ", HTTPS " + secure
	}
	if s.Servers() != "" && s.Bypass != "" {
		text += ", except for " + strings.ReplaceAll(s.Bypass, ";", " ")
	}
	return text
}
