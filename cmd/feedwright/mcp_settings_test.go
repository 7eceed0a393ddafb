package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/feedwright/feedwright/config"
)

func TestCheckWarnsOfWhatClientsRefuse(t *testing.T) {
	w := setup(t)
	tool := func(name, schema string) string {
		return `@sellerfeeds-tool {"name":"` + name + `","description":"Probes.","inputSchema":{"type":"object"` + schema + `}}`
	}
	file := w.script("https://shop.example", "() => 1", tool(strings.Repeat("a", 55), ""), tool(strings.Repeat("b", 70), ""),
		tool("c", `,"properties":{"数量":{"type":"integer","description":"How many."}},"oneOf":[{"required":["数量"]}]`))
	notes := []string{"more than 47 characters", "is listed as bbb", "the parameter 数量 is listed as param_", "oneOf"}
	checked := w.run(exitOK, "check", file)
	checked.stdout.has(t, notes...)
	checked.stdout.has(t, "test.user.js:4: warning:")
	w.run(exitOK, "script", "install", "--yes", file)
	w.run(exitOK, "script", "publish", "Test").stdout.has(t, notes...)
}

func TestMCPServeSaysThatItLacksTheKey(t *testing.T) {
	w := setup(t)
	own := []string{"--config", w.write("own.yaml", "secret-key: the-users-own-key\n")}
	for _, command := range [][]string{
		{"script", "install", "--yes", w.script("https://shop.example", "() => 1", publishableTool)},
		{"preset", "set", "team", "token=s3cr3t-value"}, {"script", "publish", "Test", "--preset", "team"}, {"mcp", "enable"}, {"mcp", "serve"},
	} {
		w.run(exitOK, append(command, own...)...)
	}
	w.run(exitRefused, "mcp", "serve", "--database", "FILL_IN").stderr.has(t, "still have FILL_IN")
	w.run(exitMachine, "mcp", "serve").stderr.has(t, "FEEDWRIGHT_SECRET_KEY", "the AI client's settings")
}

func TestAClientsSettingsLeadToTheServicesKeyAndDatabase(t *testing.T) {
	flags := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	config.AddFileFlag(flags)
	config.AddFlags(flags, "database")
	cfg := config.Config{Home: t.TempDir(), File: "own.yaml"}
	command, err := mcpCommand(cfg, flags)
	expect(t, "the error", err, nil)
	expect(t, "naming a file that was only found", slices.Contains(command, "--config"), false)
	expect(t, "the blanks", len(mcpBlanks(flags)), 0)

	t.Setenv(secretKeyVariable, "the-users-own-key")
	expect(t, "the error", flags.Parse([]string{"--config", cfg.File, "--database", "postgres://db.example"}), nil)
	command, err = mcpCommand(cfg, flags)
	expect(t, "the error", err, nil)
	file, _ := filepath.Abs(cfg.File)
	expect(t, "the command's end", strings.Join(command[5:], " "), "--config "+file)
	expect(t, "the blanks", strings.Join(mcpBlanks(flags), " "), "FEEDWRIGHT_DATABASE FEEDWRIGHT_SECRET_KEY")
}
