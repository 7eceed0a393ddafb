package script_test

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestCovers(t *testing.T) {
	for _, c := range []struct{ rules, yes, no string }{
		{shop, `https://SHOP.example.:8443/a?b#c https://shop.example\@other.example/`,
			`http://shop.example/ https://a.shop.example/ https://shop.example@other.example/ https://other.example\@shop.example/ shop.example`},
		{"@match *://*.shop.example:81/a/*", "http://shop.example:81/a https://x.y.shop.example:81/a/b", "http://shop.example/a/ http://myshop.example:81/a/ http://shop.example:81/a/../b"},
		{"@match https://商店.example/商品/*", "https://xn--czrs0t.example/%e5%95%86%e5%93%81/1", "https://商店.example/"},
		{"@match http://[::1]/*\n// @match http://127.0.0.1:80/*", "http://[0::1]:9/ http://0x7f.1/", "http://127.0.0.1:0/"},
		{"@match <all_urls>", "http://a.example/", "file:///a about:blank javascript:1 data:,a"},
		{"@include https://*.shop.example/*", "https://a.shop.example/ https://u:p@a.shop.example/", "https://other.example/?.shop.example/ https://a.shop.example:81/"},
		{"@include *://shop.tld/A?b", "http://shop.co.uk/a?B http://shop.com/a?b#c", "http://shop.other.com/a?b http://shop.com/axb"},
		{"@include https://shop.example/#/orders*", "https://shop.example/#/orders/1", "https://shop.example/"},
		{`@include /^https://shop\.example/`, "https://shop.example/", "https://shop.example@other.example/"},
		{shop + "\n// @exclude */admin*\n// @exclude-match https://*/pay\n// @exclude /out$/", "https://shop.example/pay/1",
			"https://shop.example/%61dmin https://shop.example/pay#a https://shop.example/logout#a"},
		{"@connect api.example\n// " + shop, "https://shop.example/", "https://api.example/"},
	} {
		s := parse(t, c.rules)
		for want, urls := range map[bool]string{true: c.yes, false: c.no} {
			for url := range strings.FieldsSeq(urls) {
				if s.Covers(url) != want {
					t.Errorf("%s covers %s: want %t", c.rules, url, want)
				}
			}
		}
	}
}

func TestFetchTarget(t *testing.T) {
	s := parse(t, "@match https://shop.example/only/this", "@include https://seen.example/*",
		"@connect api.example", "@connect https://pay.example:8443/v1/*", "@connect 127.0.0.1:81")
	for url, want := range map[string]string{
		"https://SHOP.example/a b#c": "https://shop.example/a%20b",
		"http://v2.api.example:81":   "http://v2.api.example:81/",
		"https://pay.example:8443/":  "https://pay.example:8443/",
		"http://127.1:81/":           "http://127.0.0.1:81/",
	} {
		got, _ := s.FetchTarget(url)
		equal(t, got, script.Target{URL: want})
	}
	for url, says := range map[string]string{
		"http://shop.example/":  "@connect shop.example",
		"https://seen.example/": "@connect seen.example",
		"https://myapi.example": "@connect myapi.example",
		"https://pay.example/":  "@connect pay.example",
		"ftp://api.example/":    "not an http",
		"/relative":             "not a whole URL",
	} {
		_, err := s.FetchTarget(url)
		failsWith(t, err, script.CodeOutOfScope, says)
	}

	got, _ := parse(t, "@include https://seen.example/*", "@connect self").FetchTarget("https://seen.example/")
	equal(t, got, script.Target{URL: "https://seen.example/"})
}

func TestEveryHostIsPublicOnly(t *testing.T) {
	s := parse(t, shop, "@connect *", "@connect 10.0.0.5")
	for url, publicOnly := range map[string]bool{"https://other.example/": true, "https://shop.example/": false, "http://10.0.0.5/": false} {
		got, _ := s.FetchTarget(url)
		equal(t, got, script.Target{URL: url, PublicOnly: publicOnly})
	}
	for _, host := range []string{"localhost.", "a.localhost", "2130706433", "[::ffff:10.0.0.6]", "192.168.0.1"} {
		_, err := s.FetchTarget("http://" + host)
		failsWith(t, err, script.CodeOutOfScope, "local address")
	}
}

