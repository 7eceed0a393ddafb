// Package sysproxy reads the proxy that this machine is set to use, and chooses one for an address as Chrome does.
//
// No library does this: those for Go need cgo on macOS, read no Linux desktop, or leave PAC files to the system.
package sysproxy

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Settings say how to reach the network. The zero value is a direct connection.
type Settings struct {
	// Source names where they came from, for a person.
	Source string
	// HTTP and HTTPS are the proxies of those schemes. SOCKS serves a scheme that has none, and is the first choice
	// for WebSockets. Each is a URL with a port, or empty.
	HTTP, HTTPS, SOCKS string
	// Bypass lists the hosts that are reached directly, as Chrome's --proxy-bypass-list does.
	Bypass string
	// PAC is the address of a PAC file, and Detect asks the local network for one. A file that loads takes the place of the fields above.
	PAC    string
	Detect bool
	// Problem says what could not be read or used.
	Problem string
}

// HasProxy reports whether a proxy or a PAC file is named.
func (s Settings) HasProxy() bool {
	return s.HTTP != "" || s.HTTPS != "" || s.SOCKS != "" || s.PAC != ""
}

// Automatic reports whether a PAC file may decide.
func (s Settings) Automatic() bool { return s.PAC != "" || s.Detect }

// Read returns the system's settings if they name a proxy, and otherwise those of the environment variables.
// The system comes first because a browser follows it, and so that is where the user's logins came from.
func Read(ctx context.Context) Settings {
	system, err := readSystem(ctx)
	if err != nil {
		system = Settings{Problem: fmt.Sprintf("cannot read the system's proxy settings: %v", err)}
	}
	return prefer(system, fromVariables(os.Getenv))
}

func prefer(system, variables Settings) Settings {
	if system.HasProxy() {
		return system
	}
	chosen := system
	if variables.HasProxy() || variables.Detect {
		chosen = variables
	}
	chosen.Problem = cmp.Or(system.Problem, variables.Problem)
	return chosen
}

func readSystem(ctx context.Context) (Settings, error) {
	switch runtime.GOOS {
	case "windows":
		return readWindows()
	case "darwin":
		listing, err := output(ctx, "/usr/sbin/scutil", "--proxy")
		return fromMacOS(listing), err
	default:
		return readDesktop(ctx, os.Getenv)
	}
}

// output is not cancelled with its caller, or "no proxy" could be remembered for everyone.
func output(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	printed, err := exec.CommandContext(ctx, program, args...).Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", program, err)
	}
	return string(printed), nil
}

// Cache spares frequent callers the cost of [Read]. Its zero value is ready for concurrent use.
type Cache struct {
	mu       sync.Mutex
	settings Settings
	expires  time.Time
}

// Read returns settings that are at most two seconds old.
func (c *Cache) Read(ctx context.Context) Settings {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().After(c.expires) {
		c.settings = Read(ctx)
		c.expires = time.Now().Add(2 * time.Second)
	}
	return c.settings
}

var (
	// schemeNames maps other spellings to Chrome's. It resolves names at a SOCKS5 proxy in any case.
	schemeNames  = map[string]string{"socks": "socks5", "socks5h": "socks5", "socks4a": "socks4"}
	defaultPorts = map[string]string{"http": "80", "https": "443", "socks4": "1080", "socks5": "1080"}
)

// parseServer reads [SCHEME://][USER:PASSWORD@]HOST[:PORT]. It returns nil for anything else.
func parseServer(text, defaultScheme string) *url.URL {
	if !strings.Contains(text, "://") {
		text = defaultScheme + "://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || strings.ContainsAny(u.Host, ";,=%") {
		return nil
	}
	scheme := cmp.Or(schemeNames[u.Scheme], u.Scheme)
	if defaultPorts[scheme] == "" {
		return nil
	}
	return &url.URL{Scheme: scheme, User: u.User, Host: net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPorts[scheme]))}
}

// server returns a proxy's URL, or notes that text is none. The note does not quote it, since it may hold a password.
func (s *Settings) server(name, text, defaultScheme string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	u := parseServer(text, defaultScheme)
	if u == nil {
		s.Problem = fmt.Sprintf("%s is ignored, since it is not a proxy's address, such as http://127.0.0.1:7890", name)
		return ""
	}
	return u.String()
}

// hostAndPort joins the two fields of a desktop's form. The host's may hold a whole URL.
func hostAndPort(host, port string) string {
	host = strings.TrimSuffix(host, "/")
	if net.ParseIP(host) != nil && strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if host == "" || port == "" || port == "0" {
		return host
	}
	return host + ":" + port
}
