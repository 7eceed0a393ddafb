package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/pkg/browser"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/internal/console"
)

// serveInWindow serves for someone who never opens a terminal. Its window closes with the process, so an error waits to be read.
func serveInWindow(ctx context.Context, keyboard io.Reader, window io.Writer, flags ...string) int {
	fmt.Fprint(window, "Feedwright runs for as long as this window is open. Each double click on the program opens its console in your browser.\n",
		"此窗口开着，Feedwright 就在运行。每次双击程序，都会在浏览器中打开控制台。\n\n")
	status := execute(ctx, append([]string{"serve"}, flags...), keyboard, window, window)
	if status != int(exitOK) && ctx.Err() == nil {
		fmt.Fprint(window, "\nPress Enter to close. 按回车键关闭。")
		_, _ = bufio.NewReader(keyboard).ReadString('\n')
	}
	return status
}

// localURL reaches, from this machine, a server that listens on address.
func localURL(address string) string {
	if host, port, _ := net.SplitHostPort(address); host == "" || net.ParseIP(host).IsUnspecified() {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + address
}

func openConsole(address, token string, log *slog.Logger) {
	if err := browser.OpenURL(localURL(address) + console.SignInPath(token)); err != nil {
		log.Warn("no browser opened: follow the link yourself", "error", err)
	}
}

// openRunning opens the console of a service that already has the address, if one answers there. It is not sent the token.
func openRunning(ctx context.Context, cfg config.Config, log *slog.Logger) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	probe, err := http.NewRequestWithContext(ctx, http.MethodGet, localURL(cfg.Listen)+"/static/console.js", nil)
	if err != nil {
		return false
	}
	probe.Close = true
	answer, err := http.DefaultClient.Do(probe)
	if err != nil || answer.Body.Close() != nil || answer.StatusCode != http.StatusOK {
		return false
	}
	token, err := apiToken(cfg, log)
	if err != nil {
		return false
	}
	log.Info("Feedwright is already running: opening its console", "url", localURL(cfg.Listen))
	openConsole(cfg.Listen, token, log)
	return true
}

// ownPaths are the whole paths with which another program starts this one on the same data.
func ownPaths(cfg config.Config) (program, home string, err error) {
	program, programErr := os.Executable()
	home, homeErr := filepath.Abs(cfg.Home)
	return program, home, cmp.Or(programErr, homeErr)
}
