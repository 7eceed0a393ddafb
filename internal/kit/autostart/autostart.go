// Package autostart has the system start a program when its user logs in, on Windows and macOS.
// It needs no administrator, and starts or stops nothing now.
package autostart

// Program is what is to be started.
type Program struct {
	// Name is shown in Windows' list of startup apps. Label names it on macOS, as in com.example.program.
	Name, Label string
	// Command is the program's whole path, and its arguments.
	Command []string
	// LogFile takes its output on macOS. On Windows it has a window.
	LogFile string
	// StopSeconds is how long macOS waits for it to stop.
	StopSeconds int
}

// State says what happens at the next login.
type State string

const (
	Off State = "off"
	On  State = "on"
	// Other means that the entry starts another command, as when the program has been moved.
	Other State = "other"
)

// Entry is a program's place in the system's list. There is one for each user.
type Entry interface {
	State() (State, error)
	// Enable replaces what the entry held.
	Enable() error
	// Disable succeeds also if there is no entry.
	Disable() error
	// Place says where the system keeps the entry.
	Place() string
}
