package sysproxy

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	getProxyConfig = windows.NewLazySystemDLL("winhttp.dll").NewProc("WinHttpGetIEProxyConfigForCurrentUser")
	globalFree     = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalFree")
)

// readWindows asks as Chrome does. Unlike the registry, this knows the settings of a VPN or dial-up connection.
func readWindows() (Settings, error) {
	if err := getProxyConfig.Find(); err != nil {
		return Settings{}, err
	}
	var config struct { // WINHTTP_CURRENT_USER_IE_PROXY_CONFIG
		detect               int32
		pac, servers, bypass *uint16
	}
	ok, _, err := getProxyConfig.Call(uintptr(unsafe.Pointer(&config)))
	if ok == 0 && errors.Is(err, windows.ERROR_FILE_NOT_FOUND) { // an account without settings, such as a service's
		return Settings{}, nil
	} else if ok == 0 {
		return Settings{}, err
	}
	return fromWindows(takeString(config.servers), takeString(config.bypass), takeString(config.pac), config.detect != 0), nil
}

func takeString(p *uint16) string {
	if p == nil {
		return ""
	}
	text := windows.UTF16PtrToString(p)
	_, _, _ = globalFree.Call(uintptr(unsafe.Pointer(p)))
	return text
}
