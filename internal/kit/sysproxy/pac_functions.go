package sysproxy

import (
	"context"
	"net"
	"net/netip"
	"strings"
)

// The functions of a PAC file that need Go. The others are built on them, in pac-functions.js.

func isInRange(address, addresses string) bool {
	ip, _ := netip.ParseAddr(address)
	prefix, _ := netip.ParsePrefix(addresses)
	return prefix.Contains(ip)
}

func addressesOf(ctx context.Context, host string) string {
	addresses, _ := net.DefaultResolver.LookupHost(ctx, host) // none is the answer for a failure
	return strings.Join(addresses, ";")
}

func ownAddresses() string {
	var own []string
	addresses, _ := net.InterfaceAddrs() // as above
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			own = append(own, network.IP.String())
		}
	}
	return strings.Join(own, ";")
}
