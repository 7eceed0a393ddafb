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

	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// statusClientLeft is what logs customarily show for a request that nobody waits for any more.
const statusClientLeft = 499

// refusal is the body of every error.
type refusal struct {
	status int
	Cause  cause `json:"error"`
}

// cause is a report's error, with what only a request can have wrong.
type cause struct {
	Code    script.Code         `json:"code"`
	Message string              `json:"message"`
	Fields  []script.FieldError `json:"fields,omitempty"`
	Rows    []runner.BadRow     `json:"rows,omitempty" doc:"The first rows that keep a batch from starting."`
	Presets []string            `json:"presets,omitempty" doc:"The presets that an import would overwrite."`
}

func (r *refusal) Error() string  { return r.Cause.Message }
func (r *refusal) GetStatus() int { return r.status }

func (r *refusal) headers() http.Header {
	if r.status == http.StatusTooManyRequests || r.status == http.StatusServiceUnavailable {
		return http.Header{"Retry-After": {"5"}}
	}
	return http.Header{}
}

func (r *refusal) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.headers())
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(r) // fails only if the client has left
}

var codeOfStatus = map[int]script.Code{
	http.StatusUnauthorized:          "unauthorized",
	http.StatusNotFound:              "not_found",
	http.StatusMethodNotAllowed:      "method_not_allowed",
	http.StatusRequestTimeout:        "request_timeout",
	http.StatusRequestEntityTooLarge: "too_large",
	http.StatusInternalServerError:   "internal_error",
	http.StatusServiceUnavailable:    "not_ready",
	statusClientLeft:                 "client_left",
}

func refuse(status int, message string) *refusal {
	code, ok := codeOfStatus[status]
	if !ok {
		code = script.CodeInvalidInput
	}
	return &refusal{status: status, Cause: cause{Code: code, Message: message}}
}

// sentinels are the app's errors on which a client may want to act.
var sentinels = []struct {
	err    error
	status int
	code   script.Code
}{
	{runner.ErrQueueFull, http.StatusTooManyRequests, "queue_full"},
	{runner.ErrKeyReused, http.StatusUnprocessableEntity, "key_reused"},
	{scripts.ErrNeedsApproval, http.StatusConflict, "needs_approval"},
	{scripts.ErrLosesEdits, http.StatusConflict, "loses_edits"},
	{scripts.ErrScriptChanged, http.StatusConflict, "script_changed"},
	{scripts.ErrUpToDate, http.StatusConflict, "up_to_date"},
	{scripts.ErrNoUpdateAddress, http.StatusConflict, "no_update_address"},
	{schedules.ErrScheduleBusy, http.StatusConflict, "schedule_busy"},
	{schedules.ErrScheduleExists, http.StatusConflict, "name_taken"},
}

func refusalFor(err error) *refusal {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r
	}
	failure := task.Failure(err)
	r := &refusal{status: http.StatusUnprocessableEntity, Cause: cause{Code: failure.Code, Message: failure.Message, Fields: failure.Fields}}
	switch {
	case store.IsNotFound(err):
		return refuse(http.StatusNotFound, failure.Message)
	case failure.Code == task.CodeDatabaseUnavailable, failure.Code == script.CodeBrowserUnavailable:
		r.status = http.StatusServiceUnavailable
	case failure.Code == channels.CodeDeliveryFailed:
		r.status = http.StatusBadGateway
	case errors.Is(err, context.Canceled):
		return refuse(statusClientLeft, "the request was given up")
	}
	for _, known := range sentinels {
		if errors.Is(err, known.err) {
			r.status, r.Cause.Code = known.status, known.code
		}
	}
	if bad, ok := errors.AsType[*runner.BadRows](err); ok {
		r.Cause.Rows = bad.First
	}
	if exist, ok := errors.AsType[*presets.PresetsExistError](err); ok {
		r.status, r.Cause.Code, r.Cause.Presets = http.StatusConflict, "presets_exist", exist.Names
	}
	return r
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
				faults = append(faults, detail.Location+": "+withoutQuote(detail.Message))
			}
		}
		if len(faults) > 0 {
			const most = 10
			message = strings.Join(faults[:min(len(faults), most)], "; ")
		}
		return refuse(status, message)
	}
})

// withoutQuote replaces the one message in which huma passes on a piece of the body.
func withoutQuote(message string) string {
	if strings.HasPrefix(message, "cannot read multipart form") {
		return "this is not a whole multipart/form-data body"
	}
	return message
}
