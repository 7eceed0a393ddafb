package urlpattern

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dlclark/regexp2/v2"
	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/feedwright/feedwright/script/internal/jsregexp"
)

// ParseInclude reads a glob or a /regular expression/. Neither minds letter case.
func ParseInclude(text string) (Pattern, error) { return parseRule(text, false) }

// ParseExclude is [ParseInclude] for an exclusion, which covers a URL wherever there is doubt.
func ParseExclude(text string) (Pattern, error) { return parseRule(text, true) }

func parseRule(text string, excludes bool) (Pattern, error) {
	if text == "" {
		return nil, errors.New("give it a pattern, such as https://shop.example/*")
	}
	if len(text) > 2 && text[0] == '/' && text[len(text)-1] == '/' {
		re, err := jsregexp.Compile(text[1:len(text)-1], regexp2.IgnoreCase)
		if err != nil {
			return nil, fmt.Errorf("fix the regular expression (%w)", err)
		}
		return expression{re, excludes}, nil
	}

	g := glob{text: unescape(text), excludes: excludes}
	scheme, rest, _ := strings.Cut(g.text, "://")
	if authority, path, ok := strings.Cut(rest, "/"); ok && !strings.ContainsAny(scheme+authority, "/?#") {
		g.scheme, g.authority, g.path = strings.ToLower(scheme), strings.ToLower(authority), "/"+path
		if ascii, err := idna.ToASCII(g.authority); err == nil {
			g.authority = ascii
		}
		g.text = g.scheme + "://" + g.authority + g.path
	}
	g.text = strings.ToLower(g.text)
	return g, nil
}

// A glob has * for any text, and .tld for any public suffix.
type glob struct {
	text                    string
	scheme, authority, path string // set if text has the form of a URL
	excludes                bool
}

func (g glob) Covers(u URL) bool {
	if g.covers(u, u.Host) {
		return true
	}
	if _, isIP := parseIP(u.Host); isIP || !strings.Contains(g.text, ".tld") {
		return false
	}
	suffix, _ := publicsuffix.PublicSuffix(u.Host)
	return g.covers(u, strings.TrimSuffix(u.Host, suffix)+"tld")
}

func (g glob) covers(u URL, host string) bool {
	authority := host + u.shown
	// An inclusion's host must match the URL's own: https://*.shop.example/* is no
	// invitation to https://other.example/?.shop.example/.
	if g.path != "" && !g.excludes && (!wildcard(g.scheme, u.Scheme) || !wildcard(g.authority, authority)) {
		return false
	}
	page := strings.ToLower(u.Scheme + "://" + authority + u.target)
	return wildcard(g.text, page) || u.fragment != "" && wildcard(g.text, page+strings.ToLower(u.fragment))
}

func (g glob) Site() (Site, bool) {
	if g.text == "*" {
		return Everywhere, true
	}
	scheme := g.scheme
	if strings.Contains(scheme, "*") {
		scheme = "*"
	}
	site, err := parseSite(scheme, g.authority)
	return site, err == nil && !site.EndsInTLD()
}

func (g glob) Home() (URL, bool) {
	site, ok := g.Site()
	if !ok {
		return URL{}, false
	}
	u, ok := site.home(g.path)
	return u, ok && g.Covers(u) // unlike a match pattern, *.host does not cover host
}

type expression struct {
	re       *regexp2.Regexp
	excludes bool
}

func (e expression) Covers(u URL) bool {
	// Credentials are left out, or https://shop.example@other.example/ would pass for the shop.
	origin := u.Scheme + "://" + u.Authority()
	_, escaped, _ := strings.Cut(strings.TrimPrefix(u.Href, u.Scheme+"://"), "/")
	return e.finds(origin+"/"+escaped) || e.finds(origin+u.target)
}

func (e expression) finds(text string) bool {
	found, err := e.re.MatchString(text)
	return found || err != nil && e.excludes
}

func (expression) Site() (Site, bool) { return Site{}, false }

func (expression) Home() (URL, bool) { return URL{}, false }
