package autostart

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// LaunchAgent is the entry of macOS: a file that launchd reads at login.
type LaunchAgent struct {
	Program Program
	Folder  string
}

// Without ProcessType, launchd would limit the program's CPU and disk. There is no KeepAlive, since a program
// that cannot start would be started again for ever.
const launchAgentFormat = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>%s
	<key>ProgramArguments</key>%s
	<key>RunAtLoad</key><true/>
	<key>ProcessType</key><string>Interactive</string>
	<key>StandardErrorPath</key>%s
	<key>ExitTimeOut</key><integer>%d</integer>
</dict>
</plist>
`

func plistString(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return "<string>" + escaped.String() + "</string>"
}

func (a LaunchAgent) arguments() string {
	var list strings.Builder
	for _, word := range a.Program.Command {
		list.WriteString(plistString(word))
	}
	return "<array>" + list.String() + "</array>"
}

func (a LaunchAgent) Place() string { return filepath.Join(a.Folder, a.Program.Label+".plist") }

func (a LaunchAgent) State() (State, error) {
	text, err := os.ReadFile(a.Place())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Off, nil
	case err != nil:
		return Off, err
	case strings.Contains(string(text), a.arguments()):
		return On, nil
	default:
		return Other, nil
	}
}

func (a LaunchAgent) Enable() error {
	p := a.Program
	if err := errors.Join(os.MkdirAll(a.Folder, 0o755), os.MkdirAll(filepath.Dir(p.LogFile), 0o700)); err != nil {
		return err
	}
	text := fmt.Sprintf(launchAgentFormat, plistString(p.Label), a.arguments(), plistString(p.LogFile), p.StopSeconds)
	return os.WriteFile(a.Place(), []byte(text), 0o644) // launchd refuses a file that others may write
}

func (a LaunchAgent) Disable() error {
	if err := os.Remove(a.Place()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
