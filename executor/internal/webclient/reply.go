package webclient

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/net/html/charset"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/charmap"

	"github.com/feedwright/feedwright/script"
)

const (
	acceptEncoding = "gzip, deflate, br, zstd"
	largeReply     = 2 << 20
)

// Reply is the last response of a chain, read to its end.
type Reply struct {
	URL        string
	Redirected bool
	Status     int
	StatusText string
	Header     http.Header
	Body       []byte
}

// Fetch sends one request, and reads its reply to the end.
func Fetch(network http.RoundTripper, request *http.Request) (*Reply, error) {
	response, err := network.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	return read(response, request.URL.String(), false, nil)
}

func read(response *http.Response, url string, redirected bool, awaitRoom func()) (*Reply, error) {
	defer response.Body.Close()
	host := response.Request.Host
	tooLarge := fmt.Errorf("the reply from %s is larger than the limit of %d MiB: ask for less at a time", host, script.MaxResultSize>>20)
	if response.ContentLength > script.MaxResultSize && response.Request.Method != http.MethodHead {
		return nil, tooLarge
	}
	body, err := unpack(response, awaitRoom)
	if err != nil {
		return nil, fmt.Errorf("cannot read the reply from %s to its end: %w", host, err)
	}
	if len(body) > script.MaxResultSize {
		return nil, tooLarge
	}
	_, statusText, _ := strings.Cut(response.Status, " ")
	return &Reply{URL: url, Redirected: redirected, Status: response.StatusCode, StatusText: statusText, Header: response.Header, Body: body}, nil
}

// unpack reads one byte past the limit at most.
func unpack(response *http.Response, awaitRoom func()) ([]byte, error) {
	packed := bufio.NewReader(response.Body)
	if _, err := packed.Peek(1); errors.Is(err, io.EOF) {
		return nil, nil // HEAD and 304 name an encoding too
	}
	var body io.Reader = packed
	codings := strings.Split(strings.Join(response.Header.Values("Content-Encoding"), ","), ",")
	if len(codings) > 4 {
		return nil, errors.New("it is compressed more than four times over")
	}
	for _, coding := range slices.Backward(codings) {
		decoded, err := decoder(strings.ToLower(strings.TrimSpace(coding)), body)
		if err != nil {
			return nil, err
		}
		defer decoded.Close()
		body = decoded
	}
	start, err := io.ReadAll(io.LimitReader(body, largeReply))
	if err != nil || len(start) < largeReply {
		return start, err
	}
	if awaitRoom != nil {
		awaitRoom()
	}
	return io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(start), body), script.MaxResultSize+1))
}

func decoder(coding string, r io.Reader) (io.ReadCloser, error) {
	switch coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(r)
	case "deflate":
		// Browsers take it with or without the zlib header that it should have.
		buffered := bufio.NewReader(r)
		if start, _ := buffered.Peek(1); len(start) == 1 && start[0]&0x0f != 8 {
			return flate.NewReader(buffered), nil
		}
		return zlib.NewReader(buffered)
	case "br":
		return io.NopCloser(brotli.NewReader(r)), nil
	case "zstd":
		d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20))
		if err != nil {
			return nil, err
		}
		return d.IOReadCloser(), nil
	default:
		return io.NopCloser(r), nil // servers write "utf-8" and "none" here
	}
}

// Charset names the body's encoding: by its byte-order mark, its header or, in HTML, its <meta>; else UTF-8.
func (r *Reply) Charset() string {
	contentType := r.Header.Get("Content-Type")
	encoding, name, certain := charset.DetermineEncoding(r.Body, contentType)
	if name == "replacement" { // stands for encodings that no browser decodes, such as hz-gb-2312
		return "utf-8"
	}
	// The library returns this very value only as its default, for a page that names no encoding.
	if !certain && (encoding == charmap.Windows1252 || !strings.Contains(contentType, "html")) {
		return "utf-8"
	}
	return name
}

// ReadableHeaders returns the headers that a script may see, one character a byte.
func (r *Reply) ReadableHeaders() [][2]string {
	headers := [][2]string{}
	for name, values := range r.Header {
		if strings.HasPrefix(name, "Set-Cookie") || !httpguts.ValidHeaderFieldName(name) {
			continue
		}
		for _, value := range values {
			text, _ := charmap.ISO8859_1.NewDecoder().String(value) // every byte is a character
			headers = append(headers, [2]string{name, text})
		}
	}
	return headers
}
