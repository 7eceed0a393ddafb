package executor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/feedwright/feedwright/executor/internal/chrome"
	"github.com/feedwright/feedwright/internal/kit/sysproxy"
)

// machineNetwork is the route of identities that have no proxy of their own. It is fixed for a browser's life.
type machineNetwork struct {
	// settings are as they were read. When the machine's differ, the browser is replaced.
	settings sysproxy.Settings
	pages    route
	fetch    *sysproxy.Route
	// pac, if set, decides. A browser that we start finds it at pacURL.
	pac     *sysproxy.PAC
	pacURL  string
	stopPAC func()
	// pacErr says why the PAC file that the settings name is not used.
	pacErr error
}

var errShellRunsNoPAC = errors.New("the system's PAC file is not used, since the headless shell cannot run one: install the full Chrome, Chromium or Edge, and name no shell in the setting browser")

// planNetwork gives the pages of the browser at path the route that SellerFeeds.fetch takes. Where no proxy is known,
// the browser is told nothing, so one that only it can find is still used.
func planNetwork(ctx context.Context, settings sysproxy.Settings, path string, hostMap map[string]string) (n machineNetwork, err error) {
	n = machineNetwork{settings: settings, fetch: sysproxy.NewRoute(settings)}
	mapped := slices.Sorted(maps.Keys(hostMap))
	switch {
	case !chrome.RunsPAC(path) && settings.PAC != "":
		n.pacErr = errShellRunsNoPAC
	case !chrome.RunsPAC(path), !settings.Automatic():
	case !settings.HasProxy() && len(mapped) == 0:
		return n, nil // Windows detects by default, and few networks answer: no start should wait for that
	default:
		if n.pac, n.pacErr = n.fetch.LoadPAC(ctx); n.pac != nil {
			n.pacURL, n.stopPAC, err = servePAC(ctx, n.pac.Source+directFor(mapped))
			return n, err
		}
		if settings.Servers() == "" {
			return n, nil // the browser tries for itself, and again later, as SellerFeeds.fetch does
		}
	}
	settings.PAC, settings.Detect = "", false
	n.fetch = sysproxy.NewRoute(settings)
	if servers := settings.Servers(); servers != "" {
		n.pages = route{servers, joinRules(append([]string{settings.Bypass}, mapped...)...)}
	}
	return n, nil
}

// runningBrowsersNetwork leaves its pages to the browser, which may be on a machine that has no way to our proxy.
func runningBrowsersNetwork(ctx context.Context, settings sysproxy.Settings) machineNetwork {
	n := machineNetwork{settings: settings, fetch: sysproxy.NewRoute(settings)}
	if settings.PAC != "" {
		n.pac, n.pacErr = n.fetch.LoadPAC(ctx)
	}
	return n
}

// directFor goes at the end of a PAC file, since Chrome applies no list of exceptions to one.
func directFor(hosts []string) string {
	list, _ := json.Marshal(append([]string{}, hosts...)) // strings always encode
	return fmt.Sprintf("\n;FindProxyForURL = ((find) => (url, host) => %s.includes(host) ? 'DIRECT' : find(url, host))(FindProxyForURL);\n", list)
}

// servePAC offers the file on loopback: Chrome reads none from a disk, and a command line is too short for one.
func servePAC(ctx context.Context, source string) (address string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("cannot give the browser the system's PAC file: %w", err)
	}
	path, mux := "/"+rand.Text(), http.NewServeMux()
	mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-ns-proxy-autoconfig; charset=utf-8")
		_, _ = io.WriteString(w, source)
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) })
	return "http://" + listener.Addr().String() + path, func() {
		_ = server.Close()
		serving.Wait()
	}, nil
}

func (n machineNetwork) close() {
	if n.stopPAC != nil {
		n.stopPAC()
	}
}

// describe words the route, and what may keep it from being the one that the user expects.
func (n machineNetwork) describe() (way, warning string) {
	way, warning = n.fetch.String(), n.settings.Problem
	switch {
	case n.pac != nil:
		way = "as the PAC file " + sysproxy.Public(n.pac.Address) + " says"
	case n.pacErr != nil:
		warning = n.pacErr.Error()
	case n.fetch.Detect:
		way += ", unless the network offers a PAC file"
	}
	if n.pac != nil || n.settings.Servers() != "" {
		way += " (from " + n.settings.Source + ")"
	}
	return way, warning
}
