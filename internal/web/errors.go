package web

import (
	"context"
	"errors"
	"log/slog"
	"mime/multipart"
	"net/http"

	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// StatusClientLeft is what logs customarily show for a request that nobody waits for any more.
const StatusClientLeft = 499

// statuses gives each error its HTTP status and its code. The first row that matches counts.
var statuses = []struct {
	matches func(error) bool
	status  int
	code    script.Code
}{
	{hasCode(task.CodeDatabaseUnavailable), http.StatusServiceUnavailable, task.CodeDatabaseUnavailable},
	{hasCode(script.CodeBrowserUnavailable), http.StatusServiceUnavailable, script.CodeBrowserUnavailable},
	{hasCode(channels.CodeDeliveryFailed), http.StatusBadGateway, channels.CodeDeliveryFailed},
	{is(context.Canceled), StatusClientLeft, "client_left"},
	{store.IsNotFound, http.StatusNotFound, "not_found"},
	{hasType[*http.MaxBytesError], http.StatusRequestEntityTooLarge, "too_large"},
	{is(multipart.ErrMessageTooLarge), http.StatusRequestEntityTooLarge, "too_large"},
	{is(runner.ErrFilesTooLarge), http.StatusRequestEntityTooLarge, "too_large"},
	{is(runner.ErrQueueFull), http.StatusTooManyRequests, "queue_full"},
	{is(runner.ErrKeyReused), http.StatusUnprocessableEntity, "key_reused"},
	{is(scripts.ErrNeedsApproval), http.StatusConflict, "needs_approval"},
	{is(scripts.ErrLosesEdits), http.StatusConflict, "loses_edits"},
	{is(scripts.ErrScriptChanged), http.StatusConflict, "script_changed"},
	{is(scripts.ErrUpToDate), http.StatusConflict, "up_to_date"},
	{is(scripts.ErrNoUpdateAddress), http.StatusConflict, "no_update_address"},
	{is(schedules.ErrScheduleBusy), http.StatusConflict, "schedule_busy"},
	{is(schedules.ErrScheduleExists), http.StatusConflict, "name_taken"},
	{hasType[*presets.PresetsExistError], http.StatusConflict, "presets_exist"},
	{hasCode(task.CodeInternalError), http.StatusInternalServerError, task.CodeInternalError},
}

func is(target error) func(error) bool {
	return func(err error) bool { return errors.Is(err, target) }
}

func hasCode(code script.Code) func(error) bool {
	return func(err error) bool { return task.Failure(err).Code == code }
}

func hasType[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// Failure returns the HTTP status of a request that ended with err, and what to tell the client.
// It logs the cause of a fault. That cause is in the message too, so show it only to a client that is signed in.
func Failure(ctx context.Context, err error) (int, script.Error) {
	status, failure := http.StatusUnprocessableEntity, *task.Failure(err)
	for _, row := range statuses {
		if row.matches(err) {
			status, failure.Code = row.status, row.code
			break
		}
	}
	if task.IsFault(failure.Code) {
		logOf(ctx).ErrorContext(ctx, "a request failed", "code", failure.Code, "error", err)
	}
	return status, failure
}

type logKey struct{}

// WithLog returns a request's context, with the log that [Failure] writes to.
func WithLog(ctx context.Context, log *slog.Logger) context.Context {
	return context.WithValue(ctx, logKey{}, log)
}

func logOf(ctx context.Context) *slog.Logger {
	if log, ok := ctx.Value(logKey{}).(*slog.Logger); ok {
		return log
	}
	return slog.Default()
}
