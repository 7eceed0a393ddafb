package executor

import (
	"strings"
)

// deadProxy leads nowhere: Chrome refuses to connect to port 1, and resolves no name behind a proxy.
const deadProxy = "http://0.0.0.0:1"

// route is how a browser context reaches the network. The zero value is the browser's own way.
type route struct {
	// proxy and direct are in the syntax of Chrome's --proxy-server and --proxy-bypass-list.
	proxy, direct string
}

// deadEnd is one of the sandbox's two walls.
var deadEnd = route{proxy: deadProxy}

func (id *identity) route() route {
	proxy, _ := id.key.settings.ProxyURL() // validated before any task starts
	switch {
	case id.key.offline:
		return deadEnd
	case proxy == nil && id.key.sites == "":
		return route{}
	case proxy == nil:
		return route{proxy: deadProxy, direct: directRules(strings.Fields(id.key.sites))}
	}
	server := proxy.Scheme + "://" + proxy.Host
	if id.key.sites == "" {
		return route{proxy: server}
	}
	// A context cannot choose its proxy by host. No tap sees a WebSocket, so all of them get the dead one, which is listed as "socks".
	return route{proxy: "http=" + server + ";https=" + server + ";socks=" + deadProxy}
}

// holdsWorkers reports whether service workers and shared ones must not start: no tap sees their requests, and the route would carry them.
func (id *identity) holdsWorkers() bool { return id.key.sites != "" && id.key.settings.Proxy != "" }

// directRules lets the pages and WebSockets of sites, each written as in [script.Script.Sites], past the proxy.
func directRules(sites []string) string {
	schemes := map[string][]string{"http": {"http", "ws"}, "https": {"https", "wss"}, "*": {"http", "ws", "https", "wss"}}
	var rules []string
	for _, site := range sites {
		written, host, _ := strings.Cut(strings.TrimSuffix(site, "/*"), "://")
		for _, scheme := range schemes[written] {
			rules = append(rules, scheme+"://"+host)
			if domain, hasSubdomains := strings.CutPrefix(host, "*."); hasSubdomains {
				rules = append(rules, scheme+"://"+domain)
			}
		}
	}
	return strings.Join(rules, ";")
}
