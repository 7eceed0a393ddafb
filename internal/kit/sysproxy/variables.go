package sysproxy

import (
	"cmp"
	"net/netip"
	"runtime"
	"strings"
)

// fromVariables reads what Go's HTTP client reads, and the three more that Chrome reads on Linux.
func fromVariables(getenv func(string) string) Settings {
	s := Settings{Source: "the environment variables"}
	either := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToLower(name))) }
	all := s.server("ALL_PROXY", either("ALL_PROXY"), "http")
	s.HTTP = cmp.Or(s.server("HTTP_PROXY", either("HTTP_PROXY"), "http"), all)
	s.HTTPS = cmp.Or(s.server("HTTPS_PROXY", either("HTTPS_PROXY"), "http"), all)
	if runtime.GOOS == "linux" {
		if !s.HasProxy() {
			s.SOCKS = s.server("SOCKS_SERVER", either("SOCKS_SERVER"), "socks"+cmp.Or(either("SOCKS_VERSION"), "5"))
		}
		s.PAC = either("AUTO_PROXY")
	}
	s.Bypass = withSubdomains(either("NO_PROXY"))
	return s
}

// withSubdomains turns a list in which a name also covers its subdomains into Chrome's rules, in which it does not.
func withSubdomains(list string) string {
	var rules []string
	for _, entry := range splitList(list) {
		rules = append(rules, entry)
		_, err := netip.ParseAddrPort(entry)
		if _, addrErr := netip.ParseAddr(entry); err != nil && addrErr != nil && !strings.ContainsAny(entry, "*/<[") && entry[0] != '.' {
			rules = append(rules, "*."+entry)
		}
	}
	return bypassList(rules)
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",; \t\r\n", r) })
}

// bypassList brackets IPv6 addresses, which Chrome would drop otherwise.
func bypassList(rules []string) string {
	for i, rule := range rules {
		if ip, err := netip.ParseAddr(rule); err == nil && ip.Is6() {
			rules[i] = "[" + rule + "]"
		}
	}
	return strings.Join(rules, ";")
}
