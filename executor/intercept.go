package executor

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

var (
	blankPage  = []byte("<!doctype html>")
	htmlHeader = &fetch.HeaderEntry{Name: "Content-Type", Value: "text/html; charset=utf-8"}
)

// interceptions are the requests at which the tab stops.
func (t *tab) interceptions() []*fetch.RequestPattern {
	if t.kind.blank {
		return []*fetch.RequestPattern{{URLPattern: "*"}}
	}
	// A document's status and headers cost far less this way than from the Network domain.
	patterns := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse}}
	for _, kind := range dataKinds {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind})
		if t.kind.identity.key.guest && kind != network.ResourceTypeDocument {
			patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind, RequestStage: fetch.RequestStageResponse})
		}
	}
	for _, kind := range t.browser().config.Block {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: blockable[kind]})
	}
	return patterns
}

// listen answers at once whatever would hold the page up, whether or not a task is looking,
// and leaves the events that a task needs in the mailbox.
func (t *tab) listen(event devtools.Event) {
	driver := t.owner.driver.Load()
	if driver != nil {
		driver.observe(t, t.session, event)
	}
	if t.kind.tap != nil && t.tapEvent(t.session, event) {
		return
	}
	if t.noteStorage(event) {
		return
	}
	if request, ok := devtools.Decode(event, fetch.RequestPaused); ok {
		t.intercept(t.session, request)
		return
	} else if attached, ok := devtools.Decode(event, target.AttachedToTarget); ok {
		t.adoptChild(attached)
		return
	} else if attached, ok := devtools.Decode(event, page.FrameAttached); ok && !t.kind.blank {
		t.frames[attached.FrameID] = true
	} else if detached, ok := devtools.Decode(event, page.FrameDetached); ok && detached.Reason != "swap" {
		delete(t.frames, detached.FrameID)
	} else if challenge, ok := devtools.Decode(event, fetch.AuthRequired); ok {
		if !t.authenticate(t.session, challenge) {
			return
		}
	} else if dialog, ok := devtools.Decode(event, page.JavascriptDialogOpening); ok && !t.kind.personal {
		if driver == nil || t.owner.dialogAnswer.Load() == nil || !driver.offerDialog(t, t.session, dialog) {
			t.owner.answerDialog(t.session, dialog)
		}
		return
	} else if moved, ok := devtools.Decode(event, page.FrameNavigated); ok && moved.Frame.ID == t.frame() {
		if !t.kind.driven {
			t.dialogAnswer.Store(nil) // the new page's handler has not been called
		}
		t.sessionSeeded(moved.Frame.SecurityOrigin)
	} else if opening, ok := devtools.Decode(event, page.WindowOpen); ok {
		t.opensBlank = !isWeb(opening.URL)
	} else if pause, ok := devtools.Decode(event, debugger.Paused); ok && (len(pause.CallFrames) == 0 || pause.CallFrames[0].FunctionName != t.name) {
		devtools.Post(t.session, debugger.Resume, debugger.ResumeParams{}) // the page's own debugger statement
		return
	}
	t.deliver(event)
}

// deliver leaves an event for whoever follows the tab. Nobody follows a task's pop-up.
func (t *tab) deliver(event devtools.Event) {
	t.relayMu.Lock()
	defer t.relayMu.Unlock()
	if t.relay != nil {
		t.relay(event)
	} else if t.owner == t || t.kind.personal {
		t.events.Put(event)
	}
}

// relayTo sends the tab's events elsewhere, from those that wait in its mailbox on. Nil ends that.
func (t *tab) relayTo(relay devtools.Listener) {
	t.relayMu.Lock()
	defer t.relayMu.Unlock()
	if t.relay = relay; relay != nil {
		for _, event := range t.events.Take() {
			relay(event)
		}
	}
}

