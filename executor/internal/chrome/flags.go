package chrome

import (
	"maps"
	"runtime"
	"slices"
	"strings"
)

// Options say how to start a browser.
type Options struct {
	Path      string
	Headed    bool
	NoSandbox bool
	NoImages  bool
	HostMap   map[string]string
	PACURL    string

	NoWebRTCOverUDP bool
}

var disabledFeatures = []string{
	// Both make a new frame for every navigation, which a reused tab only pays for.
	"RenderDocument", "BackForwardCache",
	// Tabs of one site would share a process, and one task's loop would stop its neighbours.
	"ProcessPerSiteUpToMainFrameThreshold",
	// Its process belongs to the context that was used last, so each new context starts one in vain.
	"SpareRendererForSitePerProcess",
	// An http: entry URL must be opened as it was checked.
	"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable",
	// Input is dropped while the previous page's picture is held.
	"PaintHolding",
	// On macOS Chrome clones its own app at each start, and removes the clone only if it is not killed.
	"MacAppCodeSignClone",
	// The full browser would draw parts of each window as web pages, in a process of their own.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI", "InitialWebUI", "WebUIReloadButton",
	"Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication",
}

func (o Options) flags(profileDir string) []string {
	flags := []string{
		"--remote-debugging-pipe",
		"--user-data-dir=" + profileDir,
		"--site-per-process", // the headless shell leaves site isolation off otherwise
		"--disable-features=" + strings.Join(disabledFeatures, ","),

		"--no-first-run", "--no-default-browser-check", "--no-startup-window",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-default-apps", "--disable-extensions", "--disable-component-extensions-with-background-pages",
		"--disable-breakpad", "--password-store=basic", "--use-mock-keychain", "--mute-audio",

		// A script has no user's click to open a window with. The headless shell never asks for one.
		"--disable-popup-blocking",

		// A task must run at full speed whether or not its window can be seen.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	}
	if runtime.GOOS == "windows" {
		// The browser would start a second copy of itself, which has no pipe: Chrome 138 and later for an
		// administrator, and Edge when Windows has set __COMPAT_LAYER.
		flags = append(flags, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	}
	if runtime.GOOS == "linux" {
		flags = append(flags, "--disable-dev-shm-usage") // a container's /dev/shm is 64 MB
	}
	if !o.Headed {
		flags = append(flags, "--headless", "--disable-gpu", "--hide-scrollbars")
	}
	if o.NoSandbox {
		flags = append(flags, "--no-sandbox")
	}
	if o.NoImages {
		flags = append(flags, "--blink-settings=imagesEnabled=false")
	}
	if o.NoWebRTCOverUDP { // the headless shell reads the first, and the full browser the second
		flags = append(flags, "--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp")
	}
	if o.PACURL != "" {
		flags = append(flags, "--proxy-pac-url="+o.PACURL)
	}
	if len(o.HostMap) > 0 {
		var rules []string
		for _, host := range slices.Sorted(maps.Keys(o.HostMap)) {
			rules = append(rules, "MAP "+host+" "+o.HostMap[host])
		}
		flags = append(flags, "--host-resolver-rules="+strings.Join(rules, ","))
	}
	return flags
}
