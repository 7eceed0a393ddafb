package main

import (
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const publishableTool = `@sellerfeeds-tool {"name":"probe","description":"Probes.","inputSchema":{"type":"object"}}`

func TestPublishSaysWhyAToolIsNotListed(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "script", "install", "--yes", w.script("https://shop.example", "() => 1", publishableTool, `@sellerfeeds-tool {"name":"sloppy"}`))
	w.run(exitRefused, "script", "publish", "Test", "--preset", "team").stderr.has(t, `no preset "team"`)
	w.run(exitOK, "script", "show", "Test").stdout.has(t, "MCP is off", "not published")

	w.run(exitOK, "preset", "set", "team", "shop=1")
	w.run(exitOK, "script", "publish", "Test", "--preset", "team").stdout.has(t, "MCP is off", `sloppy is not listed: give it a "description"`)
	w.run(exitOK, "mcp", "enable").stdout.has(t, "probe is listed", "the preset team")
	w.run(exitOK, "preset", "remove", "team", "--yes")
	w.run(exitOK, "script", "list").stdout.has(t, `its preset "team" has been removed`)
	w.run(exitOK, "script", "publish", "Test", "--preset", "").stdout.has(t, "probe is listed")

	w.run(exitOK, "script", "unpublish", "Test")
	w.run(exitOK, "script", "list", "--json").stdout.has(t, `"reasons":["the script is not published"]`, `"name":"probe","listed":false`)
	w.run(exitOK, "script", "show", "Test").stdout.has(t, "feedwright script publish ")
	w.run(exitOK, "mcp", "disable", "--json").stdout.has(t, `"enabled":false`)
}

func TestMCPServeRunsItsOwnTasks(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "script", "install", "--yes", w.script(w.site(http.StatusOK, "<title>Lamp</title>"), "() => ({ message: document.title })", publishableTool))
	w.run(exitOK, "script", "publish", "Test")
	w.run(exitOK, "mcp", "enable")

	process := exec.CommandContext(t.Context(), os.Args[0], "mcp", "serve", "--home", w.path("home"))
	process.Env, process.Stderr = append(os.Environ(), asProgram+"=1"), t.Output()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: process}, nil)
	if err != nil {
		t.Fatal(err)
	}
	call := func(tool string, arguments map[string]any) map[string]any {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		content, _ := result.StructuredContent.(map[string]any)
		return content
	}
	report := call("get_report", map[string]any{"task_id": call("probe", nil)["task_id"], "wait_seconds": 50})
	expect[any](t, "the message", report["message"], "Lamp")
	expect(t, "the exit", session.Close(), nil)
}
