package executor

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/executor/internal/webclient"
	"github.com/feedwright/feedwright/profiles"
)

// Tap watches a task's traffic, that of its page and of SellerFeeds.fetch, and may stand in for
// the network. Each function may be nil, is called concurrently, and sees secrets unmasked.
// A tapped task is slower, and its page gets each reply only when the whole of it has come.
type Tap struct {
	// Answer may reply to a request itself. A nil reply lets the request through, and an error fails its connection.
	Answer func(context.Context, Request) (*Response, error)
	// Offline fails whatever Answer lets through, and cuts the browser off from the network.
	Offline bool
	// Sites, if set, closes the browser's own way to all other sites, for the connections that Answer never sees.
	// Each is written as in [script.Script.Sites]. Answer must still refuse the requests that it does see.
	Sites []string
	// OnExchange is told of each request that has been answered or has failed. A redirect is one of its own.
	OnExchange func(Exchange)
	// OnNote is told of the page's console and of the script's steps. It must return at once.
	OnNote func(Note)
	// OnCookies is told of the cookies that the task leaves, however it ends. An [Exchange] of a page
	// lacks them, since Chrome hides a reply's Set-Cookie.
	OnCookies func([]profiles.Cookie)
	// StepPictures adds to each step a picture of the page as the step began. That makes a task slower.
	StepPictures bool
}

// Request is one that a task made.
type Request struct {
	Method, URL string
	Header      http.Header
	Body        []byte
	// Kind is Chrome's resource type, such as "Document" or "XHR", or else "SellerFeeds.fetch".
	Kind string
}

// Response has its body unpacked. That of an event stream, of media and of one over 32 MiB is left out.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Exchange is a request with its response, or with why it has none.
type Exchange struct {
	Request  Request
	Response *Response
	Error    string
	Started  time.Time
	Duration time.Duration
}

// Note is a line of the page's console, or a call of the Feedwright global.
type Note struct {
	Time time.Time
	// Kind is "step", or a console level: "error" (uncaught ones too), "warning" or "info".
	Kind, Text string
	// Picture is a JPEG, with [Tap.StepPictures]. It may show secrets.
	Picture []byte
}

var errOffline = errors.New("the task is offline, and nothing answered the request")

// tapping is one attempt's use of a [Tap].
type tapping struct {
	Tap
	ctx     context.Context
	cancel  context.CancelFunc
	working sync.WaitGroup
	// pictures counts the steps. Only the task's goroutine touches it.
	pictures int

	mu sync.Mutex
	// sent holds when the page's requests that are under way began.
	sent map[string]time.Time
}

// newTapping returns nil for no tap.
func newTapping(ctx context.Context, tap *Tap) *tapping {
	if tap == nil {
		return nil
	}
	p := &tapping{Tap: *tap, sent: map[string]time.Time{}}
	p.ctx, p.cancel = context.WithCancel(ctx)
	return p
}

// spawn runs work unless the tapping has ended.
func (p *tapping) spawn(work func()) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() == nil {
		p.working.Go(work)
	}
	return p.ctx.Err() == nil
}

// end returns when the tap's functions will be called no more.
func (p *tapping) end() {
	if p == nil {
		return
	}
	p.mu.Lock()
	p.cancel()
	p.mu.Unlock()
	p.working.Wait()
}

func (p *tapping) tellCookies(id *identity) {
	if p == nil || p.OnCookies == nil {
		return
	}
	cookies, err := jar{id}.Cookies()
	if err != nil { // the browser has died
		cookies = id.heldCookies()
	}
	p.OnCookies(cookies)
}

func (p *tapping) answer(ctx context.Context, request Request) (response *Response, err error) {
	if p.Answer != nil {
		response, err = p.Answer(ctx, request)
	}
	if response == nil && err == nil && p.Offline {
		err = errOffline
	}
	if response != nil {
		response = &Response{response.Status, unpackedHeader(response.Header), response.Body}
	}
	return response, err
}

// unpackedHeader leaves out what describes a body only as it was on the wire.
func unpackedHeader(header http.Header) http.Header {
	unpacked := http.Header{}
	for name, values := range header {
		unpacked[http.CanonicalHeaderKey(name)] = values
	}
	for _, name := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding"} {
		unpacked.Del(name)
	}
	return unpacked
}

func (p *tapping) record(request Request, started time.Time, response *Response, err error) {
	exchange := Exchange{Request: request, Response: response, Started: started, Duration: time.Since(started)}
	if err != nil {
		exchange.Response, exchange.Error = nil, err.Error()
	}
	if p.OnExchange != nil && p.ctx.Err() == nil {
		p.OnExchange(exchange)
	}
}

func (p *tapping) note(kind, text string) {
	if p != nil && p.OnNote != nil {
		p.OnNote(Note{Time: time.Now(), Kind: kind, Text: text})
	}
}

// noteStep tells the tap of a call of the Feedwright global. The call waits for its picture, since it comes after this.
func (t *task) noteStep(text string) {
	const maxPictures = 200
	if t.tap == nil || t.tap.OnNote == nil {
		return
	}
	note := Note{Time: time.Now(), Kind: "step", Text: text}
	if t.tap.pictures++; t.tap.StepPictures && t.tap.pictures <= maxPictures && !t.offscreen() && !t.nav.leaving() {
		ctx, cancel := context.WithTimeout(t.tap.ctx, responsive)
		defer cancel()
		shot, _ := devtools.Call(ctx, t.tab.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(50))}) // a page that is busy has none
		note.Picture = shot.Data
	}
	t.tap.OnNote(note)
}

// roundTrip is one hop of SellerFeeds.fetch, after its scope has been checked.
func (p *tapping) roundTrip(url string, body *string, outgoing *http.Request, network http.RoundTripper) (*http.Response, error) {
	started := time.Now()
	request := Request{Method: outgoing.Method, URL: url, Header: outgoing.Header.Clone(), Kind: "SellerFeeds.fetch"}
	if body != nil {
		request.Body = []byte(*body)
	}
	response, err := p.answer(outgoing.Context(), request)
	if response == nil && err == nil {
		var reply *webclient.Reply
		if reply, err = webclient.Fetch(network, outgoing); err == nil {
			response = &Response{reply.Status, unpackedHeader(reply.Header), reply.Body}
		}
	}
	if outgoing.Context().Err() == nil {
		p.record(request, started, response, err)
	}
	if err != nil {
		return nil, err
	}
	return &http.Response{
		Status: "- " + http.StatusText(response.Status), StatusCode: response.Status, Header: response.Header,
		Body: io.NopCloser(bytes.NewReader(response.Body)), Request: outgoing,
	}, nil
}