// intercept lets a request go on or ends it. It tells the task of the top frame's response.
func (t *tab) intercept(session *devtools.Session, request fetch.EventRequestPaused) {
	document := request.ResourceType == network.ResourceTypeDocument
	top := document && request.FrameID == t.frame()
	answered := isAnswered(request)
	if top && answered {
		t.deliver(devtools.Encode(fetch.RequestPaused, request))
	}
	if top && !answered {
		t.trackDatabases(originOf(request.Request.URL))
	}
	t.noteTraces(request)
	switch {
	case t.kind.blank && top && (!t.kind.sandbox || request.Request.URL == t.sandboxURL()):
		headers := []*fetch.HeaderEntry{htmlHeader}
		if t.kind.sandbox {
			headers = append(headers, sandboxWall...)
		}
		devtools.Post(session, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: request.RequestID, ResponseCode: http.StatusOK, ResponseHeaders: headers, Body: blankPage})
	case t.kind.blank || t.blocks(request) || t.guest.leaving.Load():
		devtools.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: request.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
	case top && isPDF(request) && !isAttachment(request) && !t.kind.personal && t.owner == t: // the full browser's viewer would pass for an empty page
		devtools.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: request.RequestID, ErrorReason: network.ErrorReasonAborted})
	case top && request.ResponseStatusCode >= 400 && strings.Trim(header(request, "Content-Length"), "0") == "":
		t.browser().background.Go(func() { t.fillIfEmpty(request) })
	case top && t.needsStopPoint(request):
		t.browser().background.Go(func() { t.addStopPoint(request) })
	case !answered && !t.kind.personal:
		devtools.Post(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: request.RequestID, Headers: uncachedHeaders(request)})
	default:
		devtools.Post(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: request.RequestID})
	}
}

func isAnswered(request fetch.EventRequestPaused) bool {
	return request.ResponseStatusCode != 0 || request.ResponseErrorReason != ""
}

func (t *tab) blocks(request fetch.EventRequestPaused) bool {
	return slices.ContainsFunc(t.browser().config.Block, func(kind string) bool { return blockable[kind] == request.ResourceType })
}

// fillIfEmpty keeps the full browser from showing its own error page, in which no script runs, for an error without a body.
func (t *tab) fillIfEmpty(request fetch.EventRequestPaused) {
	reply, err := devtools.Call(context.Background(), t.session, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: request.RequestID})
	if err == nil && len(reply.Body) > 0 && t.needsStopPoint(request) {
		t.addStopPoint(request)
		return
	}
	if err != nil || len(reply.Body) > 0 {
		devtools.Post(t.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: request.RequestID})
		return
	}
	devtools.Post(t.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: request.RequestID, ResponseCode: request.ResponseStatusCode, ResponsePhrase: "Error",
		ResponseHeaders: []*fetch.HeaderEntry{htmlHeader}, Body: blankPage,
	})
}

// authenticate gives a proxy its password, once. A site's challenge is declined, so that its 401 page is shown.
// It reports whether the proxy has turned the top frame away.
func (t *tab) authenticate(session *devtools.Session, challenge fetch.EventAuthRequired) bool {
	answer := fetch.AuthChallengeResponse{Response: "CancelAuth"}
	login := t.kind.identity.routes.fetch.Login(challenge.AuthChallenge.Origin)
	switch {
	case challenge.AuthChallenge.Source == "Proxy" && login != nil && t.challenged != challenge.RequestID:
		t.challenged = challenge.RequestID
		password, _ := login.Password()
		answer = fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: login.Username(), Password: password}
	case t.kind.personal && !t.kind.remote:
		answer.Response = "Default"
	}
	devtools.Post(session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: challenge.RequestID, AuthChallengeResponse: &answer})
	return challenge.AuthChallenge.Source == "Proxy" && answer.Response == "CancelAuth" &&
		challenge.FrameID == t.frame() && challenge.ResourceType == network.ResourceTypeDocument
}

func isPDF(response fetch.EventRequestPaused) bool {
	return response.ResponseStatusCode == http.StatusOK && strings.HasPrefix(strings.ToLower(header(response, "Content-Type")), "application/pdf")
}

func header(response fetch.EventRequestPaused, name string) string {
	return cmp.Or(headers(response, name)...)
}

func headers(response fetch.EventRequestPaused, name string) (values []string) {
	for _, entry := range response.ResponseHeaders {
		if strings.EqualFold(entry.Name, name) {
			values = append(values, entry.Value)
		}
	}
	return values
}
