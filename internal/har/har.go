// Package har records HTTP traffic as HAR 1.2 without its credentials, and answers requests from such a recording.
package har

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// Log is the content of a HAR file.
type Log struct {
	Version string  `json:"version"`
	Creator creator `json:"creator"`
	Entries []Entry `json:"entries"`
	Comment string  `json:"comment,omitempty"`
}

type creator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Entry is one request and what came of it.
type Entry struct {
	Started  time.Time `json:"startedDateTime"`
	Time     float64   `json:"time"`
	Request  request   `json:"request"`
	Response response  `json:"response"`
	Cache    struct{}  `json:"cache"`
	Timings  timings   `json:"timings"`
	Kind     string    `json:"_resourceType,omitempty"`
	// Unanswered says that the task ended first.
	Unanswered bool `json:"_unanswered,omitempty"`
}

type timings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

type message struct {
	HTTPVersion string `json:"httpVersion"`
	Cookies     []pair `json:"cookies"`
	Headers     []pair `json:"headers"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

type request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	message
	QueryString []pair    `json:"queryString"`
	PostData    *postData `json:"postData,omitempty"`
}

type response struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	message
	Content     content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
	// Error is why the connection failed, under the name that Chrome's own exports use.
	Error string `json:"_error,omitempty"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type postData struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Encoding string `json:"_encoding,omitempty"`
}

type content struct {
	Size     int    `json:"size"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Encoding string `json:"encoding,omitempty"`
	// LeftOut says that the body did not fit in the recording.
	LeftOut bool `json:"_leftOut,omitempty"`
}

type file struct {
	Log *Log `json:"log"`
}

// Parse reads a HAR file. Fiddler and Windows' editors begin one with a byte-order mark, which the format allows.
func Parse(text []byte) (*Log, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, err
	}
	var f file
	if err := json.Unmarshal(text, &f); err != nil {
		return nil, err
	}
	if f.Log == nil {
		return nil, errors.New(`it has no "log"`)
	}
	for _, e := range f.Log.Entries {
		if _, err := decodeBody(e.Response.Content.Text, e.Response.Content.Encoding); err != nil {
			return nil, err
		}
	}
	return f.Log, nil
}

// Bytes returns the HAR file.
func (l *Log) Bytes() []byte {
	content, _ := plainjson.Document(file{l}) // strings and finite numbers always encode
	return content
}

// Header returns the response's headers.
func (e *Entry) Header() http.Header {
	header := http.Header{}
	for _, p := range e.Response.Headers {
		header.Add(p.Name, p.Value)
	}
	return header
}

func newMessage(header http.Header, bodySize int) message {
	m := message{HTTPVersion: "HTTP/1.1", Cookies: []pair{}, Headers: []pair{}, HeadersSize: -1, BodySize: bodySize}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			m.Headers = append(m.Headers, pair{name, value})
		}
	}
	return m
}

func encodeBody(body string) (text, encoding string) {
	if utf8.ValidString(body) {
		return body, ""
	}
	return base64.StdEncoding.EncodeToString([]byte(body)), "base64"
}

func decodeBody(text, encoding string) (string, error) {
	if encoding != "base64" {
		return text, nil
	}
	body, err := base64.StdEncoding.DecodeString(text)
	return string(body), err
}
