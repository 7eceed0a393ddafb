package webclient

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/publicsuffix"

	"github.com/feedwright/feedwright/profiles"
)

// Jar is a browser's cookies. It takes any cookie for any domain, so the rules are applied here.
type Jar interface {
	Cookies() ([]profiles.Cookie, error)
	SetCookies([]profiles.Cookie) error
}

// addCookies sends what a visit to the address would. Cookies that the script named itself win.
func (c *Client) addCookies(request *http.Request, address *whatwg.Url) error {
	cookies, err := c.config.Jar.Cookies()
	if err != nil {
		return err
	}
	pairs := request.Header.Values("Cookie")
	named := map[string]bool{}
	for pair := range strings.SplitSeq(strings.Join(pairs, ";"), ";") {
		name, _, _ := strings.Cut(pair, "=")
		named[strings.TrimSpace(name)] = pair != ""
	}
	cookies = slices.DeleteFunc(cookies, func(cookie profiles.Cookie) bool { return named[cookie.Name] || !sentTo(cookie, address) })
	slices.SortStableFunc(cookies, func(a, b profiles.Cookie) int { return len(b.Path) - len(a.Path) })
	for _, cookie := range cookies {
		pairs = append(pairs, strings.TrimPrefix(cookie.Name+"="+cookie.Value, "="))
	}
	if len(pairs) > 0 {
		request.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
	return nil
}

func sentTo(cookie profiles.Cookie, address *whatwg.Url) bool {
	host, path := address.Hostname(), address.Pathname()
	rest, below := strings.CutPrefix(path, cookie.Path)
	_, site, _ := strings.Cut(cookie.Partition.TopLevelSite, "://")
	return within(host, cookie.Domain) &&
		below && (rest == "" || rest[0] == '/' || strings.HasSuffix(cookie.Path, "/")) &&
		(!cookie.Secure || isSecure(address)) &&
		(site == "" || (within(host, "."+site) && !cookie.Partition.CrossSite)) &&
		!cookie.Expired(time.Now())
}

func within(host, domain string) bool {
	return host == domain || (strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain))
}

func isSecure(address *whatwg.Url) bool {
	ip, _ := netip.ParseAddr(strings.Trim(address.Hostname(), "[]"))
	return address.Scheme() == "https" || ip.IsLoopback() || within(address.Hostname(), ".localhost")
}

func (c *Client) keepCookies(response *http.Response, address *whatwg.Url) error {
	var cookies []profiles.Cookie
	for _, line := range response.Header.Values("Set-Cookie") {
		if cookie, ok := parseSetCookie(line, address, time.Now()); ok {
			cookies = append(cookies, cookie)
		}
	}
	return c.config.Jar.SetCookies(cookies)
}

// parseSetCookie reports false for a cookie that a browser would not take from address.
func parseSetCookie(line string, address *whatwg.Url, now time.Time) (profiles.Cookie, bool) {
	// net/http drops values with quotes or non-ASCII text, which browsers keep. It reads only the attributes.
	pair, attributes, _ := strings.Cut(line, ";")
	parsed, err := http.ParseSetCookie("name=value;" + attributes)
	if err != nil || (parsed.Secure && !isSecure(address)) || !utf8.ValidString(line) { // DevTools would garble it
		return profiles.Cookie{}, false
	}
	name, value, hasName := strings.Cut(pair, "=")
	if !hasName {
		name, value = "", name
	}
	host := address.Hostname()
	cookie := profiles.Cookie{
		Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: host, Path: parsed.Path,
		HTTPOnly: parsed.HttpOnly, Secure: parsed.Secure,
		SameSite: map[http.SameSite]string{http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None"}[parsed.SameSite],
	}

	if domain := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(parsed.Domain), ".")); domain != "" {
		suffix, _ := publicsuffix.PublicSuffix(host)
		shareable := len(domain) > len(suffix) && !address.IsIPv4() && !address.IsIPv6()
		if shareable && within(host, "."+domain) {
			cookie.Domain = "." + domain
		} else if domain != host {
			return cookie, false
		}
	}
	if path := address.Pathname(); !strings.HasPrefix(cookie.Path, "/") {
		cookie.Path = path[:max(1, strings.LastIndexByte(path, '/'))]
	}
	if parsed.Expires.IsZero() { // as nginx and old PHP write it
		parsed.Expires, _ = time.Parse("Mon, 02-Jan-06 15:04:05 MST", parsed.RawExpires)
	}
	switch {
	case parsed.MaxAge > 0:
		cookie.Expires = now.Unix() + int64(min(parsed.MaxAge, 400*24*3600))
	case parsed.MaxAge < 0:
		cookie.Expires = 1
	case !parsed.Expires.IsZero():
		cookie.Expires = max(1, parsed.Expires.Unix())
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); parsed.Partitioned && err == nil {
		cookie.Partition.TopLevelSite = address.Scheme() + "://" + site
	}
	return cookie, true
}
