package main

import (
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestTheMCPTokenOpensNothingElse(t *testing.T) {
	w := setup(t)
	s := w.serve()
	s.token = strings.TrimSpace(w.run(0, "mcp", "token").stdout.String())
	s.wants(http.StatusUnauthorized, "POST", "/api/v1/presets/export", "")
	s.wants(http.StatusUnauthorized, "GET", "/metrics", "")
	if status, _ := s.ask("POST", "/mcp", "{}"); status == http.StatusUnauthorized {
		t.Error("/mcp refuses its token")
	}
	s.token += "0"
	s.wants(http.StatusUnauthorized, "POST", "/mcp", "{}")
}

func TestABatchKeepsItsSecretsAndItsExportPrivate(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(http.StatusOK, "<h1>Hi</h1>"),
		`({ input, variables }) => { SellerFeeds.log('got', { access_token: 'hidden-' + 'token' }); throw new Error(input.keyword + ' hidden-' + 'token ' + variables.gate); }`,
		`@sellerfeeds-tool {"name":"t","inputSchema":{"type":"object","properties":{"keyword":{"type":"string"}}}}`)
	w.run(0, "preset", "set", "shop", "gate=hidden-value", "--secret", "gate")
	w.run(exitFailed, "batch", file, w.write("rows.csv", "keyword\ndesk-lamp\n"), "--preset", "shop", "--out", w.path("out"), "--export", w.path("done.csv"))
	if export := w.read(w.path("done.csv")); !strings.Contains(export, "desk-lamp *** ***") {
		t.Errorf("the export is %s", export)
	}
	if info, err := os.Stat(w.path("done.csv")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the export is not private: %v, %v", info, err)
	}
}

func TestRemovalNamesTheToolsThatUseIt(t *testing.T) {
	w := setup(t)
	file := w.script("https://shop.example", "() => 1")
	id := decoded[struct{ ID string }](w.run(0, "script", "install", file, "--yes", "--json")).ID
	w.run(0, "preset", "set", "shop", "n=1")
	w.run(0, "profile", "set", "me")
	w.run(0, "script", "publish", id, "--preset", "shop", "--profile", "me")
	w.run(0, "preset", "remove", "shop", "--yes").stderr.has(t, "the MCP tools of", id)
	w.run(0, "profile", "remove", "me", "--yes").stderr.has(t, "the MCP tools of", id)
}
