package executor

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/executor/internal/mailbox"
	"github.com/feedwright/feedwright/executor/internal/webclient"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/kit/retryafter"
	"github.com/feedwright/feedwright/script"
)

const (
	// maxInFlight is how many of one task's requests are under way at once. The rest wait their turn.
	maxInFlight = 64
	// maxLarge is how many of their replies may be large at once, as each can take the whole limit of memory.
	maxLarge = 2
	// replyPart keeps a large reply from holding up the pipe that all tabs share.
	replyPart = 3 << 20
)

// fetches carries out one attempt's calls of SellerFeeds.fetch.
type fetches struct {
	ctx    context.Context // requests begin in the task's event loop, and end with the attempt
	cancel context.CancelFunc
	client *webclient.Client
	script *script.Script
	// tab is where the script runs, and events is where its task listens.
	tab    *tab
	events *mailbox.Box[devtools.Event]
	tap    *tapping

	slots, largeSlots chan struct{}
	running           sync.WaitGroup
	retryAfter        atomic.Int64
	// open holds the requests that are under way, by their numbers. Only the task's goroutine touches it.
	open  map[int]openRequest
	count int
	// aborts end those requests, by the ids that the shim gave them.
	aborts map[int]context.CancelFunc
}

func newFetches(ctx context.Context, client *webclient.Client, s *script.Script, t *tab, events *mailbox.Box[devtools.Event], tap *tapping) *fetches {
	f := &fetches{client: client, script: s, tab: t, events: events, tap: tap, slots: make(chan struct{}, maxInFlight), largeSlots: make(chan struct{}, maxLarge)}
	f.open, f.aborts = map[int]openRequest{}, map[int]context.CancelFunc{}
	f.ctx, f.cancel = context.WithCancel(ctx)
	return f
}

func (f *fetches) start(request inject.FetchRequest) {
	shim := f.tab.shim // the reply is for this document alone
	f.count++
	number := f.count
	f.open[number] = openRequest{method: strings.ToUpper(request.Method), url: request.URL}
	ctx, abort := context.WithCancel(f.ctx)
	f.aborts[request.ID] = abort
	f.running.Go(func() {
		defer abort()
		defer f.events.Put(devtools.Event{Local: func() { delete(f.open, number); delete(f.aborts, request.ID) }})
		defer f.take(f.slots)()
		freeLarge := func() {}
		defer func() { freeLarge() }()
		outgoing := webclient.Request{
			URL: request.URL, Method: request.Method, Headers: request.Headers, Body: request.Body,
			AwaitRoom: func() { freeLarge = f.take(f.largeSlots) },
		}
		if f.tap != nil {
			outgoing.Via = f.tap.roundTrip
		}
		reply, err := f.client.Do(ctx, f.script, outgoing)
		switch {
		case err != nil && f.ctx.Err() != nil: // the task has ended
		case err != nil:
			f.deliver(shim, request.ID, inject.ReplyHead{Error: err.Error()}, nil)
		default:
			if wait := retryafter.Parse(reply.Header.Get("Retry-After")); wait > 0 {
				f.retryAfter.Store(int64(wait))
			}
			f.deliver(shim, request.ID, inject.ReplyHead{
				Status: reply.Status, StatusText: reply.StatusText, URL: reply.URL, Redirected: reply.Redirected,
				Headers: reply.ReadableHeaders(), Charset: reply.Charset(),
			}, reply.Body)
		}
	})
}

func (f *fetches) abort(id int) {
	if abort := f.aborts[id]; abort != nil {
		abort()
	}
}

// take waits for one of the slots, or for the end of the attempt.
func (f *fetches) take(slots chan struct{}) (free func()) {
	select {
	case slots <- struct{}{}:
		return func() { <-slots }
	case <-f.ctx.Done():
		return func() {}
	}
}

// deliver gives up if the document has gone: the task learns of that by itself.
func (f *fetches) deliver(shim runtime.RemoteObjectID, id int, head inject.ReplyHead, body []byte) {
	for ; len(body) > replyPart; body = body[replyPart:] {
		if callShim(f.ctx, f.tab.session, shim, "receive", id, body[:replyPart]) != nil {
			return
		}
	}
	encoded, _ := json.Marshal(head) // strings and numbers
	_ = callShim(f.ctx, f.tab.session, shim, "receive", id, append([]byte{}, body...), string(encoded))
}

// end drops the requests that are still under way.
func (f *fetches) end() (retryAfter time.Duration) {
	f.cancel()
	f.running.Wait()
	return time.Duration(f.retryAfter.Load())
}
