package profiles_test

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/profiles"
)

func TestValidate(t *testing.T) {
	for settings, want := range map[profiles.Settings]string{
		{}: "",
		{Locale: "zh-CN", Timezone: "Asia/Shanghai", Proxy: "http://li:hunter2@proxy.example:8080/"}: "",
		{UserAgent: "a\r\nX-Other: 1"}:                  "line break",
		{Locale: "zh_CN"}:                               "language tag",
		{Timezone: "Local"}:                             "IANA",
		{Viewport: profiles.Viewport{Width: 800}}:       "out of range",
		{Proxy: "li:hunter2@proxy.example:8080"}:        "must be http://",
		{Proxy: "http://li:12/hunter2@proxy.example"}:   "percent-encode",
		{Proxy: "socks5://li:hunter2@proxy.example:10"}: "SOCKS5",
	} {
		err := settings.Validate()
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%+v: got %v, want %q", settings, err, want)
		}
	}
}

func FuzzParseViewport(f *testing.F) {
	for _, seed := range []string{"1280x720", "1280 × 720", "1280*720", "0x0", "1280"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := profiles.ParseViewport(text)
		if err != nil {
			return
		}
		if again, err := profiles.ParseViewport(v.String()); err != nil || again != v || v.Width < 100 {
			t.Errorf("%q gave %v, then %v, %v", text, v, again, err)
		}
	})
}
