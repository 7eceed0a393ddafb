package executor

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/sysproxy"
)

// deadProxy leads nowhere: Chrome refuses to connect to port 1, and resolves no name behind a proxy.
const deadProxy = "http://0.0.0.0:1"

// route is how a browser context reaches the network. The zero value is the browser's own way.
type route struct {
	// proxy and direct are in the syntax of Chrome's --proxy-server and --proxy-bypass-list, where a later rule overrides an earlier one.
	proxy, direct string
}

// deadEnd is one of the sandbox's two walls.
var deadEnd = route{proxy: deadProxy, direct: sysproxy.ProxyLoopback}

func joinRules(rules ...string) string {
	return strings.Join(slices.DeleteFunc(rules, func(rule string) bool { return rule == "" }), ";")
}

// routes is one identity's way to the network, in the two forms that must agree.
type routes struct {
	pages route
	fetch *sysproxy.Route
	// holdsWorkers keeps service workers and shared ones from starting: no tap sees their requests, and the route would carry them.
	holdsWorkers bool
}

// routesFor chooses the profile's proxy, or else the machine's. A mapped host goes past either, since a proxy would resolve its name itself.
func (b *browser) routesFor(key identityKey) routes {
	chosen := routes{pages: b.network.pages, fetch: b.network.fetch}
	mapped := slices.Sorted(maps.Keys(b.config.HostMap))
	if proxy, _ := key.settings.ProxyURL(); proxy != nil { // validated before any task starts
		own := sysproxy.Settings{HTTP: proxy.String(), HTTPS: proxy.String(), Bypass: sysproxy.ProxyLoopback}
		chosen = routes{pages: route{proxy.Scheme + "://" + proxy.Host, joinRules(append([]string{own.Bypass}, mapped...)...)}, fetch: sysproxy.NewRoute(own)}
	} else if key.sites != "" && b.process == nil {
		chosen.fetch = sysproxy.NewRoute(sysproxy.Settings{}) // that browser may be on a machine without our proxy
	}
	switch {
	case key.offline:
		chosen.pages = deadEnd
	case key.sites != "":
		return confine(chosen.fetch, strings.Fields(key.sites), mapped)
	}
	return chosen
}

// confine narrows a route to sites, each written as in [script.Script.Sites]. A context cannot choose its proxy by host,
// so the first site that needs one decides it for the others that do.
func confine(open *sysproxy.Route, sites, mapped []string) routes {
	narrow := sysproxy.Settings{Bypass: sysproxy.ProxyLoopback}
	proxies := map[string]*string{"http": &narrow.HTTP, "https": &narrow.HTTPS}
	for _, site := range sites {
		written, pattern, _ := strings.Cut(strings.TrimSuffix(site, "/*"), "://")
		domain, hasSubdomains := strings.CutPrefix(pattern, "*.")
		for _, scheme := range map[string][]string{"http": {"http"}, "https": {"https"}, "*": {"http", "https"}}[written] {
			root := &url.URL{Scheme: scheme, Host: domain, Path: "/"}
			proxy, err := open.Proxy(context.Background(), root)
			if !hasSubdomains && slices.Contains(mapped, root.Hostname()) {
				proxy, err = nil, nil
			}
			var direct []string
			switch {
			case err != nil: // the site stays closed, and is not reached from an address that was not meant
			case proxy == nil:
				direct = []string{pattern, domain}
			default:
				*proxies[scheme] = cmp.Or(*proxies[scheme], proxy.String())
				if hasSubdomains {
					direct = mappedWithin(root, mapped)
				}
			}
			for _, host := range slices.Compact(direct) {
				narrow.Bypass = joinRules(narrow.Bypass, scheme+"://"+host, "ws"+strings.TrimPrefix(scheme, "http")+"://"+host)
			}
		}
	}
	proxied := narrow.HasProxy()
	narrow.SOCKS = deadProxy // no tap sees a WebSocket, and this one is their first choice
	return routes{pages: route{narrow.Servers(), narrow.Bypass}, fetch: sysproxy.NewRoute(narrow), holdsWorkers: proxied}
}

// mappedWithin returns the mapped hosts that are a site's or below it, with the site's port.
func mappedWithin(site *url.URL, mapped []string) (hosts []string) {
	for _, host := range mapped {
		if strings.HasSuffix("."+host, "."+site.Hostname()) {
			hosts = append(hosts, strings.TrimSuffix(host+":"+site.Port(), ":"))
		}
	}
	return hosts
}
