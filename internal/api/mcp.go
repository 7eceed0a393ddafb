package api

import (
	"context"

	"github.com/feedwright/feedwright/internal/app"
)

func (a *API) addMCP() {
	handle(a, route{id: "getMCP", at: "GET /mcp", summary: "Get the global MCP switch, and why each tool is listed or not"},
		func(ctx context.Context, _ *struct{}) (app.MCPStatus, error) { return a.app.MCPStatus(ctx) })
	handle(a, route{id: "enableMCP", at: "POST /mcp/enable", summary: "List the published scripts' tools"}, a.switchMCP(true))
	handle(a, route{id: "disableMCP", at: "POST /mcp/disable", summary: "List no script's tools"}, a.switchMCP(false))
	handle(a, route{id: "publishScript", at: "POST /scripts/{id}/publish", summary: "Offer a script's tools over MCP"}, a.publishScript)
	handleOne(a, route{id: "unpublishScript", at: "POST /scripts/{id}/unpublish", summary: "Withdraw a script's tools from MCP"}, a.app.UnpublishScript)
}

func (a *API) switchMCP(enabled bool) func(context.Context, *struct{}) (app.MCPStatus, error) {
	return func(ctx context.Context, _ *struct{}) (app.MCPStatus, error) { return a.app.EnableMCP(ctx, enabled) }
}

type publishInput struct {
	ID   string `path:"id"`
	Body *app.PublishChoice
}

func (a *API) publishScript(ctx context.Context, in *publishInput) (app.Publication, error) {
	return a.app.PublishScript(ctx, in.ID, orZero(in.Body))
}
