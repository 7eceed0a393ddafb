package logins

import (
	"testing"

	"github.com/feedwright/feedwright/profiles"
)

func FuzzAMaskedProxyHidesAndKeepsItsSecret(f *testing.F) {
	for _, seed := range []string{"http://me:p%40ss@proxy.test:8080", "http://key@proxy.test:1", "socks5://[::1]:1080", "http://key:@proxy.test:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		stored := profiles.Settings{Proxy: address}
		want, err := stored.ProxyURL()
		if err != nil || want == nil {
			return
		}
		shown := maskProxy(stored)
		masked, err := profiles.Settings{Proxy: shown}.ProxyURL()
		if err != nil {
			t.Fatalf("%q is shown as %q: %v", address, shown, err)
		}
		if password, _ := masked.User.Password(); masked.User != nil && password != proxyMask && masked.User.String() != proxyMask {
			t.Errorf("%q is shown as %q", address, shown)
		}
		saved, err := unmaskProxy(shown, stored)
		if got, _ := (profiles.Settings{Proxy: saved}).ProxyURL(); err != nil || got == nil || got.String() != want.String() {
			t.Errorf("%q is saved again as %q, %v", address, saved, err)
		}
	})
}
