package executor

import (
	"context"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/profiles"
)

var defaultViewport = profiles.Viewport{Width: 1280, Height: 720}

// emulate gives a page, a frame or a worker the profile's user agent, language and time zone.
func (id *identity) emulate(batch *devtools.Batch, session *devtools.Session) {
	settings := id.key.settings
	if params := id.agentOverride(); params.UserAgent != "" {
		devtools.Add(batch, session, emulation.SetUserAgentOverride, params)
	}
	// These two hold for a whole process, and are refused where a tab of the same identity set them first.
	if settings.Locale != "" {
		devtools.Post(session, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: settings.Locale})
	}
	if settings.Timezone != "" {
		devtools.Post(session, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: settings.Timezone})
	}
}

func (id *identity) overridesAgent() bool {
	return id.userAgent() != id.browser.userAgent || id.key.settings.Locale != ""
}

// agentOverride is empty if the browser's own values hold.
func (id *identity) agentOverride() (params emulation.SetUserAgentOverrideParams) {
	if !id.overridesAgent() {
		return params
	}
	params.UserAgent, params.UserAgentMetadata = id.userAgent(), clientHints(id.browser.hints.Load(), id.userAgent(), id.browser.userAgent)
	if id.key.settings.Locale != "" {
		params.AcceptLanguage = strings.Join(id.languages(), ",")
	}
	return params
}

// learnClientHints asks a page for the browser's own, once. An override of the user agent
// that does not repeat them removes the Sec-CH-UA headers, and no command gives them.
func (b *browser) learnClientHints(ctx context.Context) error {
	if b.hints.Load() != nil {
		return nil
	}
	plain := blankPages{identity: &identity{browser: b}}
	var err error
	if plain.identity.pages, err = b.createContext(deadEnd, false); err != nil {
		return err
	}
	defer b.disposeContext(plain.identity.pages)
	defer plain.close()
	t, err := plain.open(ctx, "https://hints.invalid") // only a secure page has them
	if err != nil {
		return err
	}
	var hints emulation.UserAgentMetadata
	const read = `navigator.userAgentData?.getHighEntropyValues(['architecture', 'bitness', 'fullVersionList', 'model', 'platformVersion']) ?? {}`
	if err := t.evaluateAside(ctx, t.session, t.frame(), read, &hints); err != nil {
		return err
	}
	b.hints.Store(&hints)
	return nil
}

var chromeVersion = regexp.MustCompile(`Chrome/((\d+)[\d.]*)`)

// platforms are in the order in which to look for them: Android's user agent says Linux too.
var platforms = [][2]string{{"Android", "Android"}, {"Windows", "Windows"}, {"Macintosh", "macOS"}, {"CrOS", "Chrome OS"}, {"Linux", "Linux"}}

// clientHints returns the browser's own, changed to agree with agent. It is nil for an agent that is no Chrome, as other browsers send none.
func clientHints(own *emulation.UserAgentMetadata, agent, ownAgent string) *emulation.UserAgentMetadata {
	version, ownVersion := chromeVersion.FindStringSubmatch(agent), chromeVersion.FindStringSubmatch(ownAgent)
	if own == nil || version == nil || ownVersion == nil {
		return nil
	}
	rebrand := func(brands []*emulation.UserAgentBrandVersion, to string) (changed []*emulation.UserAgentBrandVersion) {
		for _, own := range brands {
			brand := *own
			if !strings.Contains(agent, "HeadlessChrome") {
				brand.Brand = strings.Replace(brand.Brand, "HeadlessChrome", "Google Chrome", 1)
			}
			if major, _, _ := strings.Cut(brand.Version, "."); major == ownVersion[2] && version[2] != major {
				brand.Version = to
			}
			changed = append(changed, &brand)
		}
		return changed
	}
	hints := *own
	hints.Brands, hints.FullVersionList, hints.Mobile = rebrand(own.Brands, version[2]), rebrand(own.FullVersionList, version[1]), strings.Contains(agent, "Mobile")
	for _, platform := range platforms {
		if strings.Contains(agent, platform[0]) {
			if hints.Platform != platform[1] {
				hints.Platform, hints.PlatformVersion = platform[1], ""
			}
			break
		}
	}
	return &hints
}

// emulateScreen leaves a window that a person sees at the size that they give it.
func (t *tab) emulateScreen(batch *devtools.Batch) {
	if t.kind.blank || t.kind.personal && !t.kind.remote {
		return
	}
	devtools.Add(batch, t.session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	if size := t.viewport(); size.Width != 0 {
		metrics := t.metrics(size)
		if t.skipsDrawing() {
			metrics.Viewport = &farFromThePage
		}
		devtools.Add(batch, t.session, emulation.SetDeviceMetricsOverride, metrics)
	}
	if t.kind.mobile {
		devtools.Add(batch, t.session, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	}
}

// farFromThePage is a view in which there is nothing to draw. The page cannot tell: its layout and its animation frames stay as they are.
var farFromThePage = page.Viewport{X: 50_000, Width: 1, Height: 1, Scale: 1}

func (t *tab) windowless() bool { return t.browser().process != nil && !t.browser().config.Headed }

func (t *tab) skipsDrawing() bool { return t.kind.undrawn && t.windowless() }

// startDrawing makes the page ready for a picture.
func (t *tab) startDrawing(ctx context.Context) error {
	if !t.skipsDrawing() {
		return nil
	}
	return devtools.Do(ctx, t.session, emulation.SetDeviceMetricsOverride, t.metrics(t.viewport()))
}

// viewport is zero if the window decides.
func (t *tab) viewport() profiles.Viewport {
	size := t.kind.identity.key.settings.Viewport
	if size.Width == 0 && (t.kind.remote || t.windowless()) {
		return defaultViewport
	}
	return size
}

func (t *tab) metrics(size profiles.Viewport) emulation.SetDeviceMetricsOverrideParams {
	return emulation.SetDeviceMetricsOverrideParams{Width: int64(size.Width), Height: int64(size.Height), Mobile: t.kind.mobile}
}
