// Package netaddr tells addresses on the public internet from those of a machine or its network.
package netaddr

import (
	"net/netip"
	"slices"
)

// reserved holds the ranges that netip counts as global unicast but the internet does not route.
// 198.18.0.0/15 is left out: "fake IP" proxies, common in China, resolve every public name into it.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),      // this network
	netip.MustParsePrefix("100.64.0.0/10"),  // carrier-grade NAT
	netip.MustParsePrefix("192.0.0.0/24"),   // protocol assignments
	netip.MustParsePrefix("240.0.0.0/4"),    // future use
	netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
	netip.MustParsePrefix("100::/64"),       // discard
	netip.MustParsePrefix("2001::/32"),      // Teredo
	netip.MustParsePrefix("fec0::/10"),      // site-local
}

// carriers are the IPv6 ranges that hold an IPv4 address right after the prefix.
var carriers = []netip.Prefix{
	netip.MustParsePrefix("::/96"),           // IPv4-compatible
	netip.MustParsePrefix("::ffff:0:0/96"),   // IPv4-mapped
	netip.MustParsePrefix("::ffff:0:0:0/96"), // IPv4-translated
	netip.MustParsePrefix("64:ff9b::/96"),    // NAT64
	netip.MustParsePrefix("2002::/16"),       // 6to4
}

// IsPublic reports whether addr is on the public internet: not loopback, private, link-local,
// unspecified, multicast or reserved, nor an IPv6 spelling of such an IPv4 address.
func IsPublic(addr netip.Addr) bool {
	addr = addr.WithZone("") // no prefix contains an address that has a zone
	for _, carrier := range carriers {
		if carrier.Contains(addr) {
			return IsPublic(netip.AddrFrom4([4]byte(addr.AsSlice()[carrier.Bits()/8:])))
		}
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(addr) })
}
