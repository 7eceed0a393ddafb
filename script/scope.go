package script

import (
	"slices"
	"strings"

	"github.com/feedwright/feedwright/script/internal/urlpattern"
)

// scope is a script's patterns, parsed.
type scope struct {
	matches, includes, excludes []urlpattern.Pattern
	connects                    []urlpattern.Site
	connectsSelf                bool
}

// Covers reports whether the script may be injected at url: an http or https URL that
// a @match or @include covers, and nothing excludes.
func (s *Script) Covers(url string) bool {
	u, err := urlpattern.ParseURL(url)
	return err == nil && s.scope.covers(u)
}

func (s scope) covers(u urlpattern.URL) bool {
	return (anyCovers(s.matches, u) || anyCovers(s.includes, u)) && !anyCovers(s.excludes, u)
}

func anyCovers(patterns []urlpattern.Pattern, u urlpattern.URL) bool {
	return slices.ContainsFunc(patterns, func(p urlpattern.Pattern) bool { return p.Covers(u) })
}

// A Target is a URL that a script may fetch.
type Target struct {
	// URL is serialised as a browser does it, without a fragment. Request this and not
	// the original text, in which another parser may find another host.
	URL string
	// PublicOnly is set if only a pattern for every host covers the URL.
	// The request must then not go to a loopback, private or link-local address.
	PublicOnly bool
}

// FetchTarget decides whether SellerFeeds.fetch may request url, by the scheme, host and port of
// @match and @connect. Ask it again for each redirect. The error has [CodeOutOfScope].
func (s *Script) FetchTarget(url string) (Target, error) {
	u, err := urlpattern.ParseURL(url)
	if err != nil {
		return Target{}, errorf(CodeOutOfScope, "the address is %v: give one that starts with https:// or http://", err)
	}
	var named, everyHost bool
	for _, site := range s.scope.fetchSites() {
		if site.Covers(u) {
			named, everyHost = named || !site.EveryHost(), everyHost || site.EveryHost()
		}
	}
	switch {
	case named, everyHost && !u.IsLocal():
		address, _, _ := strings.Cut(u.Href, "#")
		return Target{URL: address, PublicOnly: !named}, nil
	case everyHost:
		return Target{}, errorf(CodeOutOfScope, "%s is a local address, which a pattern for every host does not cover: to allow it, add // @connect %s",
			u.Authority(), u.Host)
	default:
		return Target{}, errorf(CodeOutOfScope, "%s://%s is not among the script's sites: to allow it, add // @connect %s", u.Scheme, u.Authority(), u.Host)
	}
}

// isUndeclared reports whether url lies on none of the sites that the user approves with the script.
func (s *Script) isUndeclared(url string) bool {
	if strings.HasPrefix(url, "//") { // it takes the page's scheme
		return s.isUndeclared("https:"+url) && s.isUndeclared("http:"+url)
	}
	u, err := urlpattern.ParseURL(url)
	if err != nil {
		return false
	}
	included := slices.ContainsFunc(s.scope.includes, func(p urlpattern.Pattern) bool {
		site, ok := p.Site()
		return ok && site.Covers(u) || p.Covers(u)
	})
	_, err = s.FetchTarget(url)
	return err != nil && !included
}

// fetchSites leaves out @include, unless "@connect self" asks for the sites that the script runs on.
func (s scope) fetchSites() []urlpattern.Site {
	patterns := s.matches
	if s.connectsSelf {
		patterns = slices.Concat(s.matches, s.includes)
	}
	sites := slices.Clone(s.connects)
	for _, pattern := range patterns {
		if site, ok := pattern.Site(); ok {
			sites = append(sites, site)
		}
	}
	return sites
}

// includePrefix marks, in Sites, an @include that no match pattern can stand for.
const includePrefix = "@include "

// Sites lists, in order, every site that the script may run on or fetch, for the user to approve.
// Each is a match pattern such as https://shop.example/*, or else "@include" and a pattern whose
// hosts cannot be told.
func (s *Script) Sites() []string {
	var sites []string
	for _, site := range s.scope.fetchSites() {
		sites = append(sites, site.String())
	}
	for i, pattern := range s.scope.includes {
		if site, ok := pattern.Site(); ok {
			sites = append(sites, site.String())
		} else {
			sites = append(sites, includePrefix+s.Includes[i])
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}

// NewSites lists those of [Script.Sites] that reach beyond approved, an earlier result of it.
func (s *Script) NewSites(approved []string) []string {
	known := map[string]bool{}
	var granted []urlpattern.Site
	for _, text := range approved {
		known[text] = true
		if site, err := urlpattern.ParseConnect(text); err == nil && !strings.HasPrefix(text, includePrefix) {
			granted = append(granted, site)
		}
	}
	return slices.DeleteFunc(s.Sites(), func(text string) bool {
		wanted := urlpattern.Everywhere
		if !strings.HasPrefix(text, includePrefix) {
			wanted, _ = urlpattern.ParseConnect(text) // Sites wrote it
		}
		return known[text] || slices.ContainsFunc(granted, func(site urlpattern.Site) bool { return site.Contains(wanted) })
	})
}
