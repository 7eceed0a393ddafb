package executor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

// A task must see what the site has now. So its documents and data requests go past the HTTP cache
// and past service workers. Scripts, styles, fonts and images still come from the cache.

// dataKinds are the requests that carry a site's data.
var dataKinds = []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePing}

// withoutBodies enables the Network domain without its copy of each reply.
var withoutBodies = network.EnableParams{MaxTotalBufferSize: new(int64(1)), MaxResourceBufferSize: new(int64(1)), MaxPostDataSize: new(int64(4 << 10))}

func (t *tab) networkParams() network.EnableParams {
	if t.kind.readsResponses {
		return network.EnableParams{MaxPostDataSize: withoutBodies.MaxPostDataSize}
	}
	return withoutBodies
}

// headerOrder is the order in which Chrome sends these, the first last. DevTools gives them sorted.
var headerOrder = []string{"Accept", "User-Agent", "Upgrade-Insecure-Requests", "sec-ch-ua-platform", "sec-ch-ua-mobile", "sec-ch-ua", "Cache-Control"}

// uncachedHeaders returns the headers of a forced reload, or nil to leave the request as it is.
// Chrome has made its CORS decision by now, so the new header causes no preflight.
func uncachedHeaders(paused fetch.EventRequestPaused) []*fetch.HeaderEntry {
	if method := paused.Request.Method; (method != http.MethodGet && method != http.MethodHead) || !slices.Contains(dataKinds, paused.ResourceType) {
		return nil
	}
	headers := []*fetch.HeaderEntry{{Name: "Cache-Control", Value: "no-cache"}}
	for name, value := range paused.Request.Headers {
		// Chrome adds the cookies itself. DevTools shows one that is not UTF-8 as empty.
		if !strings.EqualFold(name, "Cache-Control") && !strings.EqualFold(name, "Cookie") {
			headers = append(headers, &fetch.HeaderEntry{Name: name, Value: fmt.Sprint(value)})
		}
	}
	slices.SortFunc(headers, func(a, b *fetch.HeaderEntry) int {
		return cmp.Or(slices.Index(headerOrder, b.Name)-slices.Index(headerOrder, a.Name), strings.Compare(a.Name, b.Name))
	})
	return headers
}

// mayHaveWorkers is always true in a running browser's own context, whose past is unknown.
func (t *tab) mayHaveWorkers() bool {
	return t.kind.identity.hasWorkers.Load() || t.context == ""
}

// bypassKnownWorkers needs the Network domain, so only a site that has had a worker pays for it.
func (t *tab) bypassKnownWorkers(ctx context.Context) error {
	if t.bypassing || t.kind.blank || t.kind.tap != nil || !t.mayHaveWorkers() {
		return nil
	}
	t.bypassing = true
	var batch devtools.Batch
	t.bypassWorkers(&batch, t.session)
	return batch.Wait(ctx)
}

func (t *tab) bypassWorkers(batch *devtools.Batch, session *devtools.Session) {
	devtools.Add(batch, session, network.Enable, t.networkParams())
	devtools.Add(batch, session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
}
