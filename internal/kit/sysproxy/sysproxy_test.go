package sysproxy

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

func variables(pairs ...string) func(string) string {
	return func(name string) string {
		for _, pair := range pairs {
			if value, found := strings.CutPrefix(pair, name+"="); found {
				return value
			}
		}
		return ""
	}
}

const macOSListing = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 169.254/16
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : 1
  HTTPPort : 7890
  HTTPProxy : 127.0.0.1
  HTTPSEnable : 0
  HTTPSPort : 1
  HTTPSProxy : off.test
  ProxyAutoConfigEnable : 1
  ProxyAutoConfigURLString : http://127.0.0.1:33331/pac
  SOCKSEnable : 1
  SOCKSPort : 7891
  SOCKSProxy : ::1
  __SCOPED__ : <dictionary> {
    en0 : <dictionary> {
      HTTPProxy : scoped.test
    }
  }
}`

const gnomeListing = `org.gnome.system.proxy autoconfig-url 'http://pac.test/'
org.gnome.system.proxy ignore-hosts ['localhost', '127.0.0.0/8', '::1']
org.gnome.system.proxy mode 'manual'
org.gnome.system.proxy.http host '127.0.0.1'
org.gnome.system.proxy.http port 7890
org.gnome.system.proxy.https host ''
org.gnome.system.proxy.https port 8080
org.gnome.system.proxy.socks host 'socks.test'
org.gnome.system.proxy.socks port 0`

const kdeFile = "[Other]\nhttpsProxy=other.test\n[Proxy Settings]\r\nProxyType=1\nhttpProxy=http://127.0.0.1 7890\nsocksProxy=socks://127.0.0.1:7891\nNoProxyFor[$e]=shop.test,10.0.0.0/8\n"

func TestReadingSettings(t *testing.T) {
	t.Parallel()
	const clash = "http://127.0.0.1:7890"
	for i, c := range []struct{ got, want Settings }{
		{fromWindows("127.0.0.1:7890", "localhost;192.168.*;<local>", "", false), Settings{HTTP: clash, HTTPS: clash, Bypass: "localhost;192.168.*;<local>"}},
		{fromWindows("https=127.0.0.1:7890;ftp=f:1;socks=s:2", "", "http://pac.test/", true), Settings{HTTPS: clash, SOCKS: "socks4://s:2", PAC: "http://pac.test/", Detect: true}},
		{fromWindows("socks5://s", "", "", false), Settings{HTTP: "socks5://s:1080", HTTPS: "socks5://s:1080"}},
		{fromMacOS(macOSListing), Settings{HTTP: clash, SOCKS: "socks5://[::1]:7891", Bypass: "<local>;*.local;169.254/16", PAC: "http://127.0.0.1:33331/pac"}},
		{fromGNOME(gnomeListing), Settings{HTTP: clash, SOCKS: "socks5://socks.test:1080", Bypass: "localhost;127.0.0.0/8;[::1]"}},
		{fromGNOME(strings.Replace(gnomeListing, "manual", "auto", 1)), Settings{PAC: "http://pac.test/"}},
		{fromGNOME(strings.Replace(gnomeListing, "manual", "none", 1)), Settings{}},
		{fromKDE(kdeFile, variables()), Settings{HTTP: clash, SOCKS: "socks5://127.0.0.1:7891", Bypass: "shop.test;*.shop.test;10.0.0.0/8"}},
		{fromKDE("[Proxy Settings]\nProxyType=4\nhttpsProxy=MINE", variables("MINE="+clash)), Settings{HTTPS: clash}},
		{fromVariables(variables("https_proxy=127.0.0.1:7890", "ALL_PROXY=socks5h://s:1", "no_proxy=.a.test, ::1")), Settings{HTTP: "socks5://s:1", HTTPS: clash, Bypass: ".a.test;[::1]"}},
		{prefer(Settings{PAC: "p"}, Settings{HTTP: clash}), Settings{PAC: "p"}},
		{prefer(Settings{Detect: true}, Settings{HTTP: clash}), Settings{HTTP: clash}},
		{prefer(Settings{Detect: true}, Settings{Bypass: "*"}), Settings{Detect: true}},
	} {
		c.got.Source = ""
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Errorf("case %d (-want +got):\n%s", i, diff)
		}
	}
	if s := fromVariables(variables("HTTP_PROXY=ftp://li:hunter2@p")); s.HasProxy() || !strings.Contains(s.Problem, "HTTP_PROXY") || strings.Contains(s.Problem, "hunter2") {
		t.Errorf("a bad address gave %#v", s)
	}
	if s := fromKDE(kdeFile+"ReversedException=true", variables()); s.HasProxy() || s.Problem == "" {
		t.Errorf("a reversed list gave %#v", s)
	}
}

func choose(ctx context.Context, r *Route, address string) string {
	target, _ := url.Parse(address)
	proxy, err := r.Proxy(ctx, target)
	switch {
	case err != nil:
		return err.Error()
	case proxy == nil:
		return "direct"
	}
	return proxy.String()
}

func TestExceptions(t *testing.T) {
	t.Parallel()
	const list = "exact.test;.sub.test;192.168.*;10.0.0.0/8;[fd00::1];http://plain.test;port.test:443;<local>"
	for rules, direct := range map[string]map[string]bool{
		list: {
			"http://EXACT.test": true, "http://www.exact.test": false, "http://a.b.sub.test": true, "http://sub.test": false,
			"http://192.168.1.1": true, "http://10.1.1.1:81": true, "http://11.1.1.1": false, "http://[fd00:0::1]": true, "http://[fd00::2]": false,
			"http://plain.test": true, "https://plain.test": false, "https://port.test": true, "http://port.test": false,
			"http://intranet": true, "http://127.0.0.2": true, "http://a.localhost": true,
		},
		ProxyLoopback + ";localhost:81": {"http://localhost": false, "http://localhost:81": true},
	} {
		r := NewRoute(Settings{SOCKS: "socks5://s:1", Bypass: rules})
		for address, want := range direct {
			if got := choose(t.Context(), r, address); (got == "direct") != want {
				t.Errorf("%s with %s: %s", address, rules, got)
			}
		}
	}
}

func pacRoute(body string) *Route {
	return NewRoute(Settings{HTTP: "http://manual:1", PAC: "data:," + url.PathEscape("\uFEFFfunction FindProxyForURL(url, host) {"+body+"}")})
}

func TestPACFiles(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`return 'QUIC q:1; socks5 s:2'`:    "socks5://s:2",
		`return 'DIRECT; PROXY p:1'`:       "direct",
		`return 7`:                         "direct",
		`throw new Error('broken')`:        "broken",
		`return FindProxyForURL(url,host)`: "failed for",
		`this is no JavaScript`:            "http://manual:1",
	} {
		if got := choose(t.Context(), pacRoute(body), "http://shop.test/"); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
	for _, truth := range []string{
		`url === 'https://www.shop.test:8443/' && host === 'www.shop.test'`,
		`dnsDomainIs(host, '.shop.test') && dnsDomainLevels(host) === 2 && !isPlainHostName(host) && localHostOrDomainIs('www', host)`,
		`shExpMatch(host, '(*.shop.tes?|other)') && !shExpMatch('wwwxshop', 'www.shop')`,
		`isInNet('192.168.3.4', '192.168.0.0', '255.255.0.0') && !isInNet('192.169.3.4', '192.168.0.0', '255.255.0.0') && isInNetEx('fd00::1', 'fd00::/8')`,
		`dnsResolve('localhost') === '127.0.0.1' && isResolvable('localhost') && isInNet('localhost', '127.0.0.0', '255.0.0.0')`,
		`weekdayRange('WED', 'TUE') && timeRange(0, 23) && timeRange(0, 0, 23, 59, 'GMT') && dateRange('JAN', 'DEC')`,
		`dateRange(1, 'JAN', 2000, 31, 'DEC', 2999) && !dateRange(1999) && !dateRange('JAN', 1990, 'DEC', 1999)`,
	} {
		if got := choose(t.Context(), pacRoute(fmt.Sprintf("return %s ? 'PROXY p:1' : 'DIRECT'", truth)), "https://www.shop.test:8443/secret?a"); got != "http://p:1" {
			t.Errorf("%s: %s", truth, got)
		}
	}
}

func TestAPACFileThatLoopsEndsWithItsRequest(t *testing.T) {
	t.Parallel()
	r := pacRoute(`while (host === 'loop.test'); return 'PROXY p:1'`)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if got := choose(ctx, r, "http://loop.test"); !strings.Contains(got, "failed for loop.test") {
		t.Errorf("the loop gave %s", got)
	}
	if got := choose(t.Context(), r, "http://shop.test"); got != "http://p:1" {
		t.Errorf("the next request got %s", got)
	}
}

func FuzzSettings(f *testing.F) {
	for _, seed := range []string{macOSListing, gnomeListing, kdeFile, "http=a:1;socks=[::1]:2", "PROXY a:1; DIRECT", "http://*.a:1;10.1/8"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parseChoices(text)
		all := func(string) string { return text }
		for _, s := range []Settings{fromWindows(text, text, "", false), fromMacOS(text), fromGNOME(text), fromKDE(text, all), fromVariables(all)} {
			s.PAC, s.Detect = "", false
			choose(t.Context(), NewRoute(s), "https://shop.test")
			if servers := s.Servers(); strings.Count(servers, ";") > 2 || strings.Contains(servers, "@") {
				t.Errorf("Chrome would be given %q", servers)
			}
		}
	})
}

func FuzzWildcardsMatchAsARegexpDoes(f *testing.F) {
	f.Add("*.shop.*t?", "a.shop.shop.test1")
	f.Add("10.*", "10.1.2.3")
	f.Fuzz(func(t *testing.T, pattern, host string) {
		if strings.ContainsFunc(pattern+host, func(r rune) bool { return r > unicode.MaxASCII }) { // hosts are in Punycode by now
			return
		}
		same, err := regexp.Compile(`(?s)^` + strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$")
		if got := matchesWildcards(pattern, host); err == nil && got != same.MatchString(host) {
			t.Errorf("%q on %q gave %v", pattern, host, got)
		}
	})
}
