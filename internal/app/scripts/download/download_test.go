package download_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/scripts/download"
)

func TestGet(t *testing.T) {
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request went out unencrypted") }))
	defer plain.Close()
	routes := http.NewServeMux()
	routes.HandleFunc("/code", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "code") })
	routes.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "code!") })
	routes.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "4")
		io.WriteString(w, "co")
	})
	for path, to := range map[string]string{"/moved": "/code", "/loop": "/loop", "/downgrade": plain.URL} {
		routes.Handle(path, http.RedirectHandler(to, http.StatusFound))
	}
	server := httptest.NewUnstartedServer(routes)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	client := download.Client{Insecure: true, HostMap: map[string]string{"cdn.example": server.Listener.Addr().String()}}
	if body, err := client.Get(t.Context(), "https://cdn.example/moved", 4); string(body) != "code" || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
	for address, want := range map[string]string{
		plain.URL:                                  "not an HTTPS address",
		"https://cdn.example/downgrade":            "which is not HTTPS",
		"https://cdn.example/loop":                 "in a loop",
		"https://cdn.example/large":                "larger than the limit",
		"https://cdn.example/cut":                  "unexpected EOF",
		"https://li:hunter2@cdn.example/elsewhere": "HTTP 404",
	} {
		_, err := client.Get(t.Context(), address, 4)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v, want %q and no password", address, err, want)
		}
	}
	if _, err := (download.Client{}).Get(t.Context(), server.URL+"/code", 4); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("an unknown certificate gave %v", err)
	}
}
