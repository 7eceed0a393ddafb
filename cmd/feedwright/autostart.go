package main

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/kit/autostart"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
)

func newAutostartCommand(c *cli) *cobra.Command {
	return group("autostart", "Start the service when you log in, on Windows and macOS",
		`Schedules run only while the service runs. This makes the system run 'feedwright serve' for this data
folder each time you log in. That service reads its settings from feedwright.yaml in the data folder.`,
		newAutostartVerb(c, "enable", "Start it each time you log in", autostart.Entry.Enable),
		newAutostartVerb(c, "disable", "Do not start it at login; a running service is not stopped", autostart.Entry.Disable),
		newAutostartVerb(c, "status", "Show whether it starts at login", func(autostart.Entry) error { return nil }))
}

func newAutostartVerb(c *cli, verb, short string, change func(autostart.Entry) error) *cobra.Command {
	return &cobra.Command{
		Use:   verb,
		Short: short,
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			entry, err := autostartEntry(cfg)
			if err != nil {
				return err
			}
			if entry == nil {
				return refusal.New("starting at login is for Windows and macOS, and needs a data folder. On Linux, use the systemd unit in docs/installing.md")
			}
			if err := change(entry); err != nil {
				return err
			}
			if left := settingsNotAtLogin(cmd, cfg); verb == "enable" && len(left) > 0 {
				c.warn("at login the service may not get " + strings.Join(left, ", ") + ": put those settings in " + filepath.Join(cfg.Home, config.FileName))
			}
			return c.printAutostart(entry)
		},
	}
}

// autostartEntry is nil where the service cannot start at login.
func autostartEntry(cfg config.Config) (autostart.Entry, error) {
	program, home, err := ownPaths(cfg)
	if err != nil || cfg.Home == "" {
		return nil, err
	}
	return autostart.For(autostart.Program{
		Name: "Feedwright", Label: "com.github.feedwright.serve", Command: []string{program, "serve", "--home", home},
		LogFile: filepath.Join(home, "serve.log"), StopSeconds: int((cfg.Drain + 30*time.Second).Seconds()),
	}), nil
}

// settingsNotAtLogin names the flags, variables and files that apply now, and that the entry does not hold.
func settingsNotAtLogin(cmd *cobra.Command, cfg config.Config) (names []string) {
	for _, s := range config.Settings() {
		switch {
		case s.Key == "home":
		case cmd.Flags().Changed(s.Flag):
			names = append(names, "--"+s.Flag)
		case os.Getenv(s.Variable()) != "":
			names = append(names, s.Variable())
		}
	}
	read, readErr := os.Stat(cfg.File)
	atLogin, _ := os.Stat(filepath.Join(cfg.Home, config.FileName))
	if readErr == nil && !os.SameFile(read, atLogin) {
		names = append(names, cfg.File)
	}
	return names
}

func (c *cli) printAutostart(entry autostart.Entry) error {
	state, err := entry.State()
	if err != nil {
		return err
	}
	if c.json {
		return c.stdout.JSON(map[string]any{"state": state, "entry": entry.Place()})
	}
	switch state {
	case autostart.Off:
		c.stdout.Printf("The service does not start when you log in. 'feedwright autostart enable' changes that.\n")
		return nil
	case autostart.On:
		c.stdout.Printf("The service starts when you log in. 'feedwright autostart disable' undoes that.\n")
	case autostart.Other:
		c.stdout.Printf("Another copy of Feedwright, or another data folder, is set to start when you log in. 'feedwright autostart enable' puts this one in its place.\n")
	}
	c.stdout.Printf("%s\n", term.Dim("The entry is "+entry.Place()))
	return nil
}
