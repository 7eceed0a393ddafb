package har

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/redact"
)

const (
	maxEntries = 10_000
	maxBodies  = 64 << 20
)

// A Recorder collects one task's traffic. The zero value is ready, and safe for concurrent use.
type Recorder struct {
	mu        sync.Mutex
	exchanges []*exchange
	open      []*exchange
	size      int
	dropped   int
}

type exchange struct {
	request           executor.Request
	response          *executor.Response
	failure           string
	started           time.Time
	duration          time.Duration
	answered, leftOut bool
}

// Sent notes a request, so that one which is never answered is in the recording too.
func (r *Recorder) Sent(request executor.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.exchanges) == maxEntries || r.size+len(request.Body) > 2*maxBodies {
		r.dropped++
		return
	}
	e := &exchange{request: request, started: time.Now()}
	r.exchanges, r.open, r.size = append(r.exchanges, e), append(r.open, e), r.size+len(request.Body)
}

// Answered notes the response to a request that was sent or, if there is none, the failure.
func (r *Recorder) Answered(request executor.Request, response *executor.Response, failure string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.open, func(e *exchange) bool {
		return e.request.URL == request.URL && e.request.Method == request.Method && bytes.Equal(e.request.Body, request.Body)
	})
	if i < 0 {
		return
	}
	e := r.open[i]
	r.open = slices.Delete(r.open, i, i+1)
	e.request, e.response, e.failure, e.answered, e.duration = request, response, failure, true, time.Since(e.started)
	if response == nil {
		return
	}
	if e.leftOut = r.size+len(response.Body) > maxBodies; e.leftOut {
		e.response = &executor.Response{Status: response.Status, Header: response.Header}
	}
	r.size += len(e.response.Body)
}

// Log returns the traffic in the order of its requests, masked. The redactor knows the given
// secrets, and also the credentials that the traffic gave away.
func (r *Recorder) Log(secrets Secrets) (*Log, *redact.Redactor) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := newMasker(secrets, r.exchanges)
	log := &Log{Version: "1.2", Creator: creator{"Feedwright", "1"}, Entries: []Entry{}}
	for _, e := range r.exchanges {
		log.Entries = append(log.Entries, e.entry(m))
	}
	if r.dropped > 0 {
		log.Comment = fmt.Sprintf("%d later requests did not fit in the recording", r.dropped)
	}
	return log, m.redactor
}

func (e *exchange) entry(m *masker) Entry {
	ms := float64(e.duration.Microseconds()) / 1000
	entry := Entry{Started: e.started.UTC().Truncate(time.Millisecond), Time: ms, Timings: timings{Wait: ms}, Kind: e.request.Kind, Unanswered: !e.answered}

	address := m.url(e.request.URL)
	entry.Request = request{Method: e.request.Method, URL: address, message: newMessage(m.header(e.request.Header), len(e.request.Body)), QueryString: queryOf(address)}
	if len(e.request.Body) > 0 {
		text, encoding := encodeBody(m.requestBody(e.request))
		entry.Request.PostData = &postData{e.request.Header.Get("Content-Type"), text, encoding}
	}

	entry.Response = response{message: newMessage(nil, -1), Error: m.redactor.Text(e.failure)}
	if got := e.response; got != nil {
		header := m.header(got.Header)
		text, encoding := encodeBody(m.responseBody(string(got.Body)))
		entry.Response = response{
			Status: got.Status, StatusText: http.StatusText(got.Status), message: newMessage(header, -1), RedirectURL: header.Get("Location"),
			Content: content{len(got.Body), header.Get("Content-Type"), text, encoding, e.leftOut},
		}
	}
	return entry
}

func queryOf(address string) []pair {
	pairs := []pair{}
	_, query, _ := strings.Cut(address, "?")
	editForm(query, func(name, value string) bool {
		pairs = append(pairs, pair{name, value})
		return false
	})
	return pairs
}

// editForm masks each value of a query or a form for which hide says so, and keeps every other byte.
func editForm(form string, hide func(name, value string) bool) string {
	fields := strings.Split(form, "&")
	for i, field := range fields {
		if name, value, ok := strings.Cut(field, "="); ok && hide(unescape(name), unescape(value)) {
			fields[i] = name + "=" + redact.Mask
		}
	}
	return strings.Join(fields, "&")
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}
