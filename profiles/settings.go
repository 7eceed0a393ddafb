package profiles

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone database

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// Settings say how the browser presents itself. An empty field leaves the browser's own value.
type Settings struct {
	UserAgent string `json:"userAgent,omitempty"`
	// Locale is a language tag, such as zh-CN.
	Locale string `json:"locale,omitempty"`
	// Timezone is an IANA name, such as Asia/Shanghai.
	Timezone string   `json:"timezone,omitempty"`
	Viewport Viewport `json:"viewport,omitzero"`
	// Proxy is http://[USER:PASSWORD@]HOST:PORT, the same with https, or socks5://HOST:PORT.
	Proxy string `json:"proxy,omitempty"`
	// Stealth hides the commonest signs of automation from pages.
	Stealth bool `json:"stealth,omitempty"`
}

// Viewport is the size of the page, in CSS pixels.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// ParseViewport reads WIDTHxHEIGHT.
func ParseViewport(text string) (Viewport, error) {
	sides := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("xX×*, ", r) })
	if len(sides) == 2 {
		width, widthErr := strconv.Atoi(sides[0])
		height, heightErr := strconv.Atoi(sides[1])
		if v := (Viewport{width, height}); widthErr == nil && heightErr == nil {
			return v, v.validate()
		}
	}
	return Viewport{}, refusal.Errorf("the viewport %q is not a size: write WIDTHxHEIGHT, such as 1280x720", text)
}

func (v Viewport) String() string { return fmt.Sprintf("%dx%d", v.Width, v.Height) }

func (v Viewport) validate() error {
	if min(v.Width, v.Height) < 100 || max(v.Width, v.Height) > 8192 {
		return refusal.Errorf("the viewport %s is out of range: each side is from 100 to 8192", v)
	}
	return nil
}

// Validate says what is wrong with the settings, and how to fix it.
func (s Settings) Validate() error {
	var errs []error
	if !httpguts.ValidHeaderFieldValue(s.UserAgent) {
		errs = append(errs, refusal.New("the user agent has a line break or another control character: remove it"))
	}
	if _, err := language.Parse(s.Locale); s.Locale != "" && (err != nil || strings.Contains(s.Locale, "_")) {
		errs = append(errs, refusal.Errorf("the locale %q is no language tag: write one such as zh-CN or en-US", s.Locale))
	}
	if _, err := time.LoadLocation(s.Timezone); err != nil || s.Timezone == "Local" {
		errs = append(errs, refusal.Errorf("the time zone %q is unknown: write an IANA name, such as Asia/Shanghai", s.Timezone))
	}
	if s.Viewport != (Viewport{}) {
		errs = append(errs, s.Viewport.validate())
	}
	_, err := s.ProxyURL()
	return errors.Join(append(errs, err)...)
}

// ProxyURL returns the proxy, or nil for none. An error never quotes it, since it may hold a password.
func (s Settings) ProxyURL() (*url.URL, error) {
	if s.Proxy == "" {
		return nil, nil //nolint:nilnil // as for http.Transport.Proxy
	}
	u, err := url.Parse(s.Proxy)
	switch {
	case err != nil || u.Hostname() == "" || strings.ContainsAny(u.Host, ",;=") || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" ||
		(u.Scheme != "http" && u.Scheme != "https" && u.Scheme != "socks5"):
		return nil, refusal.New("the proxy must be http://[USER:PASSWORD@]HOST:PORT or socks5://HOST:PORT; percent-encode @ : / # in a password")
	case u.Scheme == "socks5" && u.User != nil:
		return nil, refusal.New("a SOCKS5 proxy cannot have a password, since Chrome sends none: use the proxy's HTTP port")
	}
	return u, nil
}
