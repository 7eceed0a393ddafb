package task

import (
	"errors"
	"strings"

	"github.com/feedwright/feedwright/script"
)

// Coded is an error that knows its code.
type Coded interface {
	error
	Code() script.Code
}

// Failure gives any error a code. One that has none is a mistake in what was asked.
func Failure(err error) *script.Error {
	if failure, ok := errors.AsType[*script.Error](err); ok {
		return failure
	}
	failure := &script.Error{Code: script.CodeInvalidInput, Message: strings.TrimSpace(err.Error())}
	if coded, ok := errors.AsType[Coded](err); ok {
		failure.Code = coded.Code()
	}
	return failure
}
