package urlpattern

import (
	"errors"
	"fmt"
	"strings"
)

const allURLs = "<all_urls>"

// A Pattern is the value of one @match, @include, @exclude or @exclude-match line.
type Pattern interface {
	// Covers reports whether the pattern matches u.
	Covers(u URL) bool
	// Site returns a site that holds every URL that the pattern covers, if its form tells one.
	Site() (Site, bool)
	// Home returns the page that the pattern implies, if it names a host.
	Home() (URL, bool)
}

type match struct {
	site Site
	path string // with the query, unescaped
}

// ParseMatch reads a Chrome match pattern. The error says how to fix it; it is [ErrNotHTTP]
// for a pattern that Chrome takes but that can cover no web page.
func ParseMatch(text string) (Pattern, error) {
	if text == allURLs {
		return match{Everywhere, "/*"}, nil
	}
	scheme, rest, ok := strings.Cut(text, "://")
	if !ok {
		return nil, errors.New("write it as SCHEME://HOST/PATH, such as https://shop.example/*")
	}
	authority, path, hasPath := strings.Cut(rest, "/")
	site, err := parseSite(scheme, authority)
	if err != nil {
		return nil, err
	}
	if !hasPath {
		return nil, fmt.Errorf("add a path, as in %s/*", text)
	}
	return match{site, unescape("/" + path)}, nil
}

func (m match) Covers(u URL) bool {
	// Chrome lets /shop/* cover /shop.
	return m.site.Covers(u) && (wildcard(m.path, u.target) || m.path == u.target+"/*")
}

func (m match) Site() (Site, bool) { return m.site, true }

func (m match) Home() (URL, bool) { return m.site.home(m.path) }
