package executor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

const maxTappedBody = 32 << 20

// enableTap stops every request of a tab, or of a frame in another process, before it is sent and when it is answered.
func (t *tab) enableTap(batch *devtools.Batch, session *devtools.Session) {
	everything := []*fetch.RequestPattern{{URLPattern: "*"}, {URLPattern: "*", RequestStage: fetch.RequestStageResponse}}
	devtools.Add(batch, session, fetch.Enable, fetch.EnableParams{Patterns: everything, HandleAuthRequests: new(true)})
	devtools.Add(batch, session, network.Enable, network.EnableParams{})
	devtools.Add(batch, session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	devtools.Add(batch, session, runtime.Enable, cdp.Empty{})
	devtools.Add(batch, session, log.Enable, cdp.Empty{})
}

// tapEvent reports whether the tap has taken the event over.
func (t *tab) tapEvent(session *devtools.Session, event devtools.Event) bool {
	tap := t.kind.tap
	if request, ok := devtools.Decode(event, fetch.RequestPaused); ok {
		tap.spawn(func() { t.tapRequest(session, request) })
	} else if kind, text := consoleLine(event); kind != "" {
		tap.mu.Lock() // on this goroutine, so that the lines keep their order
		defer tap.mu.Unlock()
		if tap.ctx.Err() == nil {
			tap.note(kind, text)
		}
	} else {
		return strings.HasPrefix(event.Method, "Network.") && !t.kind.takesInput
	}
	return true
}

func (t *tab) tapRequest(session *devtools.Session, paused fetch.EventRequestPaused) {
	tap, request := t.kind.tap, requestOf(paused)
	id := string(paused.RequestID)
	tap.mu.Lock()
	started, answered := tap.sent[id], isAnswered(paused)
	if delete(tap.sent, id); !answered {
		started = time.Now()
		tap.sent[id] = started
	}
	tap.mu.Unlock()

	switch {
	case paused.ResponseErrorReason != "":
		tap.record(request, started, nil, errors.New(string(paused.ResponseErrorReason)))
	case answered:
		tap.record(request, started, t.responseOf(session, paused), nil)
	case !t.blocks(paused):
		response, err := tap.answer(tap.ctx, request)
		if tap.ctx.Err() != nil { // failing the request now could pass for why the task ended
			return
		} else if response != nil || err != nil {
			tap.record(request, started, response, err)
			t.standIn(session, paused, response, err)
			return
		}
	}
	t.intercept(session, paused)
}

// standIn answers a request, and tells the task what it would have heard from a server.
func (t *tab) standIn(session *devtools.Session, paused fetch.EventRequestPaused, response *Response, err error) {
	top := paused.ResourceType == network.ResourceTypeDocument && paused.FrameID == t.frame()
	if err != nil {
		devtools.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonConnectionFailed})
		return
	}
	paused.ResponseStatusCode = int64(response.Status)
	for name, values := range response.Header {
		for _, value := range values {
			paused.ResponseHeaders = append(paused.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	body := response.Body
	if top {
		t.trackDatabases(originOf(paused.Request.URL))
		t.events.Put(devtools.Encode(fetch.RequestPaused, paused))
		if len(body) == 0 && response.Status >= 400 {
			body = blankPage // as in fillIfEmpty
		} else if t.needsStopPoint(paused) {
			body, _ = t.withStopPoint(body)
		}
	}
	fulfilled := devtools.Do(t.kind.tap.ctx, session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: paused.RequestID, ResponseCode: paused.ResponseStatusCode, ResponsePhrase: cmp.Or(http.StatusText(response.Status), "Unknown"),
		ResponseHeaders: paused.ResponseHeaders, Body: body,
	})
	if isRefusal(fulfilled) { // a header that Chrome does not take must not leave the request waiting
		t.standIn(session, paused, nil, fulfilled)
	}
}

func requestOf(paused fetch.EventRequestPaused) Request {
	request := Request{Method: paused.Request.Method, URL: paused.Request.URL, Header: http.Header{}, Kind: string(paused.ResourceType)}
	for name, value := range paused.Request.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	for _, entry := range paused.Request.PostDataEntries {
		request.Body = append(request.Body, entry.Bytes...)
	}
	return request
}

func (t *tab) responseOf(session *devtools.Session, paused fetch.EventRequestPaused) *Response {
	sent := http.Header{}
	for _, entry := range paused.ResponseHeaders {
		sent.Add(entry.Name, entry.Value)
	}
	response := &Response{Status: int(paused.ResponseStatusCode), Header: unpackedHeader(sent)}
	length, _ := strconv.Atoi(sent.Get("Content-Length"))
	endless := paused.ResourceType == network.ResourceTypeMedia || strings.Contains(sent.Get("Content-Type"), "event-stream")
	if !endless && !isRedirect(paused) && length <= maxTappedBody {
		read, _ := devtools.Call(t.kind.tap.ctx, session, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: paused.RequestID}) // a 204 has none
		if len(read.Body) <= maxTappedBody {
			response.Body = read.Body
		}
	}
	return response
}

// consoleLine returns no kind for an event that is none. Failed requests are exchanges, and are left out here.
func consoleLine(event devtools.Event) (kind, text string) {
	levels := map[string]string{"error": "error", "assert": "error", "warning": "warning"}
	if call, ok := devtools.Decode(event, runtime.ConsoleAPICalled); ok {
		words := make([]string, len(call.Args))
		for i, arg := range call.Args {
			if json.Unmarshal(arg.Value, &words[i]) != nil {
				words[i] = cmp.Or(arg.Description, string(arg.Value), string(arg.Type))
			}
		}
		return cmp.Or(levels[string(call.Type)], "info"), strings.Join(words, " ")
	}
	if thrown, ok := devtools.Decode(event, runtime.ExceptionThrown); ok {
		return "error", describe(thrown.ExceptionDetails)
	}
	if added, ok := devtools.Decode(event, log.EntryAdded); ok && added.Entry.Source != "network" {
		return cmp.Or(levels[string(added.Entry.Level)], "info"), added.Entry.Text
	}
	return "", ""
}
