// Package authoring leads from a page's address to a working script: it inspects the page, writes a
// script that collects its list, and tries scripts that are not installed. It calls no model.
package authoring

import (
	"context"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// Manager is safe for concurrent use.
type Manager struct {
	scripts *scripts.Manager
	runner  *runner.Runner
}

// New returns a manager that runs its tasks with tasks.
func New(installed *scripts.Manager, tasks *runner.Runner) *Manager {
	return &Manager{scripts: installed, runner: tasks}
}

// program makes a script that this package wrote ready to run.
func (m *Manager) program(ctx context.Context, source []byte, fileName string) (*scripts.Program, error) {
	s, err := script.Parse(source)
	if err != nil {
		return nil, refusal.Settingf("url", "this address does not suit a script: %s", err.Error())
	}
	return m.scripts.Local(ctx, s, fileName)
}

// ParseAddress reads the address of a page for which a script is to be written.
func ParseAddress(address string) (*whatwg.Url, error) {
	u, err := whatwg.Parse(address)
	if err != nil || (u.Scheme() != "http" && u.Scheme() != "https") || u.Username()+u.Password() != "" {
		return nil, refusal.New("give a whole web address with no login in it, such as https://shop.example/")
	}
	return u, nil
}

// SiteOf is the match pattern for all of an address's site.
func SiteOf(u *whatwg.Url) string { return u.Scheme() + "://" + u.Host() + "/*" }
