package scripts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// Review is a script that [Manager.Install] would install, update or save as edited. Making one changes no script.
type Review struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Version   string `json:"version"`
	Origin    string `json:"origin,omitempty"`
	// UpdateAddress is as in [ScriptSummary]. EndsUpdates is set if only the installed version has an address to update from.
	UpdateAddress string `json:"updateAddress,omitempty"`
	EndsUpdates   bool   `json:"endsUpdates"`
	// Draft is the id of the draft that it would install, if any.
	Draft string `json:"draft,omitempty"`
	Contents
	Changes
	// Installed is what it would replace, if anything.
	Installed     *ScriptSummary `json:"installed,omitempty"`
	NeedsApproval bool           `json:"needsApproval"`
	// LosesEdits is set if it would overwrite source that the user has edited.
	LosesEdits bool `json:"losesEdits"`
	// Hash stands for exactly this source and these libraries, in place of exactly what is installed.
	Hash string `json:"hash"`

	program  *Program
	replaces store.Script
	isEdit   bool
}

// ReviewFile reviews the source that was read from a file, which may name libraries beside it.
func (m *Manager) ReviewFile(ctx context.Context, source []byte, file string) (*Review, error) {
	s, err := parseFrom(source, file)
	if err == nil {
		file, err = filepath.Abs(file)
	}
	if err != nil {
		return nil, err
	}
	return m.review(ctx, s, file, filepath.Dir(file))
}

// ReviewPasted reviews source that has no origin.
func (m *Manager) ReviewPasted(ctx context.Context, source []byte) (*Review, error) {
	s, err := script.Parse(source)
	if err != nil {
		return nil, err
	}
	return m.review(ctx, s, "", "")
}

// ReviewAddress reviews the script at an HTTPS address that ends in .user.js.
func (m *Manager) ReviewAddress(ctx context.Context, address string) (*Review, error) {
	s, origin, err := m.downloadScript(ctx, address)
	if err != nil {
		return nil, err
	}
	return m.review(ctx, s, origin, "")
}

// downloadScript also returns the address as it may be kept: without a user and password.
func (m *Manager) downloadScript(ctx context.Context, address string) (_ *script.Script, origin string, _ error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, "", refusal.Errorf("the script's address is not valid: %w", errors.Unwrap(err))
	}
	u.User = nil
	if origin = u.String(); !strings.HasSuffix(u.Path, ".user.js") {
		return nil, "", refusal.Errorf("%s does not end in .user.js: give the address of the script's own file", origin)
	}
	source, err := m.download.Get(ctx, address, script.MaxSourceSize)
	if err != nil {
		return nil, "", err
	}
	if strings.HasPrefix(strings.TrimSpace(string(source)), "<") {
		return nil, "", refusal.Errorf("%s is a web page, not a script: give the address of the raw file, which must need no login", origin)
	}
	s, err := parseFrom(source, origin)
	return s, origin, err
}

func parseFrom(source []byte, origin string) (*script.Script, error) {
	s, err := script.Parse(source)
	if err != nil {
		return nil, &script.Error{Code: script.CodeInvalidScript, Message: origin + ": " + err.Error()}
	}
	return s, nil
}

// review takes local libraries from dir, and allows none if that is empty.
func (m *Manager) review(ctx context.Context, s *script.Script, origin, dir string) (*Review, error) {
	installed, err := m.predecessor(ctx, s)
	if err != nil {
		return nil, err
	}
	libraries, err := m.libraries.Load(ctx, s, dir)
	if err != nil {
		return nil, err
	}
	return m.compare(ctx, &Review{Origin: origin, program: &Program{Script: s, Libraries: libraries}, replaces: installed})
}

// predecessor returns the installed script that s would replace, if any, and refuses s if it may not.
func (m *Manager) predecessor(ctx context.Context, s *script.Script) (store.Script, error) {
	installed, err := m.store.Script(ctx, IDOf(s))
	if store.IsNotFound(err) {
		return store.Script{}, nil
	} else if err != nil {
		return store.Script{}, err
	}
	return installed, checkSuccessor(installed, s)
}

