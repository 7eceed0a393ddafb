package sysproxy

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ProxyLoopback is the rule that sends this machine's own addresses through the proxy too.
const ProxyLoopback = "<-loopback>"

// bypasses applies a list in the syntax of Chrome's --proxy-bypass-list, where a later rule overrides an earlier one.
func bypasses(list string, target *url.URL) bool {
	host := strings.ToLower(target.Hostname())
	for _, rule := range slices.Backward(splitList(strings.ToLower(list))) {
		switch {
		case rule == ProxyLoopback && isLocal(host):
			return false
		case rule == "<local>" && !strings.ContainsAny(host, ".:"), matches(rule, target):
			return true
		}
	}
	return isLocal(host)
}

// isLocal reports whether Chrome reaches a host directly, whatever a PAC file says.
func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsLinkLocalUnicast()
	}
	host = strings.TrimSuffix(host, ".")
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// matches applies [SCHEME://]PATTERN[:PORT] or [SCHEME://]ADDRESS/BITS.
func matches(rule string, target *url.URL) bool {
	if scheme, rest, found := strings.Cut(rule, "://"); found {
		if rule = rest; scheme != target.Scheme {
			return false
		}
	}
	host := strings.ToLower(target.Hostname())
	ip, _ := netip.ParseAddr(host)
	if address, bits, isRange := strings.Cut(rule, "/"); isRange {
		prefix, err := netip.ParsePrefix(expandIPv4(strings.Trim(address, "[]")) + "/" + bits)
		return err == nil && prefix.Contains(ip.Unmap())
	}
	if pattern, port, err := net.SplitHostPort(rule); err == nil {
		if rule = pattern; port != cmp.Or(target.Port(), defaultPorts[target.Scheme]) {
			return false
		}
	}
	if address, err := netip.ParseAddr(strings.Trim(rule, "[]")); err == nil {
		return address == ip
	}
	if strings.HasPrefix(rule, ".") {
		rule = "*" + rule
	}
	return matchesWildcards(rule, host)
}

// expandIPv4 reads a short address, such as macOS's 169.254, as a URL parser and so Chrome does: the last number ends it.
func expandIPv4(address string) string {
	last, dots := strings.LastIndex(address, "."), strings.Count(address, ".")
	if dots == 0 || dots >= 3 {
		return address
	}
	return address[:last] + strings.Repeat(".0", 3-dots) + address[last:]
}

// matchesWildcards reports whether all of text fits a pattern in which * is any text and ? any one byte.
func matchesWildcards(pattern, text string) bool {
	p, t, afterStar, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			afterStar, resume = p, t
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p++
			t++
		case afterStar >= 0:
			resume++
			p, t = afterStar, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}
