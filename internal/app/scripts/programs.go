package scripts

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// Program is a script with its libraries, ready to run.
type Program struct {
	*script.Script
	// ID is empty unless the script is installed.
	ID string
	// FileName names the script in stack traces.
	FileName  string
	Libraries [][]byte
	Code      store.Code
}

func (p *Program) sources() [][]byte {
	return append([][]byte{[]byte(p.Source)}, p.Libraries...)
}

// Local returns the program of a script that was read from file. Naming a file approves its sites.
func (m *Manager) Local(ctx context.Context, s *script.Script, file string) (*Program, error) {
	libraries, err := m.libraries.Load(ctx, s, filepath.Dir(file))
	if err != nil {
		return nil, err
	}
	p := &Program{Script: s, FileName: filepath.Base(file), Libraries: libraries}
	p.Code, err = m.history.KeepSources(ctx, p.sources())
	return p, err
}

// DisabledError refuses to run a script that is switched off.
type DisabledError struct{ ID, Name string }

func (e *DisabledError) Error() string {
	return fmt.Sprintf("the script %q is disabled: enable it first", e.Name)
}

// Code implements [task.Coded].
func (*DisabledError) Code() script.Code { return script.CodeInvalidInput }

// Installed returns the program of an installed script, which must be enabled.
func (m *Manager) Installed(ctx context.Context, idOrName string) (*Program, error) {
	installed, err := m.findScript(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	if !installed.Enabled {
		return nil, &DisabledError{ID: installed.ID, Name: installed.Name}
	}
	return m.ProgramOf(ctx, installed)
}

// ProgramOf returns the program of an installed script, enabled or not.
func (m *Manager) ProgramOf(ctx context.Context, installed store.Script) (*Program, error) {
	return m.Pinned(ctx, installed.Code, installed.ID, installed.Name+".user.js")
}

// Pinned returns the program that a task was submitted with.
func (m *Manager) Pinned(ctx context.Context, code store.Code, id, fileName string) (*Program, error) {
	from := m.store
	if id == "" {
		from = m.history
	}
	p, err := m.programs.load(ctx, from, code)
	p.ID, p.FileName = id, fileName
	return &p, err
}

// StillInstalled is [Manager.Installed] for a script that was there once.
func (m *Manager) StillInstalled(ctx context.Context, id, name string) (*Program, error) {
	p, err := m.Installed(ctx, id)
	if store.IsNotFound(err) {
		err = refusal.Errorf("the script %q has been removed, and with it the approval of its sites: install it again", name)
	}
	return p, err
}

func (m *Manager) findScript(ctx context.Context, idOrName string) (store.Script, error) {
	found, err := m.store.ScriptsCalled(ctx, idOrName)
	if err == nil && len(found) == 0 {
		found, err = m.calledInChinese(ctx, idOrName)
	}
	if err != nil {
		return store.Script{}, err
	}
	if i := slices.IndexFunc(found, func(s store.Script) bool { return s.ID == idOrName }); i >= 0 {
		return found[i], nil
	}
	switch len(found) {
	case 0:
		return store.Script{}, &store.NotFoundError{Kind: "script", Name: idOrName}
	case 1:
		return found[0], nil
	}
	var choices []string
	for _, s := range found {
		choices = append(choices, fmt.Sprintf("%s (%s)", s.ID, s.Namespace))
	}
	return store.Script{}, refusal.Errorf("%d scripts are called %q: name one by its id, %s", len(found), idOrName, strings.Join(choices, " or "))
}

// calledInChinese finds scripts by the name that the Chinese console shows.
func (m *Manager) calledInChinese(ctx context.Context, name string) ([]store.Script, error) {
	names, err := m.Names(ctx, string(language.Chinese))
	if err != nil {
		return nil, err
	}
	installed, err := m.store.Scripts(ctx)
	return slices.DeleteFunc(installed, func(s store.Script) bool { return name == "" || names[s.ID] != name }), err
}

// programCache spares each task the parsing of its script.
type programCache struct {
	mu     sync.Mutex
	byCode map[store.Code]Program
	size   int
}

func (c *programCache) load(ctx context.Context, s *store.Store, code store.Code) (Program, error) {
	const maxSize = 32 << 20
	c.mu.Lock()
	p, ok := c.byCode[code]
	c.mu.Unlock()
	if ok {
		return p, nil
	}
	sources, err := s.Sources(ctx, code)
	if err != nil {
		return p, err
	}
	p = Program{Libraries: sources[1:], Code: code}
	if p.Script, err = script.Parse(sources[0]); err != nil {
		return p, err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byCode == nil || c.size > maxSize {
		c.byCode, c.size = map[store.Code]Program{}, 0
	}
	c.byCode[code] = p
	for _, source := range sources {
		c.size += len(source)
	}
	return p, nil
}
