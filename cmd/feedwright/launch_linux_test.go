package main

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"os"
	"regexp"
	"strings"
	"testing"
)

// TestADoubleClickOpensTheConsoleSignedIn stands in for the desktop's browser with a script that notes what it is to open.
func TestADoubleClickOpensTheConsoleSignedIn(t *testing.T) {
	w := &workspace{t: t, dir: t.TempDir()}
	opened := w.write("opened", "")
	if err := os.Chmod(w.write("xdg-open", "#!/bin/sh\necho \"$1\" >> '"+opened+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", w.dir+":"+os.Getenv("PATH"))
	click := func(ctx context.Context, window *output, listen string) int {
		return serveInWindow(ctx, strings.NewReader("\n"), window, "--open", "--home", w.path("home"), "--listen", listen, "--concurrency", "0", "--demo")
	}
	running, closeWindow := context.WithCancel(t.Context())
	var first, second, third output
	ended := make(chan int)
	go func() { ended <- click(running, &first, "127.0.0.1:0") }()
	defer func() {
		closeWindow()
		expect(t, "the first one's status", <-ended, 0)
	}()
	first.await(t, "/sign-in/")
	address := regexp.MustCompile(`url=http://(\S+)`).FindStringSubmatch(first.String())[1]
	expect(t, "the status of a second click", click(t.Context(), &second, address), 0)
	eventually(t, func() bool { return len(strings.Fields(w.read(opened))) == 2 })

	links := append(strings.Fields(w.read(opened)), regexp.MustCompile(`link=(\S+)`).FindStringSubmatch(first.String())[1])
	expect(t, "the number of links", len(links), 3)
	for _, link := range links {
		expect(t, "the first use of "+link, followLink(t, link), http.StatusOK)
		expect(t, "the second use of "+link, followLink(t, link), http.StatusUnauthorized)
	}

	otherProgram := strings.TrimPrefix(w.site(http.StatusNotFound, ""), "http://")
	expect(t, "the status on a taken port", click(t.Context(), &third, otherProgram), int(exitRefused))
	third.has(t, "cannot serve HTTP", "Press Enter")
}

func followLink(t *testing.T, link string) (status int) {
	jar, _ := cookiejar.New(nil)
	client := http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
	res, err := client.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	return res.StatusCode
}
