package netaddr

import (
	"net"
	"strings"
)

// Mapped returns where a host map sends address, a HOST:PORT. An entry without a port keeps the port.
func Mapped(hosts map[string]string, address string) string {
	host, port, err := net.SplitHostPort(address)
	to, ok := hosts[strings.ToLower(host)]
	if err != nil || !ok {
		return address
	}
	if _, _, err := net.SplitHostPort(to); err == nil {
		return to
	}
	return net.JoinHostPort(strings.Trim(to, "[]"), port)
}
