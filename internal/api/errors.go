package api

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/web"
	"github.com/feedwright/feedwright/script"
)

// errorBody is the body of every error.
type errorBody struct {
	status int
	Cause  cause `json:"error"`
}

// cause is a report's error, with what only a request can have wrong.
type cause struct {
	Code    script.Code         `json:"code"`
	Message string              `json:"message"`
	Setting string              `json:"setting,omitempty" doc:"The field of the request, or the setting of the server, to change."`
	Fields  []script.FieldError `json:"fields,omitempty"`
	Rows    []runner.BadRow     `json:"rows,omitempty" doc:"The first rows that keep a batch from starting."`
	Presets []string            `json:"presets,omitempty" doc:"The presets that an import would overwrite."`
}

func (r *errorBody) Error() string  { return r.Cause.Message }
func (r *errorBody) GetStatus() int { return r.status }

func (r *errorBody) headers() http.Header {
	if r.status == http.StatusTooManyRequests || r.status == http.StatusServiceUnavailable {
		return http.Header{"Retry-After": {"5"}}
	}
	return http.Header{}
}

func (r *errorBody) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.headers())
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(r) // fails only if the client has left
}

// codeOfStatus is for the errors of HTTP itself. Those of the app get their codes from [web.Failure].
var codeOfStatus = map[int]script.Code{
	http.StatusUnauthorized:          "unauthorized",
	http.StatusNotFound:              "not_found",
	http.StatusMethodNotAllowed:      "method_not_allowed",
	http.StatusRequestTimeout:        "request_timeout",
	http.StatusRequestEntityTooLarge: "too_large",
	http.StatusInternalServerError:   task.CodeInternalError,
	http.StatusServiceUnavailable:    "not_ready",
}

func refuse(status int, message string) *errorBody {
	code, ok := codeOfStatus[status]
	if !ok {
		code = script.CodeInvalidInput
	}
	return &errorBody{status: status, Cause: cause{Code: code, Message: message}}
}

// errorBodyOf also logs the cause of a fault.
func errorBodyOf(ctx context.Context, err error) *errorBody {
	if body, ok := errors.AsType[*errorBody](err); ok {
		return body
	}
	status, failure := web.Failure(ctx, err)
	body := &errorBody{status: status, Cause: cause{Code: failure.Code, Message: failure.Message, Setting: failure.Setting, Fields: failure.Fields}}
	if bad, ok := errors.AsType[*runner.BadRows](err); ok {
		body.Cause.Rows = bad.First
	}
	if exist, ok := errors.AsType[*presets.PresetsExistError](err); ok {
		body.Cause.Presets = exist.Names
	}
	return body
}

// replaceHumaErrors gives huma's own errors our shape, and drops the values that they echo. A global is its only hook.
var replaceHumaErrors = sync.OnceFunc(func() {
	huma.NewError = func(status int, message string, errs ...error) huma.StatusError {
		if status == http.StatusUnsupportedMediaType {
			return refuse(status, "send the body as JSON, with the header 'Content-Type: application/json'")
		}
		var faults []string
		for _, err := range errs {
			if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
				faults = append(faults, detail.Location+": "+detail.Message)
			}
		}
		if len(faults) > 0 {
			const most = 10
			message = strings.Join(faults[:min(len(faults), most)], "; ")
		}
		return refuse(status, message)
	}
})
