package executor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/feedwright/feedwright/script"
)

// scriptFailures are the ways of failing for which an error page or a login page may be the real cause.
var scriptFailures = []script.Code{
	script.CodeScriptError, script.CodeNoHandler, script.CodeInvalidResult, script.CodeNavigated,
	script.CodeTimeout, script.CodeDialog, script.CodeUnfinished,
}

// judgePage decides how the task ends on its last page, given how the script's run ended.
func (t *task) judgePage(ctx context.Context, err error) error {
	if t.offscreen() || t.nav.documents == 0 || isLoss(err) {
		return err
	}
	var failed *script.Error
	if err != nil {
		failed = t.classify(err)
		if failed.Code != script.CodeOutOfScope && !slices.Contains(scriptFailures, failed.Code) {
			return err
		}
	}
	t.onLoginPage = !t.call.Script.AcceptsLogin && t.sentToLogin(ctx, errors.Is(err, errNavigated))
	last := t.nav.document
	switch {
	case failed != nil && failed.Code == script.CodeOutOfScope:
		return err
	case t.onLoginPage && !t.call.Script.Covers(last.url):
		return t.outOfScope(last.url)
	case t.onLoginPage:
		return because(withSetting("profile", failure(script.CodeBlocked,
			"the site sent the tab to its login page, %s. Run with a profile that is logged in, or log that profile in again. A script that is meant to end there says // @feedwright-accept login", last.shown)), failed)
	case last.status < http.StatusBadRequest || t.options.accepts(t.call.Script, last.status):
		return err
	}
	byStatus := statusFailure(last.response)
	if failed != nil && failed.Code == script.CodeScriptError && byStatus.Code == script.CodeHTTPError {
		return err // the script may explain better what is missing
	}
	return because(byStatus, failed)
}

// because returns cause, with what the script itself said, if it threw.
func because(cause, failed *script.Error) *script.Error {
	if failed != nil && failed.Code == script.CodeScriptError {
		cause.Message, cause.Stack = fmt.Sprintf("%s (%s)", failed.Message, cause.Message), failed.Stack
	}
	return cause
}

func (o Options) accepts(s *script.Script, status int) bool {
	return slices.Contains(s.AcceptedStatuses, status) || slices.Contains(o.AcceptedStatuses, status)
}

func statusFailure(page response) *script.Error {
	switch page.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return withSetting("profile", failure(script.CodeBlocked, "%s answered HTTP %d. Run with a profile that is logged in and may see this page", page.url, page.status))
	case http.StatusTooManyRequests:
		return failure(script.CodeRateLimited, "%s answered HTTP %d. Wait, and run fewer tasks at a time", page.url, page.status)
	default:
		return failure(script.CodeHTTPError, "%s answered HTTP %d. Check the input and the address, or try again later. A script that expects this page says // @feedwright-accept %d", page.url, page.status, page.status)
	}
}
