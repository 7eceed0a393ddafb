package executor_test

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

// startDisplay gives the test a screen that nobody sees.
func startDisplay(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		return
	}
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
}

func cookieValues(state profiles.State) map[string]string {
	values := map[string]string{}
	for _, cookie := range state.Cookies {
		values[cookie.Name] = cookie.Value
	}
	return values
}

func TestVisit(t *testing.T) {
	startDisplay(t)
	ex, err := executor.New(executor.Config{Headed: true}) // not FEEDWRIGHT_BROWSER, which may have no windows
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ex.Close() })

	t.Run("a sign-in pop-up is saved while the window is open", func(t *testing.T) {
		provider := newSite(t, routes{"/": `<script>
			const done = () => { document.documentElement.append(document.createElement('iframe')); localStorage.account = 'li'; opener.postMessage('token', '*'); close(); };
			setInterval(() => navigator.userAgent === 'Watch/1' && done(), 50);
		</script>`})
		shop := newSite(t, routes{"/": `<script>
			onmessage = ({ data }) => { document.cookie = 'sid=' + data; document.cookie = 'old=; max-age=0'; localStorage.user = localStorage.seed + '!'; };
			open('` + provider.URL + `', 'sign-in', 'popup');
		</script>`})
		profile := profiles.New("shop", profiles.State{
			Cookies: []profiles.Cookie{{Name: "old", Value: "1", Domain: "127.0.0.1", Path: "/"}},
			Storage: map[string]map[string]string{shop.URL: {"seed": "李"}},
		})
		profile.Settings.UserAgent = "Watch/1"
		ctx, end := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		go func() { ended <- ex.Visit(ctx, profile, shop.URL) }()

		want := map[string]map[string]string{shop.URL: {"seed": "李", "user": "李!"}, provider.URL: {"account": "li"}}
		eventually(t, "the login is saved", func() bool {
			state, _ := profile.Store.Load(t.Context())
			return len(ended) > 0 || cmp.Equal(state.Storage, want) && cmp.Equal(cookieValues(state), map[string]string{"sid": "token"})
		})
		if len(ended) > 0 {
			t.Fatalf("the visit ended by itself: %v", <-ended)
		}
		end()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})

	t.Run("closing the window ends it and loses nothing", func(t *testing.T) {
		last := newSite(t, routes{"/": `<script>document.cookie = 'sid=last'; localStorage.step = 2; setInterval(close, 50);</script>`})
		first := newSite(t, routes{"/": `<script>
			const leave = () => { localStorage.step = 1; location.replace('` + last.URL + `'); };
			const wait = () => history.length === 1 ? leave() : setTimeout(wait, 20); // only then may a page close its window
			wait();
		</script>`})
		profile := profiles.New("shop", profiles.State{})
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		if err := errors.Join(ex.Visit(ctx, profile, first.URL), ctx.Err()); err != nil {
			t.Fatal(err)
		}
		state, _ := profile.Store.Load(t.Context())
		want := map[string]map[string]string{first.URL: {"step": "1"}, last.URL: {"step": "2"}}
		if !cmp.Equal(state.Storage, want) || cookieValues(state)["sid"] != "last" {
			t.Errorf("stored: %+v", state)
		}
	})

	t.Run("a page that does not load", func(t *testing.T) {
		gone := newSite(t, nil)
		gone.Close()
		_ = wantFailure(t, ex.Visit(t.Context(), profiles.New("shop", profiles.State{}), gone.URL), script.CodeNetworkError, "nothing listens")
	})
}

func TestVisitNeedsAWindow(t *testing.T) {
	t.Parallel()
	if err := shared.Visit(t.Context(), profiles.New("shop", profiles.State{}), newSite(t, nil).URL); err == nil || !strings.Contains(err.Error(), "Headed") {
		t.Errorf("got %v", err)
	}
}

func TestRejectedCookies(t *testing.T) {
	t.Parallel()
	good := []profiles.Cookie{
		{Name: "empty", Domain: ".shop.example", Path: "/"},
		{Name: "__Host-sid", Value: "李", Domain: "shop.example", Path: "/", Secure: true, Expires: time.Now().AddDate(5, 0, 0).Unix()},
		{Name: "six", Value: "1", Domain: "[::1]", Path: "/"},
		{Name: "chips", Value: "1", Domain: "pay.example", Path: "/", Secure: true, Partition: profiles.Partition{TopLevelSite: "https://shop.example", CrossSite: true}},
	}
	bad := []profiles.Cookie{
		{Name: "__Secure-sid", Value: "1", Domain: "shop.example", Path: "/"},
		{Name: "long", Value: strings.Repeat("x", 4096), Domain: "shop.example", Path: "/"},
		{Name: "none", Value: "1", Domain: "shop.example", Path: "/", SameSite: "None"},
	}
	rejected, err := shared.RejectedCookies(t.Context(), slices.Concat(bad[:1], good, bad[1:]))
	if diff := cmp.Diff(bad, rejected); err != nil || diff != "" {
		t.Errorf("error %v; rejected (-want +got):\n%s", err, diff)
	}
}
