package console

import (
	"cmp"

	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/vault"
)

// shownPublication is a script's publication, with the other switches on which it depends.
type shownPublication struct {
	publishing.Publication
	MCPEnabled, ScriptEnabled bool
}

func (c *Console) showMCP(r *request) error {
	status, statusErr := c.app.Publishing.Status(r.Context())
	scripts, scriptsErr := c.scripts(r)
	offered, choicesErr := c.choices(r)
	here, hereErr := clientSettings(c.stdioServer())
	remote, remoteErr := clientSettings(map[string]any{
		"type": "http", "url": c.config.PublicURL + "/mcp", "headers": map[string]string{"Authorization": "Bearer " + vault.MCPToken(c.config.Token)},
	})
	if err := cmp.Or(statusErr, scriptsErr, choicesErr, hereErr, remoteErr); err != nil {
		return err
	}
	type row struct {
		Title string
		MCP   shownPublication
	}
	var rows []row
	for _, s := range scripts {
		rows = append(rows, row{s.Title, shownPublication{status.Of(s.ID), status.Enabled, s.Enabled}})
	}
	return r.render("mcp", "MCP", struct {
		Enabled bool
		Scripts []row
		choices
		Local, Remote string
		HasBlanks     bool
	}{status.Enabled, rows, offered, here, remote, len(c.config.MCPBlanks) > 0})
}

// Blank stands in a client's settings for a value that the console must not show.
const Blank = "FILL_IN"

func (c *Console) stdioServer() map[string]any {
	server := map[string]any{"command": c.config.MCPCommand[0], "args": c.config.MCPCommand[1:]}
	if len(c.config.MCPBlanks) > 0 {
		variables := map[string]string{}
		for _, name := range c.config.MCPBlanks {
			variables[name] = Blank
		}
		server["env"] = variables
	}
	return server
}

func clientSettings(server map[string]any) (string, error) {
	settings, err := plainjson.Document(map[string]any{"mcpServers": map[string]any{"feedwright": server}})
	return string(settings), err
}

func (c *Console) enableMCP(r *request) error {
	if _, err := c.app.Publishing.Enable(r.Context(), r.checked("on")); err != nil {
		return err
	}
	return r.goTo("/mcp-settings")
}

func (c *Console) publishScript(r *request) (err error) {
	var choice publishing.PublishChoice
	if r.Form.Has("profile") {
		choice = publishing.PublishChoice{Profile: new(r.text("profile")), Preset: new(r.text("preset"))}
	}
	if r.checked("on") {
		_, err = c.app.Publishing.Publish(r.Context(), r.id(), choice)
	} else {
		_, err = c.app.Publishing.Unpublish(r.Context(), r.id())
	}
	if err != nil {
		return err
	}
	return r.goTo(local(r.text("next")))
}
