package executor

import (
	"cmp"
	"errors"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/idna"

	"github.com/feedwright/feedwright/executor/internal/chrome"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/profiles"
)

// Config configures an [Executor]. The zero value starts the installed browser, headless, when it is first needed.
type Config struct {
	// Browser is the program to start. Default: the first Chromium, Chrome or Edge that is found.
	Browser string

	// CDPURL is the debugging address of a running browser, to use in place of starting one.
	// Tasks without a profile then run with that browser's own logins.
	CDPURL string

	// Headed shows the browser's windows.
	Headed bool

	// Insecure accepts bad TLS certificates, in pages and in SellerFeeds.fetch.
	Insecure bool

	// NoSandbox turns off Chrome's sandbox. As root it is off anyway: Chrome refuses to start with it.
	NoSandbox bool

	// NoWebRTCOverUDP keeps WebRTC to TCP. Its UDP would go past every proxy, and so past [Tap.Sites]. A running browser ignores it.
	NoWebRTCOverUDP bool

	// HostMap sends a host's traffic to another ADDRESS or ADDRESS:PORT. That traffic goes past every proxy.
	HostMap map[string]string

	// Block lists the kinds of resource that pages do not load: "image", "font", "media".
	Block []string

	// LoadTimeout is how long the entry page may take to load. Default: 30 seconds.
	LoadTimeout time.Duration

	// StartTimeout is how long a browser may take to answer. Default: 30 seconds.
	StartTimeout time.Duration

	// IdleTimeout is how long a browser is kept without a task. Default: one minute.
	IdleTimeout time.Duration

	// RecycleAfter is how many tasks one browser runs before new tasks get a new one, which
	// bounds what Chrome leaks. Profiles carry over. Default: 1,000.
	RecycleAfter int

	// OnNotice is told, once each, of settings that weaken security, and of proxy settings that cannot be followed.
	OnNotice func(notice string)
}

// Options are one task's own.
type Options struct {
	// TaskID is given to the handler. Default: a random one.
	TaskID string

	// Source is given to the handler: "manual" (the default), "batch", "scheduled" or "mcp".
	Source string

	// FileName names the script in stack traces. Default: "script.user.js".
	FileName string

	// Libraries holds the source of each of the script's @require lines, in order.
	// Fetching them and checking their hashes is the caller's work.
	Libraries [][]byte

	// Timeout limits the whole task. Default: five minutes.
	Timeout time.Duration

	// Profile is the browser identity to use. Without one, a task starts logged out, and leaves nothing behind.
	Profile *profiles.Profile

	// Timezone is the IANA name of the zone that the script and its pages see, unless the profile sets one. Default: the machine's.
	Timezone string

	// Values are those of GM_getValue and GM_setValue. Without them, a script starts with none, and they end with the task.
	Values Values

	// Files take the place of the input's values that [script.Call.Files] lists. The handler gets each as a File.
	Files []InputFile

	// Mobile makes the page look like a phone's: a touch screen, and a layout that follows its meta viewport.
	// The size is the profile's, and so is the user agent if the profile sets one.
	Mobile bool

	// CompareScreenshot, if set, serves toHaveScreenshot. It words the difference from the expected picture, or returns "".
	// It is called again until there is none or the assertion gives up. An error ends the assertion at once.
	CompareScreenshot func(Screenshot) (difference string, err error)

	// AcceptedStatuses are error pages on which the task may succeed, besides those of the script's @feedwright-accept.
	AcceptedStatuses []int

	// Tap, if set, watches the task's traffic and may stand in for the network.
	Tap *Tap

	// Inspect, if set, is given what the page shows when the handler has ended. It is no part of the public API.
	Inspect func(Inspection)

	// OnEvent is told of logs and progress as they happen, on the goroutine that called Run.
	OnEvent func(Event)
}

// InputFile is a file that the user gave as a task's input.
type InputFile struct {
	// Path leads from the input to the value: the names of fields, and the indexes of items in decimal.
	Path    []string
	Name    string
	Content []byte
}

var blockable = map[string]network.ResourceType{
	"image": network.ResourceTypeImage,
	"font":  network.ResourceTypeFont,
	"media": network.ResourceTypeMedia,
}

// hostRulePart excludes what would end one of Chrome's resolver rules and begin another.
var hostRulePart = regexp.MustCompile(`^[\w.:\[\]-]+$`)

// checked returns the configuration with its defaults, or what is wrong with it.
func (c Config) checked() (Config, error) {
	c.LoadTimeout = cmp.Or(c.LoadTimeout, 30*time.Second)
	c.StartTimeout = cmp.Or(c.StartTimeout, 30*time.Second)
	c.IdleTimeout = cmp.Or(c.IdleTimeout, time.Minute)
	c.RecycleAfter = cmp.Or(c.RecycleAfter, 1000)
	if min(c.LoadTimeout, c.StartTimeout, c.IdleTimeout) < 0 || c.RecycleAfter < 0 {
		return c, errors.New("time-outs and RecycleAfter cannot be negative")
	}
	for _, kind := range c.Block {
		if _, ok := blockable[kind]; !ok {
			return c, refusal.Settingf("block", "cannot block %q: choose from image, font and media", kind)
		}
	}
	if c.CDPURL != "" {
		if _, err := chrome.ParseEndpoint(c.CDPURL); err != nil {
			return c, &refusal.Error{Err: err, Setting: "cdp-url"}
		}
		if len(c.HostMap) > 0 {
			return c, refusal.Settingf("host-map", "a host map cannot change a browser that is already running: give that browser its own host resolver rules, or clear the setting cdp-url")
		}
	}
	hosts := map[string]string{}
	for name, address := range c.HostMap {
		host, err := idna.ToASCII(strings.ToLower(name))
		if _, _, portErr := net.SplitHostPort(host); err != nil || portErr == nil || !hostRulePart.MatchString(host) || !hostRulePart.MatchString(address) {
			return c, refusal.Settingf("host-map", "cannot map %q to %q: write HOST=ADDRESS:PORT, such as shop.example=127.0.0.1:8080", name, address)
		}
		hosts[host] = address
	}
	c.HostMap = hosts
	return c, nil
}
