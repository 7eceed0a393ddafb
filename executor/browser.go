package executor

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/chrome"
	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/internal/kit/sysproxy"
	"github.com/feedwright/feedwright/script"
)

// browserTimeout is how long the browser process may take over a command that involves no page. Longer means frozen.
const browserTimeout = 10 * time.Second

var errFrozen = fmt.Errorf("it stopped answering: %w", devtools.ErrBrowserGone)

// browser is one running Chrome, with the tabs and identities that were made in it.
type browser struct {
	config  *Config
	process *chrome.Process // nil for a browser that was already running
	// endpoints are where such a browser takes commands. No script may reach them.
	endpoints  []netip.AddrPort
	conn       *devtools.Conn
	info       BrowserInfo
	userAgent  string
	network    machineNetwork
	background sync.WaitGroup
	// contexts holds each identity by the context of its pages.
	contexts sync.Map
	// hints are the browser's own client hints, once a profile has needed them.
	hints atomic.Pointer[emulation.UserAgentMetadata]
	// downloads holds the tab of each one under way. Only listeners touch it.
	downloads map[string]*tab

	mu         sync.Mutex
	identities []*identity // the most recently used is last; guests are not listed
	parked     []*tab
	spare      *spare
	tabs       map[target.ID]*tab // pop-ups too
}

func openBrowser(ctx context.Context, config *Config, proxies sysproxy.Settings) (*browser, error) {
	ctx, cancel := context.WithTimeout(ctx, config.StartTimeout)
	defer cancel()
	b := &browser{config: config, tabs: map[target.ID]*tab{}, downloads: map[string]*tab{}}
	open, setting := b.launch, "browser"
	if config.CDPURL != "" {
		open, setting = b.dial, "cdp-url"
	}
	err := open(ctx, proxies)
	if err == nil {
		err = b.info.checkVersion()
	}
	if err != nil {
		if b.conn != nil {
			b.close()
		} else {
			b.network.close()
		}
		return nil, &script.Error{Code: script.CodeBrowserUnavailable, Message: err.Error(), Setting: setting}
	}
	b.info.Route, b.info.RouteWarning = b.network.describe()
	return b, nil
}

func (b *browser) launch(ctx context.Context, proxies sysproxy.Settings) (err error) {
	if b.info.Path, err = chrome.Find(b.config.Browser, b.config.Headed); err != nil {
		return err
	}
	if proxies.PAC != "" && b.config.Browser == "" && !chrome.RunsPAC(b.info.Path) {
		if full, err := chrome.Find("", true); err == nil {
			b.info.Path = full
		}
	}
	if b.network, err = planNetwork(ctx, proxies, b.info.Path, b.config.HostMap); err != nil {
		return err
	}
	b.info.Sandboxed = !b.config.NoSandbox && !isRoot()
	b.process, err = chrome.Start(chrome.Options{
		Path: b.info.Path, Headed: b.config.Headed, NoSandbox: !b.info.Sandboxed, PACURL: b.network.pacURL,
		NoImages: slices.Contains(b.config.Block, "image"), HostMap: b.config.HostMap, NoWebRTCOverUDP: b.config.NoWebRTCOverUDP,
	})
	if err != nil {
		return err
	}
	b.conn = devtools.NewConn(b.process.Transport, b.listen)
	if err = b.readVersion(ctx); err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		return fmt.Errorf("%s did not start: %s", b.info.Path, b.process.LastWords())
	}
	return err
}

func (b *browser) dial(ctx context.Context, proxies sysproxy.Settings) error {
	b.network = runningBrowsersNetwork(ctx, proxies)
	endpoint, err := chrome.ParseEndpoint(b.config.CDPURL)
	if err != nil {
		return err
	}
	transport, endpoints, err := chrome.Dial(ctx, endpoint)
	if err == nil {
		b.endpoints, b.conn = endpoints, devtools.NewConn(transport, b.listen)
		err = b.readVersion(ctx)
	}
	if errors.Is(err, chrome.ErrNotAllowed) {
		return fmt.Errorf("the browser at %s did not allow the connection: if it asks whether to allow remote debugging, choose Allow within %s", endpoint.Host, b.config.StartTimeout)
	}
	if err != nil {
		cause := err.Error()
		if endpoint.RawQuery != "" {
			cause = strings.ReplaceAll(cause, endpoint.RawQuery, "…") // hosted browsers take a token there
		}
		return fmt.Errorf("cannot reach a browser at %s: %s. Start one with remote debugging on and a data folder of its own, or clear the setting cdp-url", endpoint.Host, cause)
	}
	return nil
}

func (b *browser) readVersion(ctx context.Context) error {
	version, err := devtools.Call(ctx, b.conn.Root(), cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		return err
	}
	b.info.Product, b.userAgent = version.Product, version.UserAgent
	var batch devtools.Batch
	devtools.Add(&batch, b.conn.Root(), target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "page"}}})
	devtools.Add(&batch, b.conn.Root(), target.SetAutoAttach, holdingBack("page", "service_worker", "shared_worker"))
	return batch.Wait(ctx)
}

func (b *browser) listen(event devtools.Event) {
	b.watchTargets(event)
	b.routeDownloads(event)
}

func (b *browser) alive() bool { return b.conn.Root().Err() == nil }

// ask sends a command to the browser process. No task can cancel it, or what it makes would
// leak; instead a browser that does not answer is given up.
func ask[P, R any](b *browser, command cdp.Command[P, R], params P) (result R, err error) {
	err = b.withinTimeout(func(ctx context.Context) error {
		result, err = devtools.Call(ctx, b.conn.Root(), command, params)
		return err
	})
	return result, err
}

func (b *browser) withinTimeout(work func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(context.Background(), browserTimeout, errFrozen)
	defer cancel()
	err := work(ctx)
	if errors.Is(err, errFrozen) {
		b.conn.Close()
	}
	return err
}

func (b *browser) close() {
	if b.process != nil {
		b.process.Stop()
		b.conn.Close()
	}
	b.closeParked(func(*tab) bool { return true })
	b.conn.Close()
	b.background.Wait()
	b.network.close()
	for _, id := range b.identities {
		id.client.Close()
	}
}
