// Package chrome finds, starts and ends browser processes, and dials running ones.
package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Find returns the browser to start: the one named, or else the first that is installed.
func Find(named string, headed bool) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		switch {
		case err != nil:
			return "", fmt.Errorf("cannot use the browser %q: %w. Change the setting browser to the program of Chrome, Chromium or Edge, or clear it", named, errors.Unwrap(err))
		case headed && isHeadlessShell(path):
			return "", fmt.Errorf("%s cannot show a window. Change the setting browser to a full Chrome, Chromium or Edge", path)
		}
		return filepath.Abs(path)
	}
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if headed && isHeadlessShell(candidate) {
			continue
		}
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("found no Chrome, Chromium or Edge. %s, or name yours in the setting browser", installAdvice(runtime.GOOS))
}

// RunsPAC reports whether the browser at path follows a PAC file. The headless shell ignores one, and connects directly.
func RunsPAC(path string) bool { return !isHeadlessShell(path) }

func isHeadlessShell(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.Contains(name, "headless-shell") || strings.Contains(name, "headless_shell")
}

// candidates puts the headless shell first: it does the same work with less CPU.
func candidates(goos string, getenv func(string) string) []string {
	names := []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell"}
	switch goos {
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if folder := getenv(variable); folder != "" {
					names = append(names, folder+`\`+program)
				}
			}
		}
		return append(names, "chrome", "msedge")
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			bundle := "/Applications/" + app + ".app/Contents/MacOS/" + app
			names = append(names, bundle, getenv("HOME")+bundle)
		}
		return append(names, "chromium")
	default:
		return append(names, "chromium", "google-chrome-stable", "google-chrome", "chromium-browser", "chrome",
			"microsoft-edge-stable", "microsoft-edge", "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium")
	}
}

func installAdvice(goos string) string {
	switch goos {
	case "windows":
		return "Install one (winget install Google.Chrome)"
	case "darwin":
		return "Install one (brew install --cask google-chrome)"
	default:
		return "Install one (Debian: sudo apt-get install chromium chromium-headless-shell; Fedora: sudo dnf install chromium)"
	}
}
