package task

import (
	"errors"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// Coded is an error that knows its code.
type Coded interface {
	error
	Code() script.Code
}

// CodeInternalError is the code of every error that nobody marked: a fault of the machine or of Feedwright.
const CodeInternalError script.Code = "internal_error"

// Failure gives any error a code. Only a marked refusal is blamed on what was asked.
func Failure(err error) *script.Error {
	if failure, ok := errors.AsType[*script.Error](err); ok {
		return failure
	}
	failure := &script.Error{Code: CodeInternalError, Message: strings.TrimSpace(err.Error())}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		failure.Code, failure.Setting = script.CodeInvalidInput, refused.Setting
	}
	if coded, ok := errors.AsType[Coded](err); ok {
		failure.Code = coded.Code()
	}
	return failure
}

// IsFault reports whether a code blames the machine or Feedwright, and not the request, the script or the site.
func IsFault(code script.Code) bool {
	return code == CodeInternalError || code == CodeDatabaseUnavailable || code == script.CodeBrowserUnavailable
}
