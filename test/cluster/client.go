package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// Input tells the site's script what to do. A task that succeeds returns Name as its data.
type Input struct {
	Name   string `json:"name"`
	WaitMs int    `json:"waitMs"`
	// Held makes it wait for [Site.Release], and Blocked makes it fail as if it were signed out.
	Held    bool   `json:"held"`
	Blocked bool   `json:"blocked"`
	Profile string `json:"-"`
}

// Report is part of a task's report.
type Report struct {
	TaskID, Status, Data string
	Error                struct{ Code string }
}

// Verdict is the error's code, or else the status.
func (r Report) Verdict() string {
	if r.Error.Code != "" {
		return r.Error.Code
	}
	return r.Status
}

type client struct {
	url, token string
	http       *http.Client
}

func newClient() *client {
	return &client{token: rand.Text(), http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}}
}

func (c *client) send(ctx context.Context, method, path, key string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}, "Idempotency-Key": {key}}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

// Send sends body, unless it is nil, with an idempotency key. While the answer is 503 it asks again.
func (c *Cluster) Send(ctx context.Context, method, path, key string, body any) (answer []byte, err error) {
	var encoded []byte
	if body != nil {
		if encoded, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	status := 0
	late := Until(ctx, func() bool {
		status, answer, err = c.client.send(ctx, method, path, key, encoded)
		return status != http.StatusServiceUnavailable
	})
	if err != nil || status >= 300 {
		return nil, errors.Join(fmt.Errorf("%s %s: %d %s", method, path, status, answer), err, late)
	}
	return answer, nil
}

// Call is [Cluster.Send] with a new key, and decodes the answer.
func (c *Cluster) Call(ctx context.Context, method, path string, body, into any) error {
	answer, err := c.Send(ctx, method, path, rand.Text(), body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, into)
}

// Submit queues a task, and returns its id.
func (c *Cluster) Submit(ctx context.Context, input Input) (string, error) {
	var report Report
	err := c.Call(ctx, http.MethodPost, "/api/v1/tasks", map[string]any{"script": Probe, "input": input, "profile": input.Profile}, &report)
	return report.TaskID, err
}

// Await returns a task's report once it has ended.
func (c *Cluster) Await(ctx context.Context, id string) (Report, error) {
	for {
		var report Report
		err := c.Call(ctx, http.MethodGet, "/api/v1/tasks/"+id+"?wait=30s", nil, &report)
		if err != nil || report.Status != "queued" && report.Status != "running" {
			return report, err
		}
	}
}