// ReviewEdit reviews new source for an installed script, written from the given [ScriptSummary.Revision] of it.
func (m *Manager) ReviewEdit(ctx context.Context, idOrName, revision string, source []byte) (*Review, error) {
	installed, err := m.findScript(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	if summarizeScript(installed).Revision != revision {
		return nil, fmt.Errorf("%w: look at it again before you save", ErrScriptChanged)
	}
	s, err := script.Parse(source)
	if err == nil {
		err = checkIdentity(installed, s)
	}
	if err != nil {
		return nil, err
	}
	before, err := m.ProgramOf(ctx, installed)
	if err != nil {
		return nil, err
	}
	loader := m.libraries
	loader.Held = before.librariesByLocation()
	libraries, err := loader.Load(ctx, s, "")
	if err != nil {
		return nil, err
	}
	return m.compare(ctx, &Review{Origin: installed.Origin, program: &Program{Script: s, Libraries: libraries}, replaces: installed, isEdit: true})
}

// compare fills in a review from its program and from what that replaces.
func (m *Manager) compare(ctx context.Context, r *Review) (_ *Review, err error) {
	p, before := r.program, &Program{Script: &script.Script{}}
	if err := checkNames(p.Script); err != nil {
		return nil, err
	}
	if r.replaces.ID != "" {
		if before, err = m.ProgramOf(ctx, r.replaces); err != nil {
			return nil, err
		}
		r.Installed = new(summarizeScript(r.replaces))
		r.LosesEdits = r.Installed.Edited && !r.isEdit
		r.UpdateAddress = inheritedAddress(p.Script, r.Origin, r.replaces)
		r.EndsUpdates = downloadAddress(before.Script, installAddress(r.replaces)) != "" &&
			downloadAddress(p.Script, cmp.Or(r.UpdateAddress, r.Origin)) == ""
	}
	r.ID, r.Name, r.Namespace, r.Version = IDOf(p.Script), p.Name, p.Namespace, p.Version
	r.Contents, r.Changes = contentsOf(p), changesBetween(before, p, r.replaces.Sites)
	r.NeedsApproval = r.Installed == nil || len(r.gains()) > 0
	r.Hash = digest(string(store.CodeOf(p.sources()) + "\n" + r.replaces.Code))
	return r, nil
}

func checkNames(s *script.Script) error {
	if strings.ContainsFunc(s.Name+s.Namespace+s.Version, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }) {
		return &script.Error{Code: script.CodeInvalidScript, Message: "@name, @namespace or @version has a control character: remove it"}
	}
	return nil
}

func checkIdentity(installed store.Script, s *script.Script) error {
	if s.Name == installed.Name && s.Namespace == installed.Namespace {
		return nil
	}
	return refusal.Errorf("@name %q with @namespace %q is another script than the installed %q with %q: keep both lines as they were, or install it as a new script",
		s.Name, s.Namespace, installed.Name, installed.Namespace)
}

func checkSuccessor(installed store.Script, s *script.Script) error {
	if err := checkIdentity(installed, s); err != nil || script.CompareVersions(s.Version, installed.Version) > 0 {
		return err
	}
	return &NotHigherError{ID: installed.ID, Name: installed.Name, Installed: installed.Version, Offered: s.Version}
}

// NotHigherError refuses to replace a script by a version that is not higher.
type NotHigherError struct{ ID, Name, Installed, Offered string }

func (e *NotHigherError) Error() string {
	return fmt.Sprintf("%q is installed at version %s, and version %s is not higher: raise its @version, or remove the installed script first",
		e.Name, cmp.Or(e.Installed, "(none)"), cmp.Or(e.Offered, "(none)"))
}

// Code implements [task.Coded].
func (*NotHigherError) Code() script.Code { return script.CodeInvalidInput }
