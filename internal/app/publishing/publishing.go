// Package publishing decides which tools MCP clients see, and queues their calls.
package publishing

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Manager is safe for concurrent use.
type Manager struct {
	store   *store.Store
	scripts *scripts.Manager
	runner  *runner.Runner
}

// New returns a manager of the published tools in s.
func New(s *store.Store, installed *scripts.Manager, tasks *runner.Runner) *Manager {
	return &Manager{store: s, scripts: installed, runner: tasks}
}

const mcpSetting = "mcp_enabled"

// MCPStatus is the global switch, and what becomes of each installed script's tools.
type MCPStatus struct {
	Enabled bool                   `json:"enabled"`
	Scripts task.List[Publication] `json:"scripts"`
}

// Publication is one script as MCP sees it.
type Publication struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Published bool   `json:"published"`
	// Profile and Preset are what every call uses.
	Profile string `json:"profile,omitempty"`
	Preset  string `json:"preset,omitempty"`
	// Reasons keep all of the script's tools off the list.
	Reasons task.List[Reason]      `json:"reasons"`
	Tools   task.List[ToolListing] `json:"tools"`

	program *scripts.Program
	preset  store.Preset
}

// Obstacles are the Reasons that no switch would remove.
func (p Publication) Obstacles() []Reason {
	return slices.DeleteFunc(slices.Clone(p.Reasons), func(r Reason) bool {
		return r.Kind == MCPOff || r.Kind == NotPublished || r.Kind == ScriptDisabled
	})
}

// ToolListing says whether clients see a tool.
type ToolListing struct {
	Name   string `json:"name"`
	Listed bool   `json:"listed"`
	// Reasons are the tool's own, beside those of its script.
	Reasons task.List[string] `json:"reasons"`
	// Notes are the tool's [ClientNotes].
	Notes []string `json:"notes,omitempty"`
}

// PublishChoice is what a script's MCP calls use. Nil keeps the earlier choice, and "" clears it.
type PublishChoice struct {
	Profile *string `json:"profile,omitempty"`
	Preset  *string `json:"preset,omitempty"`
}

// Enable sets the global switch.
func (m *Manager) Enable(ctx context.Context, enabled bool) (MCPStatus, error) {
	if err := m.store.SetSetting(ctx, mcpSetting, strconv.FormatBool(enabled)); err != nil {
		return MCPStatus{}, err
	}
	return m.Status(ctx)
}

// Publish turns a script's switch on, even if that lists none of its tools: the answer says why.
func (m *Manager) Publish(ctx context.Context, idOrName string, choice PublishChoice) (Publication, error) {
	return m.changePublication(ctx, idOrName, func(tx *store.Tx, s *store.Script) (err error) {
		if choice.Profile != nil {
			if s.MCPProfile = *choice.Profile; s.MCPProfile != "" {
				_, err = tx.Profile(ctx, s.MCPProfile)
			}
		}
		if choice.Preset != nil && err == nil {
			if s.MCPPreset = *choice.Preset; s.MCPPreset != "" {
				_, err = tx.Preset(ctx, s.MCPPreset)
			}
		}
		if err != nil {
			return err
		}
		s.Published = true
		return tx.PutScript(ctx, *s)
	})
}

// Unpublish turns a script's switch off. Its profile and preset are remembered.
func (m *Manager) Unpublish(ctx context.Context, idOrName string) (Publication, error) {
	return m.changePublication(ctx, idOrName, func(tx *store.Tx, s *store.Script) error {
		s.Published = false
		return tx.PutScript(ctx, *s)
	})
}

func (m *Manager) changePublication(ctx context.Context, idOrName string, change func(*store.Tx, *store.Script) error) (Publication, error) {
	s, err := m.scripts.Change(ctx, idOrName, change)
	if err != nil {
		return Publication{}, err
	}
	status, err := m.Status(ctx)
	return status.Of(s.ID), err
}

// Of returns the publication of the script with an id.
func (s MCPStatus) Of(id string) Publication {
	if i := slices.IndexFunc(s.Scripts, func(p Publication) bool { return p.ID == id }); i >= 0 {
		return s.Scripts[i]
	}
	return Publication{ID: id, Reasons: []Reason{{Kind: ScriptRemoved}}}
}

// Status says of every installed tool whether it is listed and, if not, why.
func (m *Manager) Status(ctx context.Context) (MCPStatus, error) {
	facts, err := m.publishingFacts(ctx, func(store.Script) bool { return true })
	if err != nil {
		return MCPStatus{}, err
	}
	return m.applyRules(ctx, facts)
}

// publishingFacts is all on which the list of tools depends. It is cheap to read, and holds no source.
type publishingFacts struct {
	enabled bool
	scripts []scriptFacts
}

type scriptFacts struct {
	store.Script
	preset store.Preset
	// unusable says which of its profile and preset cannot be had.
	unusable []Reason
}

