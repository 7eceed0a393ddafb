package api

import (
	"context"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/task"
)

type scriptValues struct {
	Items task.List[scripts.Value] `json:"items"`
}

func (a *API) addScriptValues() {
	handleOne(a, route{id: "listScriptValues", at: "GET /scripts/{id}/values", summary: "List the values that a script has kept, with secrets masked"},
		func(ctx context.Context, name string) (scriptValues, error) {
			s, err := a.app.Scripts.Find(ctx, name)
			if err != nil {
				return scriptValues{}, err
			}
			values, err := a.app.Scripts.Values(ctx, s.ID)
			return scriptValues{values}, err
		})
	handleSilent(a, route{id: "clearScriptValues", at: "DELETE /scripts/{id}/values", summary: "Remove the values that a script has kept"},
		func(ctx context.Context, name string) error {
			s, err := a.app.Scripts.Find(ctx, name)
			if err != nil {
				return err
			}
			_, err = a.app.Scripts.ClearValues(ctx, s.ID, nil)
			return err
		})
}
