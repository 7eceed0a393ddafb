package app

import (
	"cmp"
	"context"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Use is something that will need a preset or a profile again.
type Use struct {
	// Kind is schedule, batch or mcp.
	Kind string `json:"kind" enum:"schedule,batch,mcp"`
	// ID is that of the schedule, the batch or the published script.
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Uses lists, by the name of each preset and profile, what would stop working without it.
type Uses struct{ Presets, Profiles map[string]task.List[Use] }

func (u Uses) add(use Use, preset, profile string) {
	if preset != "" {
		u.Presets[preset] = append(u.Presets[preset], use)
	}
	if profile != "" {
		u.Profiles[profile] = append(u.Profiles[profile], use)
	}
}

// Uses looks at the schedules that can still run, the unfinished batches and the published scripts.
func (a *App) Uses(ctx context.Context) (Uses, error) {
	uses := Uses{map[string]task.List[Use]{}, map[string]task.List[Use]{}}
	schedules, schedulesErr := a.store.Schedules(ctx)
	batches, batchesErr := a.store.UnfinishedBatches(ctx)
	scripts, scriptsErr := a.store.Scripts(ctx)
	if err := cmp.Or(schedulesErr, batchesErr, scriptsErr); err != nil {
		return uses, err
	}
	for _, s := range schedules {
		if s.Paused || !s.NextRunAt.IsZero() {
			uses.add(Use{"schedule", s.ID, cmp.Or(s.Name, s.Script)}, s.Preset, s.Profile)
		}
	}
	for _, b := range batches {
		plan, err := a.store.Plan(ctx, b.ID)
		if store.IsNotFound(err) || store.IsKeyFault(err) { // without its key it cannot go on anyway
			continue
		} else if err != nil {
			return uses, err
		}
		uses.add(Use{"batch", b.ID, cmp.Or(b.FileName, b.Script)}, plan.Preset, plan.Profile)
	}
	for _, s := range scripts {
		if s.Published {
			uses.add(Use{"mcp", s.ID, s.Name}, s.MCPPreset, s.MCPProfile)
		}
	}
	return uses, nil
}
