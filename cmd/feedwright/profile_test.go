package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/profiles"
)

func TestProfileSetChangesOnlyWhatIsGiven(t *testing.T) {
	w := setup(t)
	set := w.run(exitOK, "profile", "set", "店", "--locale", "zh_CN", "--viewport", "800x600", "--stealth", "--proxy", "http://li:hunter2@127.0.0.1:9")
	w.run(exitRefused, "profile", "set", "店", "--locale", "ja", "--timezone", "Beijing").stderr.has(t, "Asia/Shanghai")
	w.run(exitOK, "profile", "set", "店", "--viewport=", "--timezone", "Asia/Shanghai")
	shown := w.run(exitOK, "profile", "show", "店", "--json")
	expect(t, "the settings", decoded[logins.Profile](shown).Settings,
		profiles.Settings{Locale: "zh-CN", Timezone: "Asia/Shanghai", Stealth: true, Proxy: "http://li:xxxxx@127.0.0.1:9"})
	for _, c := range []*command{set, shown, w.run(exitOK, "profile", "list", "--json")} {
		expect(t, "the password shown", strings.Contains(c.stdout.String(), "hunter2"), false)
	}

	w.run(exitOK, "__complete", "run", "--home", w.path("home"), "--profile", "").stdout.has(t, "店")
	w.run(exitRefused, "profile", "remove", "店").stderr.has(t, "--yes")
	w.run(exitOK, "profile", "remove", "店", "--yes")
	expect(t, "the list", w.run(exitOK, "profile", "list", "--json").stdout.String(), "[]\n")
}

const (
	goodCookie      = "shop.example\tFALSE\t/\tFALSE\t0\tsid\ts3cret\n"
	unusableCookies = "shop.example\tFALSE\t/\tFALSE\t86400\told\ts3cret\nshop.example\tFALSE\t/\tFALSE\t0\t__Secure-a\ts3cret\n"
)

func TestProfileImportReportsEachCookieItSkips(t *testing.T) {
	w := setup(t)
	w.run(exitRefused, "profile", "import", "shop", w.write("bad.txt", unusableCookies)).stderr.has(t, "nothing was imported", `"old"`, `"__Secure-a"`)
	w.run(exitRefused, "profile", "show", "shop")

	imported := w.run(exitOK, "profile", "import", "shop", w.write("mixed.txt", goodCookie+unusableCookies))
	imported.stderr.has(t, `"old" of shop.example expired on 1970-01-02`, `"__Secure-a" of shop.example is rejected by Chrome`)
	shown := w.run(exitOK, "profile", "show", "shop")
	shown.stdout.has(t, "sid")
	expect(t, "a value shown", strings.Contains(imported.stderr.String()+shown.stdout.String(), "s3cret"), false)

	w.run(exitOK, "profile", "export", "shop", "--out", w.path("cookies.txt"))
	expect(t, "the export", w.read(w.path("cookies.txt")), "# Netscape HTTP Cookie File\n"+goodCookie)
	if info, err := os.Stat(w.path("cookies.txt")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the export: %v, %v", info, err)
	}
}

func TestProfileImportWithoutABrowserSaysThatItCouldNotCheck(t *testing.T) {
	w := setup(t)
	for _, w.stdin = range []string{"Cookie: a=1; b=1", "b=2"} {
		w.run(exitOK, "profile", "import", "shop", "-", "--domain", ".shop.example", "--browser", w.path("none")).stderr.has(t, "could not check")
	}
	expect(t, "the header", w.run(exitOK, "profile", "export", "shop", "--format", "header", "--domain", "www.shop.example").stdout.String(), "a=1; b=2\n")
}

func TestProfileLoginWithoutADisplayNamesTheAlternatives(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems always have a display")
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	w := &workspace{t: t, dir: t.TempDir()}
	w.run(exitMachine, "profile", "login", "shop", w.site(200, "")).stderr.has(t, "profile import shop FILE", "--cdp-url")
	w.run(exitRefused, "profile", "show", "shop")
}