func isOffered(s store.Script) bool { return s.Enabled && s.Published }

func (m *Manager) publishingFacts(ctx context.Context, wanted func(store.Script) bool) (publishingFacts, error) {
	setting, err := m.store.Setting(ctx, mcpSetting)
	if err != nil {
		return publishingFacts{}, err
	}
	facts := publishingFacts{enabled: setting == "true"}
	stored, err := m.store.Scripts(ctx)
	for i := 0; i < len(stored) && err == nil; i++ {
		if wanted(stored[i]) {
			s := scriptFacts{Script: stored[i]}
			err = m.readChoices(ctx, &s)
			facts.scripts = append(facts.scripts, s)
		}
	}
	return facts, err
}

func (m *Manager) readChoices(ctx context.Context, s *scriptFacts) error {
	note := func(kind ReasonKind, name string, err error) error {
		if !store.IsNotFound(err) && !errors.Is(err, vault.ErrUnreadable) {
			return err
		}
		s.unusable = append(s.unusable, Reason{Kind: kind, Detail: name})
		return nil
	}
	if s.MCPProfile != "" {
		_, err := m.store.Profile(ctx, s.MCPProfile)
		if err := note(ProfileUnusable, s.MCPProfile, err); err != nil {
			return err
		}
	}
	if s.MCPPreset == "" {
		return nil
	}
	preset, err := m.scripts.MarkedPreset(ctx, s.MCPPreset)
	s.preset = preset
	return note(PresetUnusable, s.MCPPreset, err)
}

func (m *Manager) applyRules(ctx context.Context, facts publishingFacts) (MCPStatus, error) {
	status := MCPStatus{Enabled: facts.enabled}
	claims := map[string][]store.Script{} // by listed name
	for _, s := range facts.scripts {
		p, err := m.publicationOf(ctx, s, facts.enabled)
		if err != nil {
			return status, err
		}
		for _, tool := range p.Tools {
			if others := claims[ListedName(tool.Name)]; isOffered(s.Script) && (len(others) == 0 || others[len(others)-1].ID != s.ID) {
				claims[ListedName(tool.Name)] = append(others, s.Script)
			}
		}
		status.Scripts = append(status.Scripts, p)
	}
	for _, p := range status.Scripts {
		for i := range p.Tools {
			tool := &p.Tools[i]
			tool.Reasons = append(tool.Reasons, conflicts(p.ID, claims[ListedName(tool.Name)])...)
			tool.Listed = len(p.Reasons)+len(tool.Reasons) == 0
		}
	}
	return status, nil
}

// conflicts names the others that claim a tool's name, if the script claims it too.
func conflicts(id string, claimants []store.Script) (reasons []string) {
	if !slices.ContainsFunc(claimants, func(s store.Script) bool { return s.ID == id }) {
		return nil
	}
	for _, other := range claimants {
		if other.ID != id {
			reasons = append(reasons, fmt.Sprintf("its name conflicts with a tool of %q (%s): rename one, or unpublish one of the scripts", other.Name, other.ID))
		}
	}
	return reasons
}

// publicationOf applies the rules that concern one script alone.
func (m *Manager) publicationOf(ctx context.Context, s scriptFacts, mcpEnabled bool) (Publication, error) {
	p := Publication{ID: s.ID, Name: s.Name, Published: s.Published, Profile: s.MCPProfile, Preset: s.MCPPreset, preset: s.preset}
	if !mcpEnabled {
		p.Reasons = append(p.Reasons, Reason{Kind: MCPOff})
	}
	if !s.Published {
		p.Reasons = append(p.Reasons, Reason{Kind: NotPublished})
	}
	if !s.Enabled {
		p.Reasons = append(p.Reasons, Reason{Kind: ScriptDisabled})
	}
	p.Reasons = append(p.Reasons, s.unusable...)

	var err error
	if p.program, err = m.scripts.ProgramOf(ctx, s.Script); store.IsFault(err) || ctx.Err() != nil {
		return p, errors.Join(err, ctx.Err())
	} else if err != nil {
		p.Reasons = append(p.Reasons, Reason{Kind: ScriptUnreadable, Detail: err.Error()})
		return p, nil //nolint:nilerr // one bad script must not break the list
	}
	if len(p.program.Tools) == 0 {
		p.Reasons = append(p.Reasons, Reason{Kind: NoTool})
	}
	for _, tool := range p.program.Tools {
		p.Tools = append(p.Tools, ToolListing{Name: tool.Name, Reasons: toolProblems(tool), Notes: ClientNotes(tool)})
	}
	return p, nil
}

func toolProblems(tool *script.Tool) []string {
	problems := tool.PublishProblems()
	// A client that cannot decode one schema loses the whole list.
	if len(problems) == 0 && json.Unmarshal(tool.InputSchema, new(any)) != nil {
		return []string{`its "inputSchema" has a number too large for clients to read: keep it below 1e308`}
	}
	return problems
}
