package webclient

import (
	"strings"
	"testing"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

func address(t testing.TB, text string) *whatwg.Url {
	t.Helper()
	u, err := whatwg.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestWhereACookieGoes(t *testing.T) {
	t.Parallel()
	const from = "https://www.shop.com.cn/cart/add"
	for _, c := range []struct {
		attributes, to string
		sent           bool
	}{
		{"", "http://www.shop.com.cn/cart", true},
		{"", "https://www.shop.com.cn/carts", false},
		{"", "https://a.www.shop.com.cn/cart", false},
		{"Path=/", "https://www.shop.com.cn/other", true},
		{"Domain=.SHOP.com.cn", "https://api.shop.com.cn/cart/", true},
		{"Domain=shop.com.cn", "https://myshop.com.cn/cart/", false},
		{"Domain=com.cn", "https://other.com.cn/cart/", false},
		{"Domain=other.com.cn", "https://other.com.cn/cart/", false},
		{"Secure", "http://www.shop.com.cn/cart/", false},
		{"Secure; Partitioned; HttpOnly; SameSite=Strict", from, true},
		{"Max-Age=0", from, false},
		{"Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT", from, true},
		{"Expires=Thu, 01-Jan-1970 00:00:00 GMT", from, false},
		{"Expires=Thu, 01-Jan-70 00:00:01 GMT", from, false},
		{"Expires=soon", from, true},
	} {
		cookie, ok := parseSetCookie("a=1; "+c.attributes, address(t, from), time.Now())
		if sent := ok && sentTo(cookie, address(t, c.to)); sent != c.sent {
			t.Errorf("%q to %s: sent is %v", c.attributes, c.to, sent)
		}
	}
}

func FuzzSetCookie(f *testing.F) {
	for _, line := range []string{`a={"名":1}; Domain=.shop.com.cn; Max-Age=99999999999`, "bare; Secure", "a=; Domain=.; Path=x", "a=b; Domain=..com.cn"} {
		f.Add(line)
	}
	from := address(f, "http://www.shop.com.cn/cart/add")
	f.Fuzz(func(t *testing.T, line string) {
		cookie, ok := parseSetCookie(line, from, time.Now())
		ownDomain := cookie.Domain == "www.shop.com.cn" || cookie.Domain == ".www.shop.com.cn" || cookie.Domain == ".shop.com.cn"
		if ok && (!ownDomain || cookie.Secure || !strings.HasPrefix(cookie.Path, "/") || strings.Contains(cookie.Name+cookie.Value, ";")) {
			t.Errorf("%q gave %+v", line, cookie)
		}
	})
}
