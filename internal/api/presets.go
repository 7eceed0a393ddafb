package api

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const (
	presetBody       = script.MaxInputSize + smallBody
	presetImportBody = 32 * script.MaxInputSize
)

func (a *API) addPresets() {
	handleList(a, route{id: "listPresets", at: "GET /presets", summary: "List the presets"},
		a.app.Presets.List, func(p presets.PresetSummary) string { return p.Name })
	handleOne(a, route{id: "getPreset", at: "GET /presets/{id}", summary: "Get a preset by its name, with its secrets masked"},
		func(ctx context.Context, name string) (presets.PresetDetail, error) {
			return a.app.Presets.Get(ctx, name, false)
		})
	handle(a, route{id: "putPreset", at: "PUT /presets/{id}", summary: "Replace a preset's values, or create it", maxBody: presetBody}, a.putPreset)
	handle(a, route{id: "changePreset", at: "PATCH /presets/{id}", summary: "Change some of a preset's values, or create it", maxBody: presetBody}, a.changePreset)
	handleOne(a, route{id: "getPresetUses", at: "GET /presets/{id}/uses", summary: "List the schedules, batches and MCP tools that use a preset"}, a.presetUses)
	handleSilent(a, route{id: "removePreset", at: "DELETE /presets/{id}", summary: "Remove a preset"}, a.app.Presets.Remove)
	handle(a, route{id: "exportPresets", at: "POST /presets/export", summary: "Export presets, with their secrets in the clear"}, a.exportPresets)
	handle(a, route{id: "importPresets", at: "POST /presets/import", summary: "Import all of an export, or none", maxBody: presetImportBody}, a.importPresets)
}

type presetValues struct {
	Values   json.RawMessage `json:"values" doc:"An object. Where a value is still the mask, the secret behind it stays."`
	Secrets  []string        `json:"secrets,omitempty" doc:"The dotted paths to mark as secret, for good."`
	Revision string          `json:"revision,omitempty" doc:"If given, nothing is saved unless the preset still has this revision."`
}

func (a *API) putPreset(ctx context.Context, in *struct {
	Name string `path:"id"`
	Body presetValues
},
) (presets.PresetSummary, error) {
	return a.app.Presets.Set(ctx, in.Name, presets.PresetChange{Values: in.Body.Values, Secret: in.Body.Secrets, Revision: in.Body.Revision})
}

type presetChange struct {
	Unset   []string          `json:"unset,omitempty" doc:"The dotted paths to remove."`
	Set     map[string]string `json:"set,omitempty" doc:"Text by dotted path. A number or a boolean that is replaced by another stays one."`
	Secrets []string          `json:"secrets,omitempty" doc:"The dotted paths to mark as secret, for good."`
}

func (a *API) changePreset(ctx context.Context, in *struct {
	Name string `path:"id"`
	Body presetChange
},
) (presets.PresetSummary, error) {
	change := presets.PresetChange{Unset: in.Body.Unset, Secret: in.Body.Secrets}
	for _, path := range slices.Sorted(maps.Keys(in.Body.Set)) {
		change.Set = append(change.Set, presets.Assignment{Path: path, Text: in.Body.Set[path]})
	}
	return a.app.Presets.Set(ctx, in.Name, change)
}

type presetNames struct {
	Names task.List[string] `json:"names,omitempty"`
}

func (a *API) exportPresets(ctx context.Context, in *struct{ Body *presetNames }) (task.List[presets.ExportedPreset], error) {
	return a.app.Presets.Export(ctx, orZero(in.Body).Names)
}

type presetImport struct {
	Presets   json.RawMessage `json:"presets" doc:"An export."`
	Overwrite []string        `json:"overwrite,omitempty" doc:"The presets that it may overwrite."`
}

func (a *API) importPresets(ctx context.Context, in *struct{ Body presetImport }) (presetNames, error) {
	names, err := a.app.Presets.Import(ctx, in.Body.Presets, in.Body.Overwrite)
	return presetNames{names}, err
}
