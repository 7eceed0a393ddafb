package executor_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
)

// These tests set variables, and so cannot be parallel.

// saying is a site, or a proxy that answers plain requests itself, whose every page is one word.
func saying(t *testing.T, word string) (address string) {
	t.Helper()
	return newSite(t, routes{"/": word, "/api": word}).Listener.Addr().String()
}

// wantRoute checks who answers a page and SellerFeeds.fetch.
func wantRoute(t *testing.T, ex *executor.Executor, url string, options executor.Options, word string) {
	t.Helper()
	probe{url: url, ex: ex, options: options, body: "return { data: [document.body.textContent, await (await SellerFeeds.fetch('/api')).text()] };"}.
		gives(t, fmt.Sprintf("[%q,%[1]q]", word))
}

func confinedTo(sites ...string) executor.Options {
	return executor.Options{Tap: &executor.Tap{Sites: sites}}
}

// onDesktop returns a function that writes KDE's proxy settings, which need no program to read.
func onDesktop(t *testing.T) (set func(settings string)) {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("XDG_CURRENT_DESKTOP", "KDE")
	t.Setenv("XDG_CONFIG_HOME", folder)
	return func(settings string) {
		if err := os.WriteFile(filepath.Join(folder, "kioslaverc"), []byte("[Proxy Settings]\n"+settings+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPagesAndFetchFollowTheProxyVariables(t *testing.T) {
	secure := unstartedSite(t, routes{"/": "tunnel", "/api": "tunnel"})
	secure.StartTLS()
	onDesktop(t)("ProxyType=0")
	t.Setenv("ALL_PROXY", "http://li:p%40ss@"+passwordProxy(t, reply(200, "proxy"), secure))
	staging := saying(t, "staging")
	ex := newExecutor(t, executor.Config{Insecure: true, HostMap: map[string]string{"mapped.shop.test": staging}})
	own := profiles.New("own", profiles.State{})
	own.Settings.Proxy = "http://" + saying(t, "profile")

	wantRoute(t, ex, "https://shop.test", executor.Options{}, "tunnel")
	wantRoute(t, ex, "http://mapped.shop.test", executor.Options{}, "staging")
	wantRoute(t, ex, "http://"+staging, executor.Options{}, "staging")
	wantRoute(t, ex, "http://shop.test", executor.Options{Profile: own}, "profile")
	wantRoute(t, ex, "http://mapped.shop.test", executor.Options{Profile: own}, "staging")
	wantRoute(t, ex, "https://shop.test", confinedTo("https://shop.test/*"), "tunnel")
	wantRoute(t, ex, "http://mapped.shop.test", confinedTo("*://*.shop.test/*"), "staging")
	if browser, _ := ex.Start(t.Context()); !strings.Contains(browser.Route, "through http://127.0.0.1:") || strings.Contains(browser.Route, "li:") {
		t.Errorf("the route is described as %q", browser.Route)
	}
}

func TestPagesAndFetchFollowTheSystemsProxyAsItChanges(t *testing.T) {
	set := onDesktop(t)
	t.Setenv("HTTP_PROXY", saying(t, "variable"))
	set("ProxyType=1\nhttpProxy=http://" + strings.Replace(saying(t, "system"), ":", " ", 1))
	ex := newExecutor(t, executor.Config{HostMap: map[string]string{"mapped.test": saying(t, "staging")}})
	wantRoute(t, ex, "http://shop.test", executor.Options{}, "system")
	wantRoute(t, ex, "http://mapped.test", executor.Options{}, "staging")

	set("ProxyType=0")
	eventually(t, "the change is noticed", func() bool {
		browser, _ := ex.Start(t.Context())
		return strings.Contains(browser.Route, "variables")
	})
	wantRoute(t, ex, "http://shop.test", executor.Options{}, "variable")
}

func TestPagesAndFetchFollowAPACFile(t *testing.T) {
	gone := newSite(t, nil)
	gone.Close()
	pac := newSite(t, routes{"/pac": fmt.Sprintf(`function FindProxyForURL(url, host) {
		return shExpMatch(host, '*.abroad.test') ? 'PROXY %s; PROXY %s' : 'PROXY %s'; } // 结束`, gone.Listener.Addr(), saying(t, "abroad"), saying(t, "home"))})
	onDesktop(t)("ProxyType=2\nProxy Config Script=" + pac.URL + "/pac?key=hunter2")
	config := executor.Config{HostMap: map[string]string{"mapped.test": saying(t, "staging")}}
	if strings.Contains(os.Getenv("FEEDWRIGHT_BROWSER"), "headless") {
		t.Setenv("FEEDWRIGHT_BROWSER", "")
	}
	ex := newExecutor(t, config)
	if browser, _ := ex.Start(t.Context()); strings.Contains(browser.RouteWarning, "headless shell") {
		t.Skip("only the headless shell is installed")
	} else if !strings.Contains(browser.Route, pac.URL+"/pac says") {
		t.Errorf("the route is described as %q", browser.Route)
	}
	wantRoute(t, ex, "http://www.abroad.test", executor.Options{}, "abroad")
	wantRoute(t, ex, "http://shop.test", executor.Options{}, "home")
	wantRoute(t, ex, "http://mapped.test", executor.Options{}, "staging")
	wantRoute(t, ex, "http://www.abroad.test", confinedTo("http://www.abroad.test/*"), "abroad")
}

func TestAPACFileThatCannotBeFollowedIsNamed(t *testing.T) {
	onDesktop(t)("ProxyType=2\nProxy Config Script=" + newSite(t, routes{"/pac": reply(http.StatusNotFound, "")}).URL + "/pac")
	for browser, want := range map[string]string{"chromium": "HTTP 404", "chromium-headless-shell": "headless shell"} {
		if _, err := exec.LookPath(browser); err != nil {
			continue
		}
		var notices []string
		_, err := newExecutor(t, executor.Config{Browser: browser, OnNotice: func(n string) { notices = append(notices, n) }}).Start(t.Context())
		if err != nil || !strings.Contains(strings.Join(notices, "\n"), want) {
			t.Errorf("%s: the notices are %q, and the error %v", browser, notices, err)
		}
	}
}

func TestFetchReachesAServerWithOnlyRSAKeyExchange(t *testing.T) {
	t.Parallel()
	s := unstartedSite(t, routes{"/": "old", "/api": "old"})
	s.TLS = &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}
	s.StartTLS()
	wantRoute(t, newExecutor(t, executor.Config{Insecure: true}), s.URL, executor.Options{}, "old")
}
