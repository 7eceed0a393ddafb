package authoring

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts/library"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// allowedSites is all that a [Session] may reach. It is a script with the patterns as its @match lines, so that they mean the same as there.
type allowedSites struct{ scope *script.Script }

func parseSites(patterns []string) (allowedSites, error) {
	if len(patterns) == 0 {
		return allowedSites{}, refusal.Settingf("site", "name at least one site, such as https://shop.example/*")
	}
	for _, pattern := range patterns {
		s, err := scopeOf([]string{pattern})
		if err != nil || strings.ContainsFunc(pattern, unicode.IsSpace) {
			return allowedSites{}, refusal.Settingf("site", "%q is no match pattern: write it as SCHEME://HOST/PATH, such as https://shop.example/*", pattern)
		}
		if site := s.Sites()[0]; strings.Contains(site, "://*/") || strings.Contains(site, "://*:") {
			return allowedSites{}, refusal.Settingf("site", "%q covers every host: name each site, such as https://*.shop.example/*", pattern)
		}
	}
	scope, err := scopeOf(patterns)
	return allowedSites{scope}, err
}

func scopeOf(patterns []string) (*script.Script, error) {
	return script.Parse([]byte("// ==UserScript==\n// @name Sites\n" + matchLines(patterns) + "// ==/UserScript==\n"))
}

func (a allowedSites) refuse(what string) error {
	return &script.Error{Code: script.CodeOutOfScope, Message: fmt.Sprintf(
		"%s is outside the sites that the user has allowed, which are %s", clip.Ellipsis(what, 1000), strings.Join(a.scope.Matches, ", "))}
}

func (a allowedSites) checkAddress(address string) error {
	if !a.scope.Covers(address) {
		return a.refuse(address)
	}
	return nil
}

// checkScript refuses a script that declares more than the sites.
func (a allowedSites) checkScript(s *script.Script) error {
	if beyond := s.NewSites(a.scope.Sites()); len(beyond) > 0 {
		return a.refuse(strings.Join(beyond, ", "))
	}
	for _, require := range s.Requires {
		if library.IsLocal(require) || !a.scope.Covers(require.Location) {
			return a.refuse("@require " + require.Location)
		}
	}
	return nil
}

const maxRefused = 20

var errRefused = errors.New("the address is outside the sites that the user has allowed")

// guard holds one task to the sites, and remembers where else it wanted to go.
type guard struct {
	sites allowedSites

	mu      sync.Mutex
	refused []string
}

// confine stops each request of a trial that goes elsewhere. The browser itself refuses what is not stopped, such as a WebSocket.
func (g *guard) confine(trial *runner.Trial) {
	trial.Sites = g.sites.scope.Sites()
	trial.Answer = func(_ context.Context, request executor.Request) (*executor.Response, error) {
		if g.sites.scope.Covers(request.URL) {
			return nil, nil //nolint:nilnil // this lets the request through
		}
		g.note(request.URL)
		return nil, errRefused
	}
}

// note keeps only the site, since the rest of an address may hold a secret.
func (g *guard) note(address string) {
	u, err := ParseAddress(address)
	if err != nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if site := clip.Ellipsis(SiteOf(u), 300); len(g.refused) < maxRefused && !slices.Contains(g.refused, site) {
		g.refused = append(g.refused, site)
	}
}

func (g *guard) refusedSites() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Sorted(slices.Values(g.refused))
}
