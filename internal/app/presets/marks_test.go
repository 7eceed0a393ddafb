package presets_test

import (
	"encoding/json"
	"testing"

	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

const gateTemplate = `@sellerfeeds-variable {"schema":{"properties":{"gate":{"format":"password"}}}}`

func (s shelf) must(_ any, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s shelf) shows(want string) {
	s.t.Helper()
	if got := s.values(false); got != want {
		s.t.Errorf("the preset is shown as %s, want %s", got, want)
	}
}

func TestAMarkOutlivesItsScriptAndReachesOthers(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := newShelf(t, config)
		s.must(nil, s.setValues(`{"gate":"hidden-value"}`)) // with no marks, as in format 1
		s.install(gateTemplate, "@version 1")
		s.install("@version 2", `@sellerfeeds-tool {"name":"t","inputSchema":{"properties":{"gate":{"type":"string"}}}}`)
		s.shows(`{"gate":"***"}`)
		program, err := s.Scripts.Installed(t.Context(), "Probe")
		s.must(nil, err)
		pending, err := s.Runner.Accept(t.Context(), runner.Request{Program: program, Params: task.Params{Preset: "p"}})
		s.must(nil, err)
		if input := string(pending.Report().Input); input != `{"gate":"***"}` {
			t.Errorf("the task's input is %s", input)
		}
	})
}

func TestTheUsersMarksTravelWithAnExport(t *testing.T) {
	s, elsewhere := newShelf(t, store.Config{Home: t.TempDir()}), newShelf(t, store.Config{Home: t.TempDir()})
	s.must(nil, s.setValues(`{"users":[{"n":"a","pin":1}]}`))
	if _, err := s.Presets.Set(t.Context(), "p", presets.PresetChange{Secret: []string{"users.pni"}}); err == nil {
		t.Error("a mistyped key was marked")
	}
	s.must(s.Presets.Set(t.Context(), "p", presets.PresetChange{Secret: []string{"users.pin"}}))
	exported, err := s.Presets.Export(t.Context(), nil)
	s.must(nil, err)
	file, err := json.Marshal(exported)
	s.must(nil, err)
	s.must(elsewhere.Presets.Import(t.Context(), file, nil))
	elsewhere.shows(`{"users":[{"n":"a","pin":"***"}]}`)
}
