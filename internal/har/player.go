package har

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/redact"
)

// ErrNotRecorded is the answer to a request that the recording lacks.
var ErrNotRecorded = errors.New("the recording lacks this request")

// A Player answers one task's requests from a recording. It is safe for concurrent use.
type Player struct {
	masker  *masker
	restore *strings.Replacer

	mu     sync.Mutex
	tracks []*track
	byKey  map[key]*track
}

// key is what makes two requests the same, once they are masked.
type key struct{ method, url, body string }

// track holds the answers to one request, in order.
type track struct {
	key       key
	url, body *regexp.Regexp // nil unless that part has a mask, which stands for any value
	entries   []*Entry
	played    int
}

// NewPlayer takes the secrets of the task that is about to run, which need not be those that were recorded.
func NewPlayer(log *Log, secrets Secrets) *Player {
	var pairs []string
	for name, value := range secrets.Named {
		pairs = append(pairs, placeholder(name), value)
	}
	p := &Player{masker: newMasker(secrets, nil), restore: strings.NewReplacer(pairs...), byKey: map[key]*track{}}
	for i := range log.Entries {
		e := &log.Entries[i]
		var body, kind string
		if posted := e.Request.PostData; posted != nil {
			body, _ = decodeBody(posted.Text, posted.Encoding) // a damaged body matches nothing
			kind = posted.MimeType
		}
		k := newKey(e.Request.Method, e.Request.URL, body, kind)
		if p.byKey[k] == nil {
			p.byKey[k] = &track{key: k, url: wildcards(k.url, `[^&/?]*`), body: wildcards(k.body, `[^&"]*`)}
			p.tracks = append(p.tracks, p.byKey[k])
		}
		p.byKey[k].entries = append(p.byKey[k].entries, e)
	}
	return p
}

func newKey(method, url, body, contentType string) key {
	if _, params, _ := mime.ParseMediaType(contentType); params["boundary"] != "" {
		body = strings.ReplaceAll(body, params["boundary"], "") // a new one each time
	}
	return key{method, url, body}
}

func wildcards(text, anything string) *regexp.Regexp {
	if !strings.Contains(text, redact.Mask) {
		return nil
	}
	pattern, _ := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(text), regexp.QuoteMeta(redact.Mask), anything) + "$") // nil for a binary body
	return pattern
}

func (t *track) fits(k key) bool {
	return k.method == t.key.method &&
		(k.url == t.key.url || t.url != nil && t.url.MatchString(k.url)) &&
		(k.body == t.key.body || t.body != nil && t.body.MatchString(k.body))
}

// Answer gives what the request got when it was recorded: a response, a failure, or silence until ctx ends.
func (p *Player) Answer(ctx context.Context, r executor.Request) (*executor.Response, error) {
	e := p.next(newKey(r.Method, p.masker.url(r.URL), p.masker.requestBody(r), r.Header.Get("Content-Type")))
	switch {
	case e == nil || e.Response.Content.LeftOut:
		return nil, ErrNotRecorded
	case e.Unanswered:
		<-ctx.Done()
		return nil, ctx.Err()
	case e.Response.Status <= 0:
		return nil, errors.New(e.Response.Error)
	}
	header := e.Header()
	for _, values := range header {
		for i, value := range values {
			values[i] = p.restore.Replace(value)
		}
	}
	body, err := decodeBody(e.Response.Content.Text, e.Response.Content.Encoding)
	return &executor.Response{Status: e.Response.Status, Header: header, Body: []byte(p.restore.Replace(body))}, err
}

// next repeats the last answer to a read. A write is answered only as often as it was recorded.
func (p *Player) next(k key) *Entry {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.byKey[k]
	if t == nil {
		i := slices.IndexFunc(p.tracks, func(t *track) bool { return t.fits(k) })
		if i < 0 {
			return nil
		}
		t = p.tracks[i]
	}
	if t.played < len(t.entries) {
		t.played++
	} else if !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, k.method) {
		return nil
	}
	return t.entries[t.played-1]
}
