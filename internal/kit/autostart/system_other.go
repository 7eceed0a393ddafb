//go:build !windows

package autostart

import (
	"os"
	"path/filepath"
	"runtime"
)

// For returns the program's entry, or nil if this system or account has none.
func For(p Program) Entry {
	home, err := os.UserHomeDir()
	if runtime.GOOS != "darwin" || err != nil {
		return nil
	}
	return LaunchAgent{Program: p, Folder: filepath.Join(home, "Library", "LaunchAgents")}
}
