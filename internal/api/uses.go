package api

import (
	"context"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/task"
)

type usedBy struct {
	Uses task.List[app.Use] `json:"uses"`
}

func (a *API) presetUses(ctx context.Context, name string) (usedBy, error) {
	if _, err := a.app.Presets.Get(ctx, name, false); err != nil {
		return usedBy{}, err
	}
	uses, err := a.app.Uses(ctx)
	return usedBy{uses.Presets[name]}, err
}

func (a *API) profileUses(ctx context.Context, name string) (usedBy, error) {
	if _, err := a.app.Logins.Get(ctx, name); err != nil {
		return usedBy{}, err
	}
	uses, err := a.app.Uses(ctx)
	return usedBy{uses.Profiles[name]}, err
}
