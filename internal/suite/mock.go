package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"mime"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/har"
)

// mockHeader and errMocked tell a mock's answer from the site's, in a trace.
const mockHeader = "X-Feedwright-Mock"

var errMocked = errors.New("a mock failed the connection")

const maxMockFile = 32 << 20

// mock answers the requests that fit it.
type mock struct {
	line        int
	pattern     *regexp.Regexp
	method      string
	times       int // zero for no limit
	delay       time.Duration
	fail        bool
	status      int
	header      http.Header
	body        []byte
	contentType string
}

func (r *reader) mock(n *yaml.Node) *mock {
	k := &mock{line: n.Line, status: http.StatusOK, header: http.Header{}}
	has := r.object(n, "a mock", r.mockFields(k), "url")
	if has["body"] > 0 && has["file"] > 0 {
		r.mistakef(has["file"], "a mock has a body or a file, not both")
	}
	if k.fail && has["body"]+has["file"]+has["status"]+has["headers"] > 0 {
		r.mistakef(has["fail"], "a connection that fails has no status, headers, body or file")
	}
	if json.Valid(k.body) {
		k.contentType = cmp.Or(k.contentType, "application/json")
	}
	k.header.Set("Content-Type", cmp.Or(k.header.Get("Content-Type"), k.contentType, "text/html; charset=utf-8"))
	k.header.Set(mockHeader, "1")
	return k
}

func (r *reader) mockFields(k *mock) fields {
	return fields{
		"url": func(m member) {
			var err error
			if k.pattern, err = compilePattern(r.text(m)); err != nil {
				r.mistakef(m.line, "%v", err)
			}
		},
		"method": func(m member) { k.method = strings.ToUpper(r.text(m)) },
		"times":  func(m member) { k.times = r.integer(m, 1, math.MaxInt32) },
		"delay":  func(m member) { k.delay = r.duration(m) },
		"fail":   func(m member) { k.fail = r.boolean(m) },
		"status": func(m member) { k.status = r.integer(m, 200, 599) },
		"headers": func(m member) {
			for _, h := range r.members(m.value, "headers") {
				value := r.text(h)
				if !httpguts.ValidHeaderFieldName(h.key) || !httpguts.ValidHeaderFieldValue(value) {
					r.mistakef(h.line, "the header %q has a character that HTTP does not allow, such as a line break", h.key)
				}
				k.header.Add(h.key, value)
			}
		},
		"body": func(m member) {
			k.body = r.json(nil, m.value)
			var text string
			if json.Unmarshal(k.body, &text) == nil {
				k.body = []byte(text)
			}
		},
		"file": func(m member) {
			path := r.path(m)
			var err error
			if k.body, err = readFile(path, maxMockFile); err != nil {
				r.mistakef(m.line, "%v", err)
			}
			k.contentType = mime.TypeByExtension(filepath.Ext(path))
		},
	}
}

// compilePattern takes a whole URL or a path, in which * is any text. Without a ?, any query fits.
func compilePattern(text string) (*regexp.Regexp, error) {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*")
	switch _, rest, whole := strings.Cut(text, "://"); {
	case strings.HasPrefix(text, "/"):
		pattern = `\w+://[^/]+` + pattern
	case !strings.HasPrefix(text, "*") && !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") && !strings.HasPrefix(text, "${"):
		return nil, errors.New("url must begin with http://, https://, / or *")
	case whole && !strings.Contains(rest, "/"):
		pattern += "/?"
	}
	if !strings.Contains(text, "?") {
		pattern += `(\?.*)?`
	}
	return regexp.Compile("^" + pattern + "$")
}

func (k *mock) fits(r executor.Request) bool {
	readable, _ := url.PathUnescape(r.URL) // empty if it cannot be
	return (k.method == "" || k.method == r.Method) && (k.pattern.MatchString(r.URL) || k.pattern.MatchString(readable))
}

func (k *mock) answer(ctx context.Context, r executor.Request) (*executor.Response, error) {
	select {
	case <-time.After(k.delay):
	case <-ctx.Done():
		return nil, errMocked
	}
	if k.fail {
		return nil, errMocked
	}
	return &executor.Response{Status: k.status, Header: allowing(r, k.header.Clone()), Body: k.body}, nil
}

// allowing lets the page that sent r read the answer, unless the header has a rule of its own.
func allowing(r executor.Request, header http.Header) http.Header {
	if origin := r.Header.Get("Origin"); origin != "" && header.Get("Access-Control-Allow-Origin") == "" {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Credentials", "true")
		header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
		header.Set("Access-Control-Allow-Methods", r.Header.Get("Access-Control-Request-Method"))
	}
	return header
}

func isMocked(e har.Entry) bool {
	return e.Header().Get(mockHeader) != "" || e.Response.Error == errMocked.Error()
}
