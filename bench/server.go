package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/feedwright/feedwright/internal/task"
)

const token = "benchmark-token-0123456789"

// server is a running `feedwright serve`.
type server struct {
	cmd    *exec.Cmd
	url    string
	client *http.Client
}

func (l *lab) install(ctx context.Context, file string, flags ...string) error {
	path, _ := filepath.Abs(file) // open has already read from this folder
	if output, err := l.command(ctx, append([]string{"script", "install", path, "--yes"}, flags...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("install %s: %w\n%s", file, err, output)
	}
	return nil
}

func (l *lab) serve(ctx context.Context, flags ...string) (*server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	s := &server{url: "http://" + address, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}}
	s.cmd = l.command(ctx, append(append([]string{"serve", "--listen", address}, l.browserFlags()...), flags...)...)
	s.cmd.Env = append(s.cmd.Env, "FEEDWRIGHT_TOKEN="+token)
	if err := errors.Join(listener.Close(), s.cmd.Start()); err != nil {
		return nil, err
	}
	for range 300 {
		if _, err = s.request(ctx, http.MethodGet, "/readyz", "", nil); err == nil {
			return s, nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return nil, errors.Join(err, s.stop())
}

func (s *server) stop() error { return errors.Join(s.cmd.Cancel(), s.cmd.Wait()) }

func (s *server) request(ctx context.Context, method, path, key string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Idempotency-Key": {key}}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		return nil, fmt.Errorf("%s %s: %s %s", method, path, response.Status, answer)
	}
	return answer, err
}

func (s *server) report(ctx context.Context, method, path, key string, body []byte) (report task.Report, err error) {
	answer, err := s.request(ctx, method, path, key, body)
	if err != nil {
		return report, err
	}
	err = json.Unmarshal(answer, &report)
	return report, err
}

func (s *server) submit(ctx context.Context, script, productID, key string) (string, error) {
	body := fmt.Appendf(nil, `{"script":%q,"input":{"productId":%q}}`, script, productID)
	report, err := s.report(ctx, http.MethodPost, "/api/v1/tasks", key, body)
	return report.TaskID, err
}

func (s *server) await(ctx context.Context, id string) (task.Report, error) {
	for {
		if report, err := s.report(ctx, http.MethodGet, "/api/v1/tasks/"+id+"?wait=30s", "", nil); err != nil || report.Status.Ended() {
			return report, err
		}
	}
}
