package netaddr

import (
	"net/netip"
	"strings"
	"testing"
)

func TestIsPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "8.8.8.8 172.32.0.1 100.128.0.1 198.18.0.5 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::",
		false: "127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 0.0.0.0 0.1.2.3 100.64.0.1 224.0.0.1 " +
			"255.255.255.255 :: ::1 fe80::1%eth0 fec0::1%eth0 fd00::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 " +
			"::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 2002:7f00:1::",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := IsPublic(netip.MustParseAddr(address)); got != want {
				t.Errorf("IsPublic(%s) = %t", address, got)
			}
		}
	}
	if IsPublic(netip.Addr{}) {
		t.Error("the zero address is public")
	}
}
