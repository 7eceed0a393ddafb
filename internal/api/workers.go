package api

import "github.com/feedwright/feedwright/internal/store"

func (a *API) addWorkers() {
	handleList(a, route{id: "listWorkers", at: "GET /workers", summary: "List the processes that serve the queue"},
		a.app.Runner.Workers, func(w store.Worker) string { return w.ID })
}