func TestSites(t *testing.T) {
	s := parse(t, "@match https://Shop.example/a", shop, "@include http*://b.example/*", "@include /c/", "@connect api.example", "@connect localhost:81")
	equal(t, s.Sites(), []string{"*://*.api.example/*", "*://*.localhost:81/*", "*://b.example/*", "@include /c/", "https://shop.example/*"})
	equal(t, s.NewSites(nil), s.Sites())
	equal(t, s.NewSites([]string{"*://*/*"}), []string{"*://*.localhost:81/*"})
	equal(t, s.NewSites([]string{"*://api.example/*", "*://*.localhost/*", "https://b.example/*", "@include /c/", "*://*.shop.example/*"}),
		[]string{"*://*.api.example/*", "*://b.example/*"})
}

func TestEntryURL(t *testing.T) {
	const product = "https://shop.example/p/{input.id}?q={input.id}"
	for _, c := range []struct{ template, id, want string }{
		{product, `"a/b &?#%台"`, "https://shop.example/p/a%2Fb%20%26%3F%23%25%E5%8F%B0?q=a%2Fb%20%26%3F%23%25%E5%8F%B0"},
		{product, `"%2e%2e"`, "https://shop.example/p/%252e%252e?q=%252e%252e"},
		{product, `12345678901234567890`, "https://shop.example/p/12345678901234567890?q=12345678901234567890"},
		{product, `0`, "https://shop.example/p/0?q=0"},
		{product, `false`, "https://shop.example/p/false?q=false"},
		{product, `null`, "https://shop.example/"},
		{product, `""`, "https://shop.example/"},
		{"https://shop.example/?q={input.id}", `".."`, "https://shop.example/?q=.."},
		{"{input.id}", `"https://shop.example/a?b#c"`, "https://shop.example/a?b#c"},
	} {
		equal(t, bind(t, parse(t, shop, "@sellerfeeds-entry-url "+c.template), `{"id":`+c.id+`}`, "").URL, c.want)
	}
	for _, c := range []struct {
		template, id string
		code         script.Code
		says         string
	}{
		{product, `".."`, script.CodeInvalidInput, "id cannot be"},
		{"https://shop.example/p/{input.id}{input.id}/x", `"."`, script.CodeInvalidInput, "id cannot be"},
		{product, `[1]`, script.CodeInvalidInput, "must be a string"},
		{"{input.id}", `"A1"`, script.CodeInvalidInput, "not a valid address"},
		{"{input.id}", `"javascript:1"`, script.CodeOutOfScope, "javascript:1"},
		{"https://shop.example{input.id}/?k={input.key}", `".other.example"`, script.CodeOutOfScope, "other.example/?k=*** "},
		{product, `"admin"`, script.CodeOutOfScope, "excluded"},
	} {
		_, err := parse(t, shop, "@exclude *admin", "@sellerfeeds-entry-url "+c.template).Bind("", []byte(`{"key":"open sesame","id":`+c.id+`}`), nil)
		failsWith(t, err, c.code, c.says)
	}
}

func TestHomePage(t *testing.T) {
	for rules, want := range map[string]string{
		"@match *://*/*\n// @match *://*.shop.example/*":    "https://shop.example/",
		"@match http://shop.example:81/seller/*":            "http://shop.example:81/seller/",
		"@include http*://shop.example/*":                   "https://shop.example/",
		"@include https://shop.example/Seller*":             "https://shop.example/Seller",
		"@sellerfeeds-execution-mode offscreen\n// " + shop: "",
	} {
		equal(t, bind(t, parse(t, rules), "", "").URL, want)
	}

	anywhere := parse(t, "@match https://*/*")
	_, err := anywhere.Bind("", nil, nil)
	failsWith(t, err, script.CodeInvalidInput, "address of the page")
	_, err = anywhere.Bind("", nil, nil, script.WithURL("http://a.example"))
	failsWith(t, err, script.CodeOutOfScope, "http://a.example")
	if call, err := anywhere.Bind("", nil, nil, script.WithURL("https://A.example")); err != nil || call.URL != "https://a.example/" {
		t.Errorf("got %+v, %v", call, err)
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("*://*.shop.example:81/a*", "http://a.shop.example:81/a#b")
	f.Fuzz(func(t *testing.T, pattern, url string) {
		if strings.ContainsAny(pattern, "\r\n") {
			return
		}
		s, _ := script.Parse([]byte(header("@match " + pattern)))
		target, err := s.FetchTarget(url)
		if err != nil {
			if s.Covers(url) && !strings.Contains(err.Error(), "local address") {
				t.Errorf("runs on %s, but: %v", url, err)
			}
			return
		}
		again, _ := s.FetchTarget(target.URL)
		equal(t, again, target)
	})
}
