package logins

import (
	"net/url"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/profiles"
)

// proxyMask is what [url.URL.Redacted] shows for a password.
const proxyMask = "xxxxx"

func maskProxy(s profiles.Settings) string {
	proxy, _ := s.ProxyURL() // it was valid when it was stored
	if proxy == nil {
		return ""
	}
	if password, _ := proxy.User.Password(); proxy.User != nil && password == "" {
		proxy.User = url.User(proxyMask) // a user name alone is a key
	}
	return proxy.Redacted()
}

// unmaskProxy puts the stored secret back into an address that was edited around its mask.
func unmaskProxy(typed string, stored profiles.Settings) (string, error) {
	proxy, err := profiles.Settings{Proxy: typed}.ProxyURL()
	if proxy == nil {
		return typed, err
	}
	var old *url.Userinfo
	if u, _ := stored.ProxyURL(); u != nil {
		old = u.User
	}
	password, _ := proxy.User.Password()
	oldPassword, _ := old.Password()
	maskedKey := password == "" && proxy.User.Username() == proxyMask
	switch {
	case password == proxyMask && oldPassword != "":
		proxy.User = url.UserPassword(proxy.User.Username(), oldPassword)
	case maskedKey && old != nil && oldPassword == "":
		proxy.User = old
	case password == proxyMask || maskedKey:
		return "", refusal.Settingf("proxy", "xxxxx only stands for a hidden password, and this profile has none: type the proxy's real password")
	default:
		return typed, nil
	}
	return proxy.String(), nil
}
