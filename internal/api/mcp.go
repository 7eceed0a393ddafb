package api

import (
	"context"

	"github.com/feedwright/feedwright/internal/app/publishing"
)

func (a *API) addMCP() {
	handle(a, route{id: "getMCP", at: "GET /mcp", summary: "Get the global MCP switch, and why each tool is listed or not"},
		func(ctx context.Context, _ *struct{}) (publishing.MCPStatus, error) {
			return a.app.Publishing.Status(ctx)
		})
	handle(a, route{id: "enableMCP", at: "POST /mcp/enable", summary: "List the published scripts' tools"}, a.switchMCP(true))
	handle(a, route{id: "disableMCP", at: "POST /mcp/disable", summary: "List no script's tools"}, a.switchMCP(false))
	handle(a, route{id: "publishScript", at: "POST /scripts/{id}/publish", summary: "Offer a script's tools over MCP"}, a.publishScript)
	handleOne(a, route{id: "unpublishScript", at: "POST /scripts/{id}/unpublish", summary: "Withdraw a script's tools from MCP"}, a.app.Publishing.Unpublish)
}

func (a *API) switchMCP(enabled bool) func(context.Context, *struct{}) (publishing.MCPStatus, error) {
	return func(ctx context.Context, _ *struct{}) (publishing.MCPStatus, error) {
		return a.app.Publishing.Enable(ctx, enabled)
	}
}

type publishInput struct {
	ID   string `path:"id"`
	Body *publishing.PublishChoice
}

func (a *API) publishScript(ctx context.Context, in *publishInput) (publishing.Publication, error) {
	return a.app.Publishing.Publish(ctx, in.ID, orZero(in.Body))
}
