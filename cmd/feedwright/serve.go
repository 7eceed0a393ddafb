package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/examples"
	"github.com/feedwright/feedwright/internal/api"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/console"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/mcpserver"
)

// lastAnswers is how long requests get to finish once the service has drained.
const lastAnswers = 3 * time.Second

func newServeCommand(c *cli) *cobra.Command {
	var s server
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the service: the console, the queue, the REST API, MCP, schedules and notifications",
		Long: `Run the service. It prints a link that signs in to the console once; after that, sign in with
the token. Requests to the API need the header 'Authorization: Bearer TOKEN'. The token is
FEEDWRIGHT_TOKEN or, without that, the content of api.token in the data folder.
The first signal lets running tasks finish, and a second stops at once.`,
		Example: "  feedwright serve --open\n  feedwright serve --listen 0.0.0.0:8420 --concurrency 0   # tasks run in workers",
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.serve(cmd, s) },
	}
	cmd.Flags().BoolVar(&s.open, "open", false, "open the console in your browser, signed in")
	cmd.Flags().BoolVar(&s.demo, "demo", false, "also run the demo shop, and offer its example scripts in the console")
	config.AddFlags(cmd.Flags(), "listen", "public-url", "queue-limit")
	addServiceFlags(cmd)
	return cmd
}

// server is the HTTP side of serve.
type server struct {
	open, demo       bool
	settings         app.ServiceConfig
	console          console.Config
	listener         net.Listener
	token, publicURL string
}

func (c *cli) serve(cmd *cobra.Command, s server) error {
	ctx := cmd.Context()
	w, settings, err := c.serviceWiring(cmd)
	if err != nil {
		return err
	}
	s.settings = settings
	// First of all, so that a server that cannot be reached claims no task.
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", w.cfg.Listen); err != nil {
		if s.open && openRunning(ctx, w.cfg, settings.Log) {
			return nil
		}
		return refusal.Errorf("cannot serve HTTP (%w): stop what uses that address, or name another with --listen ADDRESS:PORT", err)
	}
	defer s.listener.Close()
	address, _ := s.listener.Addr().(*net.TCPAddr)
	if s.publicURL, err = publicURL(w.cfg.PublicURL, address); err != nil {
		return err
	}
	if !address.IP.IsLoopback() {
		settings.Log.Warn("listening beyond loopback, in plain HTTP: whoever has the token can run scripts with every login, so put a TLS proxy in front")
	}
	if s.console.MCPCommand, err = mcpCommand(w.cfg, cmd.Flags()); err != nil {
		return err
	}
	s.console.MCPBlanks = mcpBlanks(cmd.Flags())
	if s.console.Autostart, err = autostartEntry(w.cfg); err != nil {
		return err
	}
	if s.demo {
		shop, err := demoshop.Start(demoshop.Config{})
		if err != nil {
			return err
		}
		defer shop.Close()
		w.executor.HostMap, s.console.Examples = withShop(w.cfg, shop.Addr).HostMap, examples.FS
	}
	return c.wire(ctx, w, func(a *app.App) error {
		if s.token, err = apiToken(w.cfg, settings.Log); err != nil {
			return err
		}
		return s.run(ctx, a)
	})
}

// mux holds all that is served.
func (s server) mux(rest *api.API, tools *mcpserver.Server, pages *console.Console) *http.ServeMux {
	mux := http.NewServeMux()
	rest.Mount(mux)
	mux.Handle("/mcp", api.RequireToken(s.token, vault.MCPToken(s.token))(tools.Handler(s.publicURL)))
	pages.Mount(mux)
	return mux
}

// run answers until the service has drained.
func (s server) run(ctx context.Context, a *app.App) error {
	if err := a.Channels.SetPublicURL(ctx, s.publicURL); err != nil {
		return err
	}
	if err := a.Sessions.EndThoseOfOtherTokens(ctx, s.token); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	metrics := api.NewMetrics()
	s.settings.OnEnd = metrics.TaskEnded
	service, err := app.StartService(ctx, a, s.settings)
	if err != nil {
		return err
	}
	rest := api.New(api.Config{App: a, Token: s.token, Version: s.settings.Version, Ready: service.Ready, Metrics: metrics})
	tools := mcpserver.New(ctx, mcpserver.Config{App: a, Version: s.settings.Version, Log: s.settings.Log})
	defer tools.Close()
	s.console.App, s.console.Token, s.console.Version, s.console.PublicURL = a, s.token, s.settings.Version, s.publicURL
	pages := console.New(s.console)
	defer pages.Close()
	web := api.NewServer(s.mux(rest, tools, pages), s.settings.Log, metrics)
	var serving sync.WaitGroup
	defer serving.Wait()
	serving.Go(func() { stop(web.Serve(s.listener)) })
	s.settings.Log.Info("serving", "url", "http://"+s.listener.Addr().String(), "concurrency", s.settings.Concurrency)
	s.settings.Log.Info("this link signs in to the console, once", "link", s.publicURL+console.SignInPath(s.token))
	if s.open {
		go openConsole(s.listener.Addr().String(), s.token, s.settings.Log) // an opener may stay for as long as its browser
	}

	err = service.Wait()
	rest.EndWaits()
	tools.EndWaits()
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastAnswers)
	defer cancel()
	if web.Shutdown(leaving) != nil {
		_ = web.Close() // cuts off those who are left
	}
	return err
}

// apiToken logs where the token is, and never what it is.
func apiToken(cfg config.Config, log *slog.Logger) (string, error) {
	if token := strings.TrimSpace(cfg.Token); token != "" {
		log.Info("the API token is the setting token (FEEDWRIGHT_TOKEN)")
		return token, nil
	}
	if cfg.Home == "" {
		return "", refusal.New("there is no data folder in which to keep an API token: set FEEDWRIGHT_TOKEN, or --home")
	}
	file := filepath.Join(cfg.Home, "api.token")
	token, err := vault.EnsureSecret(file)
	if err != nil {
		return "", fmt.Errorf("the API token: %w", err)
	}
	log.Info("the API token is in a file", "file", file)
	return token, nil
}

// publicURL returns what links to this server begin with.
func publicURL(configured string, listening *net.TCPAddr) (string, error) {
	if configured != "" {
		u, err := url.Parse(configured)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || strings.ContainsAny(configured, "?#") {
			return "", refusal.New("public-url must be an address such as https://feedwright.example.com")
		}
		return strings.TrimRight(configured, "/"), nil
	}
	if !listening.IP.IsUnspecified() {
		return "http://" + listening.String(), nil
	}
	host, err := os.Hostname() // nobody can follow a link to 0.0.0.0
	return "http://" + net.JoinHostPort(host, strconv.Itoa(listening.Port)), err
}
