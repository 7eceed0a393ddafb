package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/channels"
)

// hook records the bodies that it is sent, one a line, and answers with status.
func (w *workspace) hook(status int) (url string, bodies *output) {
	bodies = &output{}
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = bodies.Write(append(body, '\n'))
		rw.WriteHeader(status)
	}))
	w.t.Cleanup(server.Close)
	return server.URL, bodies
}

func TestChannelsKeepTheirSecrets(t *testing.T) {
	w := setup(t)
	url, _ := w.hook(http.StatusForbidden)
	add := []string{"notify", "add", "ops", "--kind", "webhook", "--url", url + "/in/t0ken-in-path", "--secret", "signing-secret", "--json"}
	added := w.run(exitOK, add...)
	expect(t, "the id", decoded[channels.Channel](added).ID, "ops")
	again, tested, listed := w.run(exitRefused, add...), w.run(exitFailed, "notify", "test", "ops"), w.run(exitOK, "notify", "list")
	again.stderr.has(t, "already")
	tested.stderr.has(t, "HTTP 403")
	listed.stdout.has(t, "ops", url+"/***")
	for _, text := range []string{added.stdout.String(), again.stdout.String(), tested.stderr.String(), listed.stdout.String(), w.read(w.path("home/feedwright.db"))} {
		if strings.Contains(text, "t0ken") || strings.Contains(text, "signing-secret") {
			t.Errorf("a secret is in %.200q", text)
		}
	}
	w.run(exitRefused, "notify", "add", "x", "--kind", "webhook", "--url", url, "--script", "Missing").stderr.has(t, "Missing")
	w.run(exitOK, "notify", "remove", "ops")
	w.run(exitRefused, "notify", "test", "ops").stderr.has(t, "feedwright notify list")
}

func TestRunAndBatchNotifyWhenAsked(t *testing.T) {
	w := setup(t)
	good, bodies := w.hook(http.StatusOK)
	down, _ := w.hook(http.StatusBadGateway)
	w.run(exitOK, "notify", "add", "good", "--kind", "webhook", "--url", good)
	w.run(exitOK, "notify", "add", "down", "--kind", "webhook", "--url", down)
	file := w.script(w.site(http.StatusOK, "<p>"),
		`({input}) => { if (input.id === 'bad') throw new Error('no'); return {files: [{name: 'r.md', content: '# r'}]}; }`,
		`@sellerfeeds-tool {"name":"t","inputSchema":{"type":"object","properties":{"id":{"type":"string"}}}}`)
	out := w.path("out")

	w.run(exitOK, "run", file, "--out", out)
	w.run(exitOK, "run", file, "--out", out, "--notify").stderr.has(t, "the channel down is not notified yet: HTTP 502")
	w.run(exitFailed, "batch", file, w.write("ids.txt", "a\nbad\nb\n"), "--field", "id", "--out", out, "--notify")
	expect(t, "the number of messages", strings.Count(bodies.String(), "\n"), 2)
	bodies.has(t, `"content":"# r"`, "2 of 3 rows succeeded", "failed with script_error: 1")
	if strings.Contains(bodies.String(), `"path"`) {
		t.Errorf("a local path was sent: %s", bodies)
	}
	expect(t, "the number left to retry", len(decoded[[]channels.Delivery](w.run(exitOK, "notify", "log", "down", "--state", "pending", "--json"))), 2)
}
