package autostart

import (
	"errors"
	"unicode/utf16"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvalKey holds the switches of Task Manager's list. A value whose first byte is odd is off.
	approvalKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	// maxCommand is the longest command line that Windows promises to start from runKey.
	maxCommand = 260
)

// For returns the program's entry.
func For(p Program) Entry {
	return runValue{name: p.Name, command: windows.ComposeCommandLine(p.Command)}
}

// runValue is a value in the user's Run key.
type runValue struct{ name, command string }

func (v runValue) Place() string { return `HKEY_CURRENT_USER\` + runKey + `\` + v.name }

// withKey takes a key or a value that does not exist for no error.
func withKey(path string, access uint32, use func(registry.Key) error) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, access)
	if err == nil {
		defer key.Close()
		err = use(key)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func (v runValue) State() (State, error) {
	var command string
	var approval []byte
	commandErr := withKey(runKey, registry.QUERY_VALUE, func(key registry.Key) (err error) {
		command, _, err = key.GetStringValue(v.name)
		return err
	})
	approvalErr := withKey(approvalKey, registry.QUERY_VALUE, func(key registry.Key) (err error) {
		approval, _, err = key.GetBinaryValue(v.name)
		return err
	})
	switch err := errors.Join(commandErr, approvalErr); {
	case err != nil || command == "" || len(approval) > 0 && approval[0]%2 == 1:
		return Off, err
	case command == v.command:
		return On, nil
	default:
		return Other, nil
	}
}

func (v runValue) Enable() error {
	if len(utf16.Encode([]rune(v.command))) > maxCommand {
		return refusal.Errorf("Windows starts no command of more than %d characters at login: move the program or its data to a shorter path", maxCommand)
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	if err := key.SetStringValue(v.name, v.command); err != nil {
		return err
	}
	return v.deleteFrom(approvalKey)
}

func (v runValue) Disable() error {
	return errors.Join(v.deleteFrom(runKey), v.deleteFrom(approvalKey))
}

func (v runValue) deleteFrom(path string) error {
	return withKey(path, registry.SET_VALUE, func(key registry.Key) error { return key.DeleteValue(v.name) })
}
