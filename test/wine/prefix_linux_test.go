//go:build wine

// Package wine runs the Windows program under Wine, with a stand-in for chrome.exe. `make wine` runs it.
package wine

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	feedwrightExe  = `C:\软件 (x64)\feedwright.exe`
	chromeExe      = `C:\Program Files\Google\Chrome\Application\chrome.exe`
	closeWindowExe = `C:\closewindow.exe`
)

// prefix is the Windows installation that the tests share. Each run makes a new one.
var prefix string

func TestMain(m *testing.M) {
	status, err := withPrefix(m.Run)
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

func withPrefix(run func() int) (status int, err error) {
	if prefix, err = os.MkdirTemp("", "feedwright-wine-"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(prefix)
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
	defer cancel()
	defer func() {
		_ = inPrefix(context.Background(), "wineserver", "--kill").Run() // ends this prefix's programs, and no others
		_ = inPrefix(context.Background(), "wineserver", "--wait").Run()
	}()
	for _, step := range []*exec.Cmd{
		build(ctx, feedwrightExe, "-overlay=testdata/overlay.json", "-ldflags=-s -checklinkname=0", "../../cmd/feedwright"),
		build(ctx, chromeExe, "./standin"),
		build(ctx, closeWindowExe, "./closewindow"),
		inPrefix(ctx, "wineserver", "--persistent=60"), // it stays between two programs, and leaves by itself if the tests are killed
		inPrefix(ctx, "wine", "wineboot", "--init"),
		inPrefix(ctx, "wine", "winecfg", "-v", "win10"),
		exec.CommandContext(ctx, "x86_64-w64-mingw32-gcc", "-shared", "-o", onLinux(`C:\windows\system32\bcryptprimitives.dll`), "testdata/bcryptprimitives.c"),
	} {
		if err := prepare(step); err != nil {
			return 0, err
		}
	}
	return run(), nil
}

// prepare gives a step a file for its output, since Wine's services would keep a pipe open.
func prepare(step *exec.Cmd) error {
	output, err := os.CreateTemp(prefix, "output")
	if err != nil {
		return err
	}
	defer output.Close()
	step.Stdout, step.Stderr = output, output
	if err := step.Run(); err != nil {
		said, _ := os.ReadFile(output.Name())
		return fmt.Errorf("%s: %w\n%s", step, err, said)
	}
	return nil
}

func build(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-o", onLinux(program)}, args...)...)
	cmd.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	return cmd
}

// inPrefix returns a command that has none of the developer's settings, and no display.
func inPrefix(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + prefix, "TMPDIR=" + prefix, "WINEPREFIX=" + prefix, "WINEARCH=win64", "WINEDEBUG=-all",
		"LANG=C.UTF-8", // Wine writes file names in this encoding
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe=", // no downloads, menus or debugger
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// onLinux returns the real path of a file on drive C.
func onLinux(path string) string {
	return filepath.Join(prefix, "drive_c", strings.ReplaceAll(strings.TrimPrefix(path, "C:"), `\`, "/"))
}
