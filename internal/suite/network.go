package suite

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/har"
)

// network answers one attempt's requests: from the mocks, and then from the recording if it replays.
type network struct {
	mocks  []*mock
	player *har.Player

	mu   sync.Mutex
	uses map[*mock]int
}

func (n *network) answer(ctx context.Context, r executor.Request) (response *executor.Response, err error) {
	if k, preflight := n.take(r); preflight {
		return &executor.Response{Status: http.StatusNoContent, Header: allowing(r, http.Header{mockHeader: {"1"}})}, nil
	} else if k != nil {
		return k.answer(ctx, r)
	}
	if n.player != nil {
		response, err = n.player.Answer(ctx, r)
	}
	if errors.Is(err, har.ErrNotRecorded) && isFavicon(r.URL) {
		return &executor.Response{Status: http.StatusNotFound}, nil
	}
	return response, err
}

// take finds a request's mock. A browser's question whether it may send a mocked request, its preflight,
// must neither reach the site nor use the mock up. Only a mock for OPTIONS answers that itself.
func (n *network) take(r executor.Request) (_ *mock, preflight bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	announced := executor.Request{Method: r.Header.Get("Access-Control-Request-Method"), URL: r.URL}
	asks := r.Method == http.MethodOptions && announced.Method != ""
	for _, k := range n.mocks {
		switch {
		case k.times > 0 && n.uses[k] == k.times:
		case asks && k.method != http.MethodOptions:
			preflight = preflight || k.fits(announced)
		case k.fits(r):
			n.uses[k]++
			return k, false
		}
	}
	return nil, preflight
}

// idleMocks names those that answered nothing: usually a mistyped pattern.
func (n *network) idleMocks() (notes []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, k := range n.mocks {
		if n.uses[k] == 0 {
			notes = append(notes, fmt.Sprintf("no request fitted the mock at line %d", k.line))
		}
	}
	return notes
}

// isFavicon finds the request that a browser makes when it pleases.
func isFavicon(address string) bool {
	path, _, _ := strings.Cut(address, "?")
	return strings.HasSuffix(path, "/favicon.ico")
}

func describeRequest(e har.Entry) Request {
	r := Request{Method: e.Request.Method, URL: e.Request.URL, Mocked: isMocked(e), DurationMs: int64(e.Time)}
	switch {
	case e.Unanswered:
		r.Outcome = "no reply before the task ended"
	case e.Response.Status == 0:
		r.Outcome, r.Failed = e.Response.Error, e.Response.Error != "Aborted" // as the page that asked was left
	default:
		r.Outcome, r.Failed = strconv.Itoa(e.Response.Status), e.Response.Status >= 400
	}
	r.Failed = r.Failed && !isFavicon(r.URL)
	return r
}
