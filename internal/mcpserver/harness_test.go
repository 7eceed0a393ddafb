package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const idField = `"id":{"type":"string","description":"Which."}`

// fixture is a server over HTTP, with MCP on. No task runs unless a test runs it.
type fixture struct {
	t      *testing.T
	app    *app.App
	store  *store.Store
	server *Server
	url    string
}

func setup(t *testing.T, config store.Config) *fixture {
	ex, err := executor.New(executor.Config{})
	check(t, err)
	f := &fixture{t: t, store: storetest.Open(t, config)}
	f.app = app.New(app.Config{Store: f.store, Executor: ex})
	_, err = f.app.Publishing.Enable(t.Context(), true)
	check(t, err)
	f.server = New(t.Context(), Config{App: f.app, Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
	web := httptest.NewServer(f.server.Handler("https://proxy.example"))
	f.url = web.URL
	t.Cleanup(func() {
		f.server.Close()
		web.Close()
		f.app.Close()
		check(t, ex.Close())
	})
	return f
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.1000s", part, text)
		}
	}
}

// publish installs a script whose one tool has the given properties, of which id is required.
func (f *fixture) publish(name, tool, properties, handler string) publishing.Publication {
	f.t.Helper()
	review, err := f.app.Scripts.ReviewPasted(f.t.Context(), fmt.Appendf(nil, `// ==UserScript==
// @name %s
// @match https://shop.example/*
// @sellerfeeds-execution-mode offscreen
// @sellerfeeds-tool {"name":%q,"description":"Probes.","inputSchema":{"type":"object","properties":{%s},"required":["id"]},"outputSchema":{"title":"Findings"}}
// ==/UserScript==
SellerFeeds.onTask(async ({ input, source }) => { %s });`, name, tool, properties, handler))
	check(f.t, err)
	_, err = f.app.Scripts.Install(f.t.Context(), review, scripts.Consent{Approved: review.Hash})
	check(f.t, err)
	p, err := f.app.Publishing.Publish(f.t.Context(), name, publishing.PublishChoice{})
	check(f.t, err)
	return p
}

type client struct {
	*mcp.ClientSession
	t       *testing.T
	changes chan struct{}
}

func (f *fixture) connect(version string) *client {
	f.t.Helper()
	c := &client{t: f.t, changes: make(chan struct{}, 100)}
	sdk := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { c.changes <- struct{}{} },
	})
	var err error
	c.ClientSession, err = sdk.Connect(f.t.Context(), &mcp.StreamableClientTransport{Endpoint: f.url, MaxRetries: -1}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	check(f.t, err)
	f.t.Cleanup(func() { _ = c.Close() })
	if got := c.InitializeResult().ProtocolVersion; got != version {
		f.t.Fatalf("the protocol is %s, want %s", got, version)
	}
	return c
}

func (c *client) lists(want string) {
	c.t.Helper()
	var names []string
	for tool, err := range c.Tools(c.t.Context(), nil) {
		check(c.t, err)
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != want {
		c.t.Errorf("the tools are %q, want %q", got, want)
	}
}

func (c *client) hearsOfChange() {
	c.t.Helper()
	select {
	case <-c.changes:
	case <-time.After(time.Minute):
		c.t.Fatal("no list_changed came")
	}
}

func (c *client) call(wantError bool, tool, arguments string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	check(c.t, err)
	text, ok := result.Content[0].(*mcp.TextContent)
	if !ok || result.IsError != wantError {
		c.t.Fatalf("%s %s gave isError %v and %+v", tool, arguments, result.IsError, result.Content[0])
	}
	return text.Text
}

func (c *client) start(arguments string) (id string) {
	c.t.Helper()
	var started ticket
	check(c.t, json.Unmarshal([]byte(c.call(false, "probe", arguments)), &started))
	return started.TaskID
}

func (c *client) report(id, more string) string {
	c.t.Helper()
	return c.call(false, reportToolName, fmt.Sprintf(`{"task_id":%q%s}`, id, more))
}

func (f *fixture) manualTask() (id string) {
	f.t.Helper()
	queued, err := f.app.Runner.Submit(f.t.Context(), runner.Submission{Script: "Probe", Source: task.Manual, Params: task.Params{Input: []byte(`{"id":"1"}`)}})
	check(f.t, err)
	return queued.TaskID
}

func (f *fixture) ends(id string, want task.Status, within time.Duration) {
	f.t.Helper()
	got, err := f.app.Runner.Await(f.t.Context(), id, within)
	check(f.t, err)
	if got.Status != want {
		f.t.Fatalf("the task is %s, want %s: %v", got.Status, want, got.Error)
	}
}
