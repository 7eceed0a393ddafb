package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

var client = &http.Client{
	// A connection that has gone stale fails a POST in a way that cannot be told from a lost answer.
	Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	// A redirect would turn the POST into a GET that succeeds, or carry a result to another host.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post returns the start of the answer, also with the error that a status other than 2xx is.
func post(ctx context.Context, address string, header http.Header, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	request.Header.Set("User-Agent", "Feedwright")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status stands; whoever needs the rest misses it
	switch status := response.StatusCode; status / 100 {
	case 2:
		return answer, nil
	case 3:
		return nil, &Failure{Reason: fmt.Sprintf("HTTP %d: redirects are not followed, so give the channel the final URL", status)}
	default:
		return answer, &Failure{
			Reason: fmt.Sprintf("HTTP %d %s %s", status, http.StatusText(status), answer),
			Wait:   retryAfter(response.Header.Get("Retry-After")),
			Final:  status == http.StatusGone || status == http.StatusRequestEntityTooLarge,
		}
	}
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}

type object = map[string]any

func jsonHeader() http.Header {
	return http.Header{"Content-Type": {"application/json; charset=utf-8"}}
}

// encode leaves < and & as they are: escaped, they would take six bytes of a service's limit.
func encode(value any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return b.Bytes(), err
}

// encodedSize is what a text adds to a JSON body.
func encodedSize(text string) int {
	encoded, _ := encode(text) // a string always encodes
	return len(encoded)
}

func postJSON(ctx context.Context, address string, body object) ([]byte, error) {
	encoded, err := encode(body)
	if err != nil {
		return nil, err
	}
	return post(ctx, address, jsonHeader(), encoded)
}

func sign(key string, message ...[]byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	for _, piece := range message {
		mac.Write(piece)
	}
	return mac.Sum(nil)
}
