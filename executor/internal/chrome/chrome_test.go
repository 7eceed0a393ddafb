package chrome

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestCandidates(t *testing.T) {
	t.Parallel()
	env := map[string]string{"ProgramFiles(x86)": `C:\PF86`, "LocalAppData": `C:\Users\李\Local`, "HOME": "/Users/li"}
	for goos, inOrder := range map[string][]string{
		"linux":   {"chromium-headless-shell", "chromium", "google-chrome", "microsoft-edge"},
		"darwin":  {"chrome-headless-shell", "/Users/li/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"},
		"windows": {"chrome-headless-shell", `C:\Users\李\Local\Google\Chrome\Application\chrome.exe`, `C:\PF86\Microsoft\Edge\Application\msedge.exe`},
	} {
		all := candidates(goos, func(name string) string { return env[name] })
		if slices.ContainsFunc(all, func(path string) bool { return strings.HasPrefix(path, `\`) }) {
			t.Errorf("%s: an unset variable was used: %q", goos, all)
		}
		if got := slices.DeleteFunc(all, func(path string) bool { return !slices.Contains(inOrder, path) }); !slices.Equal(got, inOrder) {
			t.Errorf("%s: got %q, want %q", goos, got, inOrder)
		}
	}
}

func TestSweepTakesOnlyWhatTheDeadLeft(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	living, err := newScratch(parent)
	must(err)
	defer living.remove()
	dead, err := newScratch(parent)
	must(err)
	must(dead.lock.Close())
	folder := func(name string, age time.Duration) string {
		path, then := filepath.Join(parent, name), time.Now().Add(-age)
		must(os.Mkdir(path, 0o700))
		must(os.Chtimes(path, then, then))
		return path
	}
	kept := map[string]bool{
		living.dir: true, dead.dir: false,
		folder(scratchPrefix+"1", 0):             true, // its owner may be about to lock it
		folder(scratchPrefix+"2", time.Hour):     false,
		folder(scratchPrefix+"notes", time.Hour): true,
	}

	sweep(parent)

	for path, want := range kept {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: kept should be %v", filepath.Base(path), want)
		}
	}
}
