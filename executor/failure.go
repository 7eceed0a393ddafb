package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

var (
	errTaskTimeout = errors.New("the task ran out of time")
	errLoadTimeout = errors.New("the entry page took too long")
	errPageMoved   = errors.New("the page moved on before the handler was called")
	errNavigated   = errors.New("the page moved on while the handler was running")
	errPageTurned  = errors.New("the handler has gone on to the next page")
	errStaleTab    = errors.New("a reused tab would not leave its page")
)

const proxyRefusal = "the proxy wants another user name and password (HTTP 407): check the profile's proxy, or the machine's"

func failure(code script.Code, format string, args ...any) *script.Error {
	return &script.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// withSetting names the setting that would settle a failure.
func withSetting(setting string, failed *script.Error) *script.Error {
	failed.Setting = setting
	return failed
}

// isLoss reports whether the tab or its browser went away.
func isLoss(err error) bool {
	return errors.Is(err, devtools.ErrBrowserGone) || errors.Is(err, devtools.ErrTabCrashed) || errors.Is(err, devtools.ErrTabClosed)
}

func (t *task) classify(err error) *script.Error {
	failed, known := errors.AsType[*script.Error](err)
	switch {
	case known:
		failed = new(*failed) // a browser's failure to start is shared between tasks
	case errors.Is(err, errTaskTimeout), errors.Is(err, context.DeadlineExceeded):
		failed = t.timedOut()
	case errors.Is(err, errLoadTimeout) && t.turns > 0:
		failed = withSetting("load-timeout", failure(script.CodeNetworkError, "page %d did not load within %s: try again, or raise the time limit for loading", t.turns+1, t.config.LoadTimeout))
	case errors.Is(err, errLoadTimeout):
		failed = withSetting("load-timeout", failure(script.CodeNetworkError, "%s did not load within %s: try again, or raise the time limit for loading", cmp.Or(t.call.URL, "the offscreen sandbox"), t.config.LoadTimeout))
	case errors.Is(err, errNavigated):
		failed = t.navigated()
	case errors.Is(err, devtools.ErrTabCrashed):
		failed = failure(script.CodeCrashed, "the tab crashed, as it does when the page or the script runs out of memory")
	default:
		failed = failure(script.CodeCrashed, "%v", err)
	}
	return failed
}

func (t *task) timedOut() *script.Error {
	stage := "while its page was loading"
	if t.result.Started {
		stage = "while its handler was running"
	} else if t.injected {
		stage = "before the script had registered its handler"
	}
	return withSetting("timeout", failure(script.CodeTimeout, "the task reached its limit of %s %s: raise its time limit if it needs longer", t.options.Timeout, stage))
}

func (t *task) thrown(f inject.Failure) *script.Error {
	failed := &script.Error{Code: script.CodeScriptError, Message: f.Message, Stack: t.program.Stack(f.Stack)}
	if code := script.Code(f.Code); code == script.CodeBlocked || code == script.CodeRateLimited {
		failed.Code = code
	}
	t.blamePolicy(failed)
	return failed
}

func leftSandbox() *script.Error {
	return failure(script.CodeNavigated, "the script tried to leave the offscreen sandbox: use SellerFeeds.fetch, or page mode")
}

func (t *task) navigated() *script.Error {
	if t.offscreen() {
		return leftSandbox()
	}
	return failure(script.CodeNavigated, "the page went to %s while the handler was running, which ends a script. The handler was not called again; to go on there, return Feedwright.nextPage", t.nav.document.url)
}

func (t *task) loadedPage() string {
	if t.turns > 0 {
		return "the next page"
	}
	return "the entry page"
}

func (t *task) outOfScope(url string) *script.Error {
	if t.call.Script.Covers(url) {
		return failure(script.CodeOutOfScope, "%s is the browser's debugging endpoint, where no script may run", url)
	}
	return withSetting("profile", failure(script.CodeOutOfScope, "%s led to %s, which no @match of the script covers. If that is a login page, run with a profile that is logged in", t.loadedPage(), url))
}

// notLoaded explains an entry page that never became a document.
func (t *task) notLoaded(opened page.NavigateResult) error {
	answer := t.nav.response
	if answer.status != 0 {
		t.nav.document.response = answer
	}
	cause := explainNetError(opened.ErrorText)
	switch {
	case opened.IsDownload || answer.pdf:
		cause = "it is a download, not a page. SellerFeeds.fetch can read it"
	case answer.status == http.StatusNoContent || answer.status == http.StatusResetContent:
		cause = fmt.Sprintf("it answered HTTP %d, which has no page", answer.status)
	case t.nav.proxyRefused || answer.status == http.StatusProxyAuthRequired:
		cause = proxyRefusal
	case answer.status >= 400 && !t.options.accepts(t.call.Script, answer.status):
		return statusFailure(answer)
	case opened.ErrorText == "net::ERR_NETWORK_IO_SUSPENDED" || opened.ErrorText == "net::ERR_NETWORK_CHANGED":
		return errors.Join(failure(script.CodeNetworkError, "%s did not load: %s", t.call.URL, cause), ErrConnectionPaused)
	}
	failed := failure(script.CodeNetworkError, "%s did not load: %s", t.call.URL, cause)
	if strings.Contains(opened.ErrorText, "ERR_CERT_") {
		failed.Setting = "insecure"
	}
	return failed
}

func explainNetError(name string) string {
	for _, known := range []struct{ part, meaning string }{
		{"NAME_NOT_RESOLVED", "the host's name is unknown. Check the address and this machine's DNS"},
		{"CONNECTION_REFUSED", "nothing listens at that address"},
		{"ERR_CERT_", "its certificate is not trusted. For a test server, the setting insecure accepts it"},
		{"ERR_SSL_", "no secure connection could be made. Check that the port speaks HTTPS"},
		{"TOO_MANY_REDIRECTS", "it redirects in a loop, as sites do when a login has expired"},
		{"PROXY", "the proxy cannot be used. Check its address"},
		{"TUNNEL", "the proxy would not connect to it. Check the proxy's user name and password"},
		{"SOCKS", "the proxy would not connect to it"},
		{"UNSAFE_PORT", "browsers refuse that port"},
	} {
		if strings.Contains(name, known.part) {
			return known.meaning + " (" + name + ")"
		}
	}
	return name
}
