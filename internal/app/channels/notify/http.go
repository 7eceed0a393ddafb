package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"net/http"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/retryafter"
)

var client = &http.Client{
	// A connection that has gone stale fails a POST in a way that cannot be told from a lost answer.
	Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	// A redirect would turn the POST into a GET that succeeds, or carry a result to another host.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post returns the start of the answer, also with the error that a status other than 2xx is.
func post(ctx context.Context, address string, header http.Header, body io.Reader, size int) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return nil, err
	}
	request.Header, request.ContentLength = header, int64(size)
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
			Wait:   retryafter.Parse(response.Header.Get("Retry-After")),
			Final:  status == http.StatusGone || status == http.StatusRequestEntityTooLarge,
		}
	}
}

type object = map[string]any

func jsonHeader() http.Header {
	return http.Header{"Content-Type": {"application/json; charset=utf-8"}}
}

// encodedSize is what a text adds to a JSON body.
func encodedSize(text string) int { return len(plainjson.Quote(text)) }

func postJSON(ctx context.Context, address string, body object) ([]byte, error) {
	encoded, err := plainjson.Marshal(body)
	if err != nil {
		return nil, err
	}
	return post(ctx, address, jsonHeader(), bytes.NewReader(encoded), len(encoded))
}

// signer returns an HMAC that has been given the start of its message.
func signer(key, start string) hash.Hash {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(start))
	return mac
}
