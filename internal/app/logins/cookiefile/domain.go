package cookiefile

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/publicsuffix"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/profiles"
)

// maxAddress keeps the work of parsing one small. A host's name has at most 253 bytes.
const maxAddress = 2048

func parseAddress(address string) (*whatwg.Url, bool) {
	if len(address) > maxAddress {
		return nil, false
	}
	u, err := whatwg.Parse(address)
	return u, err == nil && (u.Scheme() == "http" || u.Scheme() == "https")
}

// cookieDomain spells a domain as Chrome does, so that a site's own cookie later replaces the imported one.
func cookieDomain(domain string, subdomains bool) (string, bool) {
	domain = strings.TrimLeft(strings.TrimSpace(domain), ".")
	if address, err := netip.ParseAddr(domain); err == nil && address.Is6() {
		domain = "[" + domain + "]"
	}
	if !strings.Contains(domain, "://") {
		domain = "http://" + domain
	}
	u, ok := parseAddress(domain)
	if !ok || u.Hostname()[0] == '.' || strings.ContainsAny(u.Hostname(), `*,;="'`) {
		return "", false
	}
	host := u.Hostname()
	if _, err := netip.ParseAddr(host); subdomains && err != nil && strings.Contains(host, ".") {
		return "." + host, true
	}
	return host, true
}

func parseDomainOption(option string) (string, error) {
	if option == "" {
		return "", nil
	}
	option = strings.TrimPrefix(strings.TrimSpace(option), "*")
	domain, ok := cookieDomain(option, strings.HasPrefix(option, "."))
	if !ok {
		return "", refusal.Settingf("domain", "the domain is not a host: write one such as www.shop.example, or .shop.example for its subdomains too")
	}
	return domain, nil
}

// headerDomain takes a site's own name, such as shop.example, for all of its hosts: people leave the www out.
func headerDomain(domain string) string {
	if site, err := publicsuffix.EffectiveTLDPlusOne(domain); err != nil || site != domain {
		return domain
	}
	wide, _ := cookieDomain(domain, true)
	return wide
}

// within keeps what belongs to domain or a host below it, and the cookies that are sent to it from above.
func within(state profiles.State, domain string) profiles.State {
	if domain == "" {
		return state
	}
	host := strings.TrimPrefix(domain, ".")
	cookies := slices.DeleteFunc(slices.Clone(state.Cookies), func(c profiles.Cookie) bool {
		return !isUnder(c.Domain, host) && !isSentTo(c, host)
	})
	return profiles.State{Cookies: cookies, Storage: under(state.Storage, host), Databases: under(state.Databases, host), Session: under(state.Session, host)}
}

func under[V any](storage map[string]V, host string) map[string]V {
	storage = maps.Clone(storage)
	maps.DeleteFunc(storage, func(origin string, _ V) bool {
		u, ok := parseAddress(origin)
		return !ok || !isUnder(u.Hostname(), host)
	})
	return storage
}

func isUnder(name, parent string) bool { return name == parent || strings.HasSuffix(name, "."+parent) }

func isSentTo(c profiles.Cookie, host string) bool {
	parent, subdomains := strings.CutPrefix(c.Domain, ".")
	return host == parent || (subdomains && isUnder(host, parent))
}
