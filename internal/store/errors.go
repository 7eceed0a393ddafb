package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Fault is a failure of the database or its key, and not of what was asked.
type Fault struct{ Err error }

func (f *Fault) Error() string { return f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

// Code implements [task.Coded].
func (f *Fault) Code() script.Code { return task.CodeDatabaseUnavailable }

// IsFault reports whether err is a [*Fault].
func IsFault(err error) bool {
	_, ok := errors.AsType[*Fault](err)
	return ok
}

// IsTemporary reports whether err is a fault that may pass by itself. A wrong key does not.
func IsTemporary(err error) bool {
	return IsFault(err) && !IsKeyFault(err)
}

// IsKeyFault reports whether err says that the key is missing, or does not open what is stored.
func IsKeyFault(err error) bool {
	_, badKey := errors.AsType[keyError](err)
	return badKey
}

// keyError marks a key that is missing, or does not open what is stored.
type keyError struct{ error }

func (e keyError) Unwrap() error { return e.error }

func fault(ctx context.Context, err error) error {
	var known *Fault
	switch {
	case err == nil || errors.As(err, &known):
		return err
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	default:
		return &Fault{err}
	}
}

// settingError is a failure to open the database that a setting would fix.
func settingError(setting, message string) error {
	return &script.Error{Code: task.CodeDatabaseUnavailable, Setting: setting, Message: message}
}

// NotFoundError says that there is no Kind (such as "preset") called Name. It is a refusal.
type NotFoundError struct{ Kind, Name string }

func (e *NotFoundError) Error() string { return fmt.Sprintf("there is no %s %q", e.Kind, e.Name) }

// Unwrap gives the mark of a refusal.
func (e *NotFoundError) Unwrap() error { return refusal.New(e.Error()) }

// MustExist is for the error of a read whose row was named by the program, and not by the user.
// If that row is missing, the error is no refusal.
func MustExist(err error) error {
	if missing, ok := errors.AsType[*NotFoundError](err); ok {
		return fmt.Errorf("the database has lost the %s %q", missing.Kind, missing.Name)
	}
	return err
}

// IsNotFound reports whether err is a [*NotFoundError].
func IsNotFound(err error) bool {
	var missing *NotFoundError
	return errors.As(err, &missing)
}
