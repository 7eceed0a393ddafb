package scripts

import (
	"context"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// Unsaved returns the program of a script that is in no file and is not installed. It can name no local library.
// allow is asked before each address from which a library is downloaded, also after a redirect.
func (m *Manager) Unsaved(ctx context.Context, s *script.Script, fileName string, allow func(address string) error) (*Program, error) {
	loader := m.libraries
	loader.Client.Allow = allow
	libraries, err := loader.Load(ctx, s, "")
	if err != nil {
		return nil, err
	}
	p := &Program{Script: s, FileName: fileName, Libraries: libraries}
	p.Code, err = m.history.KeepSources(ctx, p.sources())
	return p, err
}

// Edited returns the program of an installed script with other source, which is not saved. It may
// do only what the user has approved for the installed one.
func (m *Manager) Edited(ctx context.Context, idOrName string, source []byte) (*Program, error) {
	installed, err := m.findScript(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	before, err := m.Installed(ctx, installed.ID)
	if err != nil {
		return nil, err
	}
	s, err := script.Parse(source)
	if err != nil {
		return nil, err
	}
	if err := checkIdentity(installed, s); err != nil {
		return nil, err
	}
	p := &Program{Script: s, ID: before.ID, FileName: before.FileName, Libraries: make([][]byte, len(s.Requires))}
	if gains := changesBetween(before, p, installed.Sites).gains(); len(gains) > 0 {
		return nil, refusal.Errorf("this change needs your approval for %s: save it and approve that, and then try it", strings.Join(gains, ", "))
	}
	loader := m.libraries
	loader.Held = before.librariesByLocation()
	if p.Libraries, err = loader.Load(ctx, s, ""); err != nil {
		return nil, err
	}
	p.Code, err = m.store.KeepSources(ctx, p.sources())
	return p, err
}
