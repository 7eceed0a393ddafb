package main

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/feedwright/feedwright/internal/app/scripts"
)

func TestAnAIClientWritesADraft(t *testing.T) {
	w := setup(t)
	site := w.site(http.StatusOK, "<title>Lamp</title><button id=buy>Buy</button>")
	w.run(exitRefused, "mcp", "serve", "--author").stderr.has(t, "--site")
	w.run(exitRefused, "mcp", "serve", "--site", site+"/*").stderr.has(t, "--author")
	w.run(exitRefused, "mcp", "serve", "--author", "--site", site+"/*", "--profile", "shop").stderr.has(t, "profile list")

	process := exec.CommandContext(t.Context(), os.Args[0], "mcp", "serve", "--author", "--site", site+"/*", "--home", w.path("home"))
	process.Env, process.Stderr = append(os.Environ(), asProgram+"=1"), t.Output()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: process}, nil)
	if err != nil {
		t.Fatal(err)
	}
	source := func(handler string) map[string]any { return map[string]any{"source": w.read(w.script(site, handler))} }
	call := func(wantError bool, tool string, arguments map[string]any, parts ...string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(result)
		expect(t, tool+"'s isError", result.IsError, wantError)
		expect(t, "a small answer", len(encoded) < 64<<10, true)
		for _, part := range parts {
			if !strings.Contains(string(encoded), part) {
				t.Errorf("no %q in %.3000s", part, encoded)
			}
		}
	}
	call(false, "read_guide", nil, "SellerFeeds.onTask")
	call(true, "try_script", source("() => {"), "error: syntax error")
	call(true, "try_script", map[string]any{"source": "x", "preset": "team"}, "and nothing else")
	call(true, "try_script", source("() => { SellerFeeds.log('looking'); null.x }"), `"line":5`, "looking", "#buy", `"type":"image"`)
	call(false, "try_script", source("() => { for (let i = 0; i < 500; i++) SellerFeeds.log('y'.repeat(500)); return { data: ['x'.repeat(1e6)] } }"),
		"succeeded", "get_report gives all", "earlier lines")
	// WebRTC follows no proxy, so only the browser's own setting keeps it from another port.
	stun, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stun.Close()
	call(false, "try_script", source(`async () => {
		const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:`+stun.LocalAddr().String()+`' }] }), found = [];
		const gathered = new Promise((done) => { peer.onicecandidate = ({ candidate }) => candidate ? done(found.push(candidate)) : done(); });
		peer.createDataChannel('x');
		await peer.setLocalDescription();
		await gathered;
		return { message: found.length + ' routes' };
	}`), "0 routes")
	call(false, "save_script", source("() => ({ message: document.title })"), "feedwright script install draft-")
	expect(t, "the exit", session.Close(), nil)

	draft := decoded[[]scripts.Draft](w.run(exitOK, "script", "drafts", "--json"))[0]
	w.run(exitOK, "script", "list").stderr.has(t, "script drafts")
	w.run(exitRefused, "run", draft.ScriptID)
	w.run(exitRefused, "script", "install", draft.ID).stderr.has(t, "--yes")
	w.run(exitOK, "script", "install", draft.ID, "--yes")
	w.run(exitRefused, "script", "discard", draft.ID).stderr.has(t, "script drafts")
}
