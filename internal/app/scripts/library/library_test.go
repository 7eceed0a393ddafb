package library_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/feedwright/feedwright/internal/app/scripts/download"
	"github.com/feedwright/feedwright/internal/app/scripts/library"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/script"
)

func requiring(t *testing.T, location string) *script.Script {
	t.Helper()
	s, err := script.Parse([]byte("// ==UserScript==\n// @name T\n// @match https://shop.example/*\n// @require " + location + "\n// ==/UserScript==\n"))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func pin(source string) string { return fmt.Sprintf("#sha256=%x", sha256.Sum256([]byte(source))) }

func TestLocalLibraries(t *testing.T) {
	dir := t.TempDir()
	below := filepath.Join(dir, "below")
	if err := os.Mkdir(below, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "lib.js"), []byte("one"), 0o600); err != nil {
		t.Fatal(err)
	}
	if sources, err := (library.Loader{}).Load(t.Context(), requiring(t, "lib.js"+pin("one")), dir); err != nil || string(sources[0]) != "one" {
		t.Errorf("got %q, %v", sources, err)
	}
	for _, c := range []struct {
		location, dir, want string
		severity            script.Severity
	}{
		{"lib.js" + pin("two"), dir, pin("one")[1:], script.SeverityError},
		{"absent.js", dir, "there is no absent.js", script.SeverityWarning},
		{"../lib.js", below, "in or below", script.SeverityWarning},
		{"lib.js", "", "only a script in a local file", script.SeverityWarning},
	} {
		s := requiring(t, c.location)
		if _, err := (library.Loader{}).Load(t.Context(), s, c.dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", c.location, err, c.want)
		}
		if problems := library.Check(s, c.dir); len(problems) != 1 || problems[0].Severity != c.severity || problems[0].Line != 4 {
			t.Errorf("%s: %v, want one %s at line 4", c.location, problems, c.severity)
		}
	}
}

func TestALibraryIsDownloadedOnceUnlessItsHashChanges(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "v", requests.Add(1))
	}))
	defer server.Close()
	loader := library.Loader{Client: download.Client{Insecure: true}, Cache: storetest.Open(t, store.Config{Home: t.TempDir()})}
	for _, step := range [][2]string{{"", "v1"}, {"", "v1"}, {pin("v1"), "v1"}, {pin("v2"), "v2"}} {
		sources, err := loader.Load(t.Context(), requiring(t, server.URL+"/lib.js"+step[0]), "")
		if err != nil || string(sources[0]) != step[1] {
			t.Fatalf("got %q, %v, want %s", sources, err, step[1])
		}
	}
	if problems := library.Check(requiring(t, server.URL+"/lib.js"+pin("other")), ""); problems != nil || requests.Load() != 2 {
		t.Errorf("Check found %v, and there were %d requests", problems, requests.Load())
	}
}
