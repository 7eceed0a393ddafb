package script

import (
	"fmt"

	"github.com/feedwright/feedwright/script/internal/schema"
)

// Code names the cause of an [Error], for programs.
type Code string

// The ways in which a task fails.
const (
	CodeInvalidScript      Code = "invalid_script"      // the metadata, the syntax or a library is wrong
	CodeInvalidInput       Code = "invalid_input"       // the tool, input or variables were refused
	CodeOutOfScope         Code = "out_of_scope"        // a URL is not among the script's
	CodeNetworkError       Code = "network_error"       // the entry page did not load
	CodeBlocked            Code = "blocked"             // the site refused: HTTP 401 or 403, a login page, a captcha
	CodeRateLimited        Code = "rate_limited"        // the site asked for fewer requests
	CodeHTTPError          Code = "http_error"          // the page answered another status from 400
	CodeNoHandler          Code = "no_handler"          // the script never called SellerFeeds.onTask
	CodeScriptError        Code = "script_error"        // the script threw
	CodeInvalidResult      Code = "invalid_result"      // what the handler returned cannot be kept
	CodeNavigated          Code = "navigated"           // the page left while the handler ran
	CodeTimeout            Code = "timeout"             // the task ran out of time
	CodeDialog             Code = "dialog"              // the page asked a question that the script did not answer
	CodeUnfinished         Code = "unfinished"          // work that the handler left running did not end
	CodeCrashed            Code = "crashed"             // the tab or the browser died
	CodeWorkerLost         Code = "worker_lost"         // the process running the task died
	CodeBrowserUnavailable Code = "browser_unavailable" // no browser could be started or reached
)

// An Error is why a task was refused or failed.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Stack is the script's stack trace, in its own line numbers.
	Stack string `json:"stack,omitempty"`
	// Setting, if set, names the setting or option to change, such as "timeout" or "profile".
	// The message does not say how that is given, since that differs between a command and a form.
	Setting string `json:"setting,omitempty"`
	// Fields holds what is wrong with each field of a refused input.
	Fields []FieldError `json:"fields,omitempty"`
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// A FieldError is one way in which input breaks its schema.
type FieldError struct {
	Field   string `json:"field"`   // a dotted path; "" for the input as a whole
	Keyword string `json:"keyword"` // of JSON Schema, such as required
	Message string `json:"message"` // names the field, and never quotes its value
}

func errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// settingErrorf is errorf for an error that a setting would settle.
func settingErrorf(code Code, setting, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Setting: setting}
}

func invalidFields(violations ...schema.Violation) error {
	err := &Error{Code: CodeInvalidInput, Message: schema.Summary(violations)}
	for _, v := range violations {
		err.Fields = append(err.Fields, FieldError(v))
	}
	return err
}

func invalidField(field, keyword, complaint string) error {
	return invalidFields(schema.Violation{Field: field, Keyword: keyword, Message: field + " " + complaint})
}
