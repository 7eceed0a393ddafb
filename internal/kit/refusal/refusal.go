// Package refusal marks the errors that are the asker's to fix. Any error without the mark is a fault of the machine or of the program.
package refusal

import (
	"errors"
	"fmt"
)

// Error says why a request cannot be met as it was made.
type Error struct {
	Err error
	// Setting, if set, names the setting or option that would settle it, such as "sheet".
	// The message does not say how that is given: each front end words that itself.
	Setting string
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// New is [errors.New] for a refusal.
func New(text string) error { return &Error{Err: errors.New(text)} }

// Errorf is [fmt.Errorf] for a refusal.
func Errorf(format string, args ...any) error { return &Error{Err: fmt.Errorf(format, args...)} }

// Settingf is [Errorf] for a refusal that a setting would settle.
func Settingf(setting, format string, args ...any) error {
	return &Error{Err: fmt.Errorf(format, args...), Setting: setting}
}

// Mark makes a refusal of an error from code that only checks what it is given. Nil stays nil.
func Mark(err error) error {
	if err == nil || Is(err) {
		return err
	}
	return &Error{Err: err}
}

// Is reports whether err is, or wraps, a refusal.
func Is(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}
