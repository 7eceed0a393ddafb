package autostart

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestALaunchAgentHoldsItsCommandAndCanBeUndone(t *testing.T) {
	dir := t.TempDir()
	command := []string{"/Users/小王/R&D <tools>/program", "serve"}
	agent := LaunchAgent{Program{Label: "example.program", Command: command, LogFile: filepath.Join(dir, "data", "log")}, filepath.Join(dir, "agents")}
	moved := agent
	moved.Program.Command = []string{"/elsewhere/program", "serve"}
	expect := func(entry Entry, changeErr error, want State) {
		t.Helper()
		if got, err := entry.State(); got != want || err != nil || changeErr != nil {
			t.Fatalf("the state is %s, want %s; errors: %v, %v", got, want, changeErr, err)
		}
	}

	expect(agent, agent.Disable(), Off)
	expect(agent, agent.Enable(), On)
	expect(moved, nil, Other)
	text, _ := os.ReadFile(filepath.Join(dir, "agents", "example.program.plist"))
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal(text, &plist); err != nil || !slices.Equal(plist.Arguments, command) {
		t.Errorf("%v in:\n%s", err, text)
	}
	if _, err := os.Stat(filepath.Join(dir, "data")); err != nil {
		t.Errorf("the log has no folder: %v", err)
	}
	expect(agent, moved.Disable(), Off)
}
