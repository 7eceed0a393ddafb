package urlpattern

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Site is the scheme, host and port of a pattern: what a browser calls a host permission.
type Site struct {
	scheme     string // "*" for http and https
	host       string // "" for every host
	subdomains bool
	port       string // "" for every port
}

// Everywhere is every scheme, host and port.
var Everywhere = Site{scheme: "*"}

// ParseConnect reads a match pattern, whose path does not count; a bare host, which covers its
// subdomains; or *.
func ParseConnect(text string) (Site, error) {
	if text == allURLs {
		return Everywhere, nil
	}
	scheme, rest, isPattern := strings.Cut(text, "://")
	if !isPattern {
		scheme, rest = "*", text
	}
	authority, _, _ := strings.Cut(rest, "/")
	site, err := parseSite(scheme, authority)
	if _, isIP := parseIP(site.host); !isPattern && !isIP && site.host != "" {
		site.subdomains = true
	}
	return site, err
}

func parseSite(scheme, authority string) (Site, error) {
	site := Site{scheme: strings.ToLower(scheme)}
	switch site.scheme {
	case "*", "http", "https":
	case "file", "ftp", "ws", "wss":
		return Site{}, ErrNotHTTP
	default:
		return Site{}, errors.New("start it with https://, http:// or, for both, *://")
	}

	host := authority
	if i := strings.LastIndexByte(authority, ':'); i > strings.LastIndexByte(authority, ']') {
		host = authority[:i]
		if port := authority[i+1:]; port != "*" {
			number, err := strconv.ParseUint(port, 10, 16)
			if err != nil {
				return Site{}, errors.New("write the port as a number up to 65535, or leave out the colon to cover every port")
			}
			site.port = strconv.FormatUint(number, 10)
		}
	}
	if host == "*" {
		return site, nil
	}

	host, site.subdomains = strings.CutPrefix(host, "*.")
	if strings.Contains(host, "*") {
		return Site{}, errors.New("in a host, * can only stand alone or come first, as in *.shop.example; for more, use @include")
	}
	u, err := ParseURL("http://" + host + "/")
	hasSecondPort := strings.LastIndexByte(host, ':') > strings.LastIndexByte(host, ']')
	if err != nil || hasSecondPort || strings.ContainsAny(host, `@?#\`) {
		return Site{}, errors.New("name one host, such as shop.example, with nothing else before the path")
	}
	site.host = u.Host
	return site, nil
}

// EveryHost reports whether the site names no host.
func (s Site) EveryHost() bool { return s.host == "" }

// EndsInTLD reports whether the host ends in .tld, which a glob reads as any public suffix and a site as itself.
func (s Site) EndsInTLD() bool { return strings.HasSuffix(s.host, ".tld") }

// Covers reports whether u is on the site.
func (s Site) Covers(u URL) bool {
	return s.spans(Site{scheme: u.Scheme, host: u.Host, port: u.port})
}

// Contains reports whether other permits nothing that s does not.
// A local host is permitted only by name, so a site for every host does not contain it.
func (s Site) Contains(other Site) bool {
	return s.spans(other) && (!s.EveryHost() || !isLocal(other.host))
}

func (s Site) spans(other Site) bool {
	switch {
	case s.scheme != "*" && s.scheme != other.scheme, s.port != "" && s.port != other.port:
		return false
	case s.EveryHost():
		return true
	case s.host == other.host:
		return s.subdomains || !other.subdomains
	default:
		return s.subdomains && strings.HasSuffix(other.host, "."+s.host)
	}
}

// String returns the site as a match pattern, which [ParseConnect] reads back.
func (s Site) String() string {
	host := s.host
	if s.EveryHost() {
		host = "*"
	} else if s.subdomains {
		host = "*." + host
	}
	return fmt.Sprintf("%s://%s%s/*", s.scheme, host, s.portSuffix())
}

func (s Site) portSuffix() string {
	if s.port == "" {
		return ""
	}
	return ":" + s.port
}

// home returns the root if path covers it, or else path up to its first *.
func (s Site) home(path string) (URL, bool) {
	if s.EveryHost() {
		return URL{}, false
	}
	scheme := s.scheme
	if scheme == "*" {
		scheme = "https"
	}
	path, _, _ = strings.Cut(path, "*")
	u, err := ParseURL(scheme + "://" + s.host + s.portSuffix() + path)
	return u, err == nil
}
