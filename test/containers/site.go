package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/internal/demoshop"
)

// site is the server or the shop, at the port that its container publishes.
type site struct {
	url    string
	header http.Header
	client *http.Client
}

func (s *site) send(ctx context.Context, method, path string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, body)
	if err != nil {
		return nil, err
	}
	request.Header = s.header.Clone()
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return answer, err
}

// call sends body to the API, unless it is nil, and decodes the answer.
func (s *site) call(ctx context.Context, method, path string, body, into any) error {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return err
		}
	}
	answer, err := s.send(ctx, method, "/api/v1"+path, &encoded)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, into)
}

func (s *site) submit(ctx context.Context, path string, form url.Values) error {
	_, err := s.send(ctx, http.MethodPost, path, strings.NewReader(form.Encode()))
	return err
}

var cartLine = regexp.MustCompile(`href="/product/(\w+)".*class="quantity">(\d+)`)

// cart returns the shop's quantity of each product, which tells how often a handler has run.
func (s *site) cart(ctx context.Context) (map[string]int, error) {
	if err := s.submit(ctx, "/login", url.Values{"username": {demoshop.Username}, "password": {demoshop.Password}}); err != nil {
		return nil, err
	}
	page, err := s.send(ctx, http.MethodGet, "/cart", nil)
	quantities := map[string]int{}
	for _, line := range cartLine.FindAllStringSubmatch(string(page), -1) {
		quantities[line[1]], _ = strconv.Atoi(line[2])
	}
	return quantities, err
}
